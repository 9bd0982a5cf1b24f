//! Tests of `game.save`, the results and the ranking.

use luamino_engine::Stat;
use luamino_script::{Data, Game, StartOptions};
use luamino_testkit::start_game;

use crate::support::{create_game, create_sources, play_moves};

const RUN_COUNTER_EDITS: &str = "rules.save = { runs = 0, best = { 1 } }
    on_go(function(game) game.save.runs = game.save.runs + 1 game:restart() end)";

fn get_save_json(game: &Game) -> String {
    serde_json::to_string(&game.copy_save().unwrap()).unwrap()
}

#[test]
fn stored_save_keys_override_defaults_and_survive_restart() {
    assert_eq!(
        get_save_json(&create_game(RUN_COUNTER_EDITS, "", "", "go go")),
        r#"{"best":[1],"runs":2}"#
    );
    let stored = Data::from_entries([(Data::from_text("runs"), Data::Integer(7))]);
    let mut game = start_game(
        create_sources(RUN_COUNTER_EDITS),
        &StartOptions {
            save: stored,
            ..StartOptions::default()
        },
    );
    play_moves(&mut game, "go");
    assert_eq!(get_save_json(&game), r#"{"best":[1],"runs":8}"#);
    game.begin(&StartOptions::default()).unwrap();
    assert_eq!(&game.copy_save().unwrap(), game.initial_save());
}

#[test]
fn snapshot_restores_save_and_reload_only_adds_keys() {
    let mut game = create_game(RUN_COUNTER_EDITS, "", "", "go");
    let snapshot = game.create_snapshot().unwrap();
    play_moves(&mut game, "go");
    game.restore(&snapshot).unwrap();
    assert_eq!(get_save_json(&game), r#"{"best":[1],"runs":1}"#);
    let mut edited = Game::load(create_sources("rules.save = { runs = 50, stars = 3 }")).unwrap();
    edited.restore(&snapshot).unwrap();
    assert_eq!(get_save_json(&edited), r#"{"best":[1],"runs":1,"stars":3}"#);
}

#[test]
fn results_and_tie_breaks_are_parsed_from_rules() {
    let edits = "rules.rank = { by = { 'stars', '-tick', 'score' } }
        rules:result('tick', { style = 'time' }) rules:result('stars', {}) rules:result('tick', nil)";
    let game = create_game(edits, "", "", "");
    let rules = game.rules();
    assert_eq!(
        Vec::from_iter(rules.results.iter().map(|row| &row.label)),
        ["Stars"]
    );
    assert_eq!(
        (&rules.rank.by, rules.rank.lowest_first),
        (&Stat::from_name("stars"), false)
    );
    let ties = rules
        .rank
        .tie_breaks
        .iter()
        .map(|tie| (tie.by.clone(), tie.lowest_first));
    assert_eq!(
        Vec::from_iter(ties),
        [(Stat::Tick, true), (Stat::Score, false)]
    );
}

#[test]
fn choice_accepts_100_labels() {
    let edits = "on_go(function(game) local labels = {} for n = 1, 100 do labels[n] = n end game:choose('?', labels) end)
        rules:on('choice', function(game, choice) game.score = choice.index end)";
    assert_eq!(
        create_game(edits, "", "", "go choose:100").engine().score,
        100
    );
}
