//! Tests data directories as each release wrote them. They must always open: add samples, but never change one.

use std::path::Path;
use std::sync::Arc;

use luamino_replay::GameReplayPlayer;
use luamino_script::{Data, Sources};
use luamino_testkit::{sources_from_files, variant_sources};

use crate::support::{
    create_memory_user_data, get_frozen_path, get_frozen_replay_path, list_directory,
    open_disk_user_data, open_replay_file, start_session,
};

fn open_frozen_replay(name: &str) -> GameReplayPlayer {
    let player = open_replay_file(&get_frozen_replay_path(name)).unwrap();
    assert_eq!((player.mismatch(), player.is_truncated()), (None, false));
    player
}

#[test]
fn replays_in_frozen_data_directory_reproduce_recorded_results() {
    let replays = list_directory(&get_frozen_path("home-1/replays"));
    assert_eq!(replays.len(), 5);
    for path in replays {
        open_frozen_replay(path.to_str().unwrap());
    }
}

#[test]
fn frozen_v1_scores_match_their_replay() {
    let scores = open_disk_user_data(get_frozen_path(""))
        .load_leaderboards()
        .unwrap();
    let player = open_replay_file(&get_frozen_replay_path("sprint.replay")).unwrap();
    let leaderboard = scores
        .find_for_game(player.game())
        .expect("the fingerprint has changed");
    assert!(leaderboard.ruleset == "sprint" && leaderboard.lowest_first && leaderboard.is_time);
    assert_eq!(
        leaderboard.scores[0].value,
        player.summary().last_block.tick.into()
    );
}

/// The mods that have a leaderboard in `home-2`. The first contains every kind of Lua token.
const SCORED_MODS: [&str; 2] = [
    "local t = { 0x1p-2, 3e+2, 'a\\'', \"b\", [==[c]]]==], ...; } --[[ d ]] ::e:: t.f = 1 // 2 ~= - -3",
    "rules.score_version = 'one'",
];

#[test]
fn v2_leaderboard_keys_are_stable() {
    let scores = open_disk_user_data(get_frozen_path("home-2"))
        .load_leaderboards()
        .unwrap();
    let released = open_frozen_replay("default-game.replay")
        .game()
        .bundle()
        .clone();
    for lines in SCORED_MODS {
        // Under the first release's built-ins, which stay at version 1 whatever today's are.
        let mut scripts = (**start_session(variant_sources("default", lines))
            .game()
            .bundle())
        .clone();
        scripts.scripts.extend(released.scripts.clone());
        let leaderboard = scores.find_for_game(start_session(Arc::new(scripts)).game());
        assert_eq!(leaderboard.expect(lines).scores.len(), 1);
    }
    let leaderboard = scores.find_for_game(open_frozen_replay("modern-game.replay").game());
    assert_eq!(leaderboard.unwrap().scores[0].score, 208);
}

/// Returns a ruleset that uses no built-in script, and whose progress has every type of key and value.
fn create_standalone_ruleset() -> Arc<dyn Sources> {
    let script = r##"
        local rules = require("luamino").ruleset({ name = "Whole", field = { width = 6, height = 8 } })
        rules.field.width = rules:option("width", { min = 4, max = 8, default = 6 })
        rules.pieces = { O = { shape = "#", color = "#ffffff" } }
        rules.rank = { by = { "lines", "games", "-tick" } }
        rules.save.games = 0
        function rules.next_piece() return "O" end
        rules:on("finish", function(game)
          game.save.games = game.save.games + 1
          game.state.games = game.save.games
          game.save.kinds = { -1, 0.5, 0 / 0, 1 / 0, "größe\255", { true }, [2.5] = false, [true] = {} }
        end)
        return rules
    "##;
    sources_from_files(&[("whole.lua", script)])
}

#[test]
fn frozen_options_tie_breaks_and_progress_load_unchanged() {
    let mut player = open_frozen_replay("options.replay");
    player.seek(u64::MAX).unwrap();
    let save = player.game().copy_save().unwrap();
    assert_eq!(
        (player.game().rules().width, save.get("games")),
        (5, &Data::Integer(2))
    );

    let leaderboard = open_disk_user_data(get_frozen_path("options"))
        .load_leaderboards()
        .unwrap()
        .find_for_game(player.game())
        .unwrap();
    assert_eq!(
        (
            leaderboard.format_title().as_str(),
            leaderboard.tie_breaks.len()
        ),
        ("Whole (Width 5)", 2)
    );
    assert_eq!(leaderboard.scores[0].state["games"], 2.into());

    let (storage, user_data) = create_memory_user_data();
    for file in list_directory(&get_frozen_path("options/progress")) {
        let path = Path::new("progress").join(file.file_name().unwrap());
        storage.put_file(path, std::fs::read(&file).unwrap());
    }
    let stored = user_data.load_progress(&*create_standalone_ruleset());
    assert_eq!(stored.get("kinds").entries().len(), 8);
    // The sign of a NaN is not kept.
    assert_eq!(format!("{stored:?}"), format!("{save:?}"));
}
