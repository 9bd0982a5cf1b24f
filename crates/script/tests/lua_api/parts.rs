//! Tests of parts that replace each other, suggested settings, and part options that set state keys.

use luamino_script::{Data, Game, LeakDetector, StartOptions};
use luamino_testkit::{
    builtin_sources, list_builtin_names, play_moves, start_game, variant_sources,
};

use crate::support::{create_game, read_log};

fn create_variant_game(base: &str, edits: &str, moves: &str) -> Game {
    let mut game = start_game(variant_sources(base, edits), &StartOptions::from_seed(3));
    play_moves(&mut game, moves);
    game
}

#[test]
fn later_part_unregisters_earlier_part_of_same_kind() {
    let rain = "require('luamino').part('weather', function(rules)
        rules.state.drops, rules.data.kind, rules.previews, rules.das = 1, 'rain', 3, 1
        rules.pieces.Drop = { shape = '#' }
        rules.actions.shelter = { run = function() end }
        rules.actions.left.enabled = function() return false end
        function rules.next_piece() return 'Drop' end
        rules:on('move', function(game) log(game, 'rain') end)
        rules:on('move', 'mine', function(game) log(game, 'rain too') end)
        rules:show('drops', {})
      end)(rules)";
    let before = "rules:on('move', 'mine', function(game) log(game, 'mine', rules.data.kind) end)";
    let after = "rules.das = 7 require('luamino').part('weather', function(rules) rules.state.sun = 1 end)(rules)";
    let replaced = create_game(&format!("{before}\n{rain}\n{after}"), "", "", "left");
    let without_part = create_game(&format!("{before}\n{after}"), "", "", "left");
    assert_eq!(read_log(&replaced), ["mine nil"]);
    assert_eq!(
        replaced.create_snapshot().unwrap(),
        without_part.create_snapshot().unwrap()
    );
}

#[test]
fn replaced_handler_keeps_position_only_if_part_declares_it() {
    let edits = "local function part(word)
          return require('luamino').part('kind', function(rules)
            rules:on('move', 'held', function(game) log(game, 'held', word) end)
            rules:on('move', 'last', function(game) log(game, 'last', word) end)
            return function() rules.state.log = { 'undid ' .. word } end
          end, { move = 'held' })
        end
        part('one')(rules)
        rules:on('move', function(game) log(game, 'between') end)
        part('two')(rules)";
    assert_eq!(
        read_log(&create_game(edits, "", "", "left")),
        ["undid one", "held two", "between", "last two"]
    );
}

#[test]
fn user_and_builtin_parts_replace_each_other() {
    let user_parts = [
        "require('luamino').part('scoring', function(rules) rules.state.mine = 1 end)(rules)",
        "require('parts.support.kinds').claim(rules, 'scoring', { state = { 'mine' } }) rules.state.mine = 1",
    ];
    for user_part in user_parts {
        let game = create_variant_game("modern", user_part, "hard_drop");
        assert_eq!(
            (game.engine().score, game.copy_state().unwrap().get("combo")),
            (0, &Data::Nil)
        );
        let game = create_variant_game(
            "modern",
            &format!("{user_part} require('parts.score_modern')(rules)"),
            "hard_drop",
        );
        assert_eq!(
            game.copy_state().unwrap(),
            create_variant_game("modern", "", "hard_drop")
                .copy_state()
                .unwrap()
        );
    }
}

#[test]
fn explicit_fall_delay_overrides_curve_even_if_equal_to_first_value() {
    let get_fall_delay = |game: &Game| game.engine().settings().fall_delay.unwrap();
    let start_at_level_9 =
        |edits: &str| create_variant_game("modern", &format!("rules.state.level = 9 {edits}"), "");
    assert!(get_fall_delay(&start_at_level_9("")) < 6.0);
    assert_eq!(
        get_fall_delay(&start_at_level_9("rules.fall_delay = 60")),
        60.0
    );
    assert_eq!(
        get_fall_delay(&start_at_level_9("rules.fall_delay = rules.fall_delay / 2")),
        30.0
    );

    let mut edited = start_at_level_9("rules.fall_delay = 60");
    edited
        .restore(&start_at_level_9("").create_snapshot().unwrap())
        .unwrap();
    assert_eq!(get_fall_delay(&edited), 60.0);
}

#[test]
fn variant_can_replace_rules_data_or_reuse_randomizer() {
    let moves = "rotate_cw left*3 +soft_drop wait:900";
    let get_board = |edits| {
        create_variant_game("master", edits, moves)
            .engine()
            .field()
            .to_picture_rows()
    };
    assert_eq!(get_board("rules.data = { mine = 1 }"), get_board(""));
    let borrowed = "local modern = require('modern') rules.next_piece, rules.state = modern.next_piece, modern.state";
    assert_eq!(
        create_variant_game("default", borrowed, "")
            .copy_state()
            .unwrap()
            .get("bag")
            .entries()
            .len(),
        6
    );
}

/// Each option that `parts.md` maps to a state key, as (part, option, state key, non-default value).
const STATE_BACKED_OPTIONS: [(&str, &str, &str, &str); 26] = [
    ("bomb", "bombs", "bombs", "9"),
    ("bomb", "bomb_for_four", "bomb_for_four", "true"),
    ("change", "changes", "changes", "1"),
    ("bag", "copies", "bag_copies", "3"),
    ("history", "size", "history_size", "1"),
    ("history", "draws", "history_draws", "1"),
    ("history", "start", "history", "{ 'I', 'O', 'T', 'S' }"),
    ("weighted", "weights", "weights", "{ I = 50 }"),
    ("colors", "colors", "colors", "2"),
    ("match_groups", "least", "match", "9"),
    ("match_lines", "least", "match", "9"),
    ("blasts", "chance", "blast_chance", "1"),
    ("blasts", "reach", "blast_reach", "3"),
    ("garbage", "rows", "garbage_rows", "3"),
    ("garbage", "pieces", "garbage_pieces", "2"),
    ("garbage", "ticks", "garbage_ticks", "60"),
    ("garbage", "mess", "garbage_mess", "0"),
    ("score_retro", "limit", "score_limit", "50"),
    ("score_chains", "points", "cell_points", "3"),
    ("levels", "start", "level", "7"),
    ("levels", "every", "level_every", "2"),
    ("level_stops", "start", "level", "50"),
    ("level_stops", "last", "last_level", "5"),
    ("goal", "target", "target", "2"),
    ("perks", "every", "perk_every", "1"),
    ("perks", "choices", "perk_choices", "1"),
];

#[test]
fn part_option_is_equivalent_to_its_state_key() {
    let shared_edits = "rules.state.bombs = rules.state.bombs or 0
        rules.data.perks = require('rogue.perks')
        rules:on('lock', function(game) if game.placed % 4 == 0 then game.field:push(('IIIIIIIIII\\n'):rep(4)) end end)
        rules:on('top_out', function(game) game.field:clear() end)";
    let moves = "hard_drop wait:40 choose:1 left*3 hard_drop wait:40 right*3 ".repeat(15);
    for (part, option, key, value) in STATE_BACKED_OPTIONS {
        let get_final_state = |options: &str, edits: &str| {
            let edits =
                format!("require('parts.{part}')(rules, {{ {options} }}) {edits}\n{shared_edits}");
            let game = create_variant_game("default", &edits, &moves);
            let engine = game.engine();
            (
                game.copy_state().unwrap(),
                engine.score,
                engine.outcome(),
                engine.field().to_picture_rows(),
            )
        };
        let by_option = get_final_state(&format!("{option} = {value}"), "");
        assert_eq!(
            by_option,
            get_final_state("", &format!("rules.state.{key} = {value}")),
            "{part}: {option}"
        );
        assert_ne!(by_option, get_final_state("", ""), "{part}: {option}");
    }
}

#[test]
fn handler_can_start_garbage_timer() {
    let edits = "require('parts.garbage')(rules) rules:on('move', function(game) game.state.garbage_ticks = 60 end)";
    let count_rows = |moves| {
        create_variant_game("default", edits, moves)
            .engine()
            .field()
            .to_picture_rows()
            .len()
    };
    assert_eq!(
        (count_rows("wait:130"), count_rows("left wait:130")),
        (0, 2)
    );
}

#[test]
fn builtin_rulesets_keep_no_state_outside_game_state() {
    for name in list_builtin_names() {
        let mut game = Game::load(builtin_sources(&name)).unwrap();
        let leak_detector = LeakDetector::new(&game).unwrap();
        game.begin(&StartOptions::default()).unwrap();
        play_moves(&mut game, "+soft_drop wait:300");
        assert!(leak_detector.is_clean(&game), "{name}");
    }
}
