//! Tests of `rules:option` and `luamino.offer`.

use luamino_engine::Scalar;
use luamino_script::{Game, LoadOptions, ScriptError, StartOptions};
use luamino_testkit::{play_moves, sources_from_files};

const BASE: &str = "local rules = require('default')
    rules.state.level = rules:option('level', { label = 'Start level', min = 0, max = 19, default = 2 })
    rules.field.width = rules:option('width', { choices = { 10, 6, 20 } })
    rules.state.half = rules:option('half_turn', { default = false, ranked = false })
    rules.state.mode = rules:option('mode', { choices = { 'Calm', 0.5, false }, default = 0.5 })
    rules:on('move', function(game) game.state.seen = game.options end)
    return rules";

fn load_game(main: &str, middle: &str, option_values: &str) -> Result<Game, ScriptError> {
    let pairs = option_values
        .split_whitespace()
        .filter_map(|pair| pair.split_once('='));
    let options = pairs
        .map(|(name, value)| (name.into(), value.into()))
        .collect();
    let sources = sources_from_files(&[
        ("main.lua", main),
        ("middle.lua", middle),
        ("base.lua", BASE),
    ]);
    let mut game = Game::load_with_options(
        sources,
        &LoadOptions {
            options,
            ..LoadOptions::default()
        },
    )?;
    game.begin(&StartOptions::default()).unwrap();
    play_moves(&mut game, "left");
    Ok(game)
}

fn format_options(game: &Game) -> String {
    let options = game.rules().options.iter();
    Vec::from_iter(options.map(|option| format!("{}={}", option.name, option.value))).join(" ")
}

fn get_state_json(game: &Game, key: &str) -> String {
    serde_json::to_string(game.copy_state().unwrap().get(key)).unwrap()
}

#[test]
fn option_value_configures_rules_and_is_readable_in_game() {
    let default_game = load_game(BASE, "", "").unwrap();
    assert_eq!(
        format_options(&default_game),
        "level=2 width=10 half_turn=false mode=0.5"
    );
    let game = load_game(BASE, "", "LEVEL=18 width=6.0 half_turn=On mode=calm").unwrap();
    assert_eq!(game.rules().width, 6);
    assert_eq!(
        get_state_json(&game, "seen"),
        r#"{"half_turn":true,"level":18,"mode":"Calm","width":6}"#
    );
    assert_eq!(game.list_option_errors(), [""; 0]);
    assert_eq!(format_options(&game.fork().unwrap()), format_options(&game));
    let options = &game.rules().options;
    assert_eq!(
        (&*options[0].label, &*options[2].label),
        ("Start level", "Half turn")
    );
    assert_eq!((options[0].is_ranked, options[2].is_ranked), (true, false));
}

#[test]
fn invalid_option_is_rejected_with_valid_alternatives() {
    let game = load_game(BASE, "", "level=20 levle=1 half_turn=2 width=7").unwrap();
    assert_eq!(
        format_options(&game),
        format_options(&load_game(BASE, "", "").unwrap())
    );
    let expected_errors = [
        "the option half_turn is true or false, not \"2\"",
        "the option level is a whole number from 0 to 19, not \"20\"",
        "unknown option \"levle\"; did you mean \"level\"?",
        "the option width is one of 10, 6, 20, not \"7\"",
    ];
    assert_eq!(game.list_option_errors(), expected_errors);
}

#[test]
fn cycling_option_value_wraps_around() {
    let game = load_game(BASE, "", "").unwrap();
    let cycle_values = |steps| {
        Vec::from_iter(
            game.rules()
                .options
                .iter()
                .map(|option| option.cycle_value(steps)),
        )
    };
    assert_eq!(
        cycle_values(1),
        [
            Scalar::Integer(3),
            Scalar::Integer(6),
            Scalar::Boolean(true),
            Scalar::Boolean(false)
        ]
    );
    assert_eq!(
        cycle_values(-4)[..3],
        [
            Scalar::Integer(18),
            Scalar::Integer(20),
            Scalar::Boolean(false)
        ]
    );
}

#[test]
fn inherited_option_keeps_default_unless_every_file_offers_it() {
    let offer = "require('luamino').offer('level')";
    let cases = [
        ("return require('base')".to_string(), String::new(), "", "2"),
        (
            format!("{offer} return require('base')"),
            String::new(),
            "level=9",
            "9",
        ),
        (
            "return require('middle')".into(),
            format!("{offer} return require('base')"),
            "",
            "2",
        ),
        (
            format!("{offer} return require('middle')"),
            format!("{offer} return require('base')"),
            "level=9",
            "9",
        ),
        (
            format!("pcall(require, 'middle') {offer} return require('base')"),
            "error('x')".into(),
            "level=9",
            "9",
        ),
    ];
    for (main, middle, expected_options, level) in cases {
        let game = load_game(&main, &middle, "level=9 width=6").unwrap();
        assert_eq!(
            (
                &*format_options(&game),
                &*get_state_json(&game, "level"),
                game.rules().width
            ),
            (expected_options, level, 10)
        );
    }
}

#[test]
fn variant_option_shadows_inherited_option() {
    let main = "local rules = require('base') rules.state.mine = rules:option('level', { min = 1, max = 99 }) return rules";
    let game = load_game(main, "", "level=9").unwrap();
    assert_eq!(format_options(&game), "level=9");
    assert_eq!(
        (
            &*get_state_json(&game, "level"),
            &*get_state_json(&game, "mine")
        ),
        ("2", "9")
    );
    assert!(get_state_json(&game, "seen").contains("\"level\":9"));
}

#[test]
fn option_declared_by_part_belongs_to_caller() {
    let part = "return function(rules) rules:option('wind', { default = true }) end";
    let game = load_game(
        "local rules = require('base') require('middle')(rules) return rules",
        part,
        "wind=no",
    )
    .unwrap();
    assert_eq!(format_options(&game), "wind=false");
}

#[test]
fn unused_offer_is_reported_with_its_line() {
    let cases = [
        (
            "\nrequire('luamino').offer('levle')\nreturn require('base')",
            "did you mean \"level\"",
        ),
        (
            "local rules = require('base')\nrequire('luamino').offer('level')\nreturn rules",
            "before the require",
        ),
    ];
    for (main, expected_message) in cases {
        let error = load_game(main, "", "").err().unwrap();
        assert!(
            error.format_location() == "main.lua:2" && error.message().contains(expected_message),
            "{error}"
        );
    }
}
