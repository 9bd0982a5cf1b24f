//! Checks the LuaLS definitions against the host. The host's names are read from its error messages,
//! which list every valid name when none is similar to the unknown one.

use std::collections::BTreeSet;

use luamino_engine::Event;
use luamino_script::{DEFINITIONS, Game, SeatInfo, StartOptions};

use crate::support::{create_sources, read_log};

type Names = BTreeSet<&'static str>;

/// Returns the fields (including inherited ones) and the methods that the definitions declare for `class`.
pub(crate) fn get_class_members(class: &str) -> (Names, Names) {
    let lines = DEFINITIONS[0].1.lines();
    let is_header = |line: &str| {
        line.split([' ', ':']).nth(1) == Some(&format!("luamino.{class}"))
            && line.starts_with("---@class")
    };
    let mut block = lines.clone().skip_while(|line| !is_header(line));
    let parent = block
        .next()
        .unwrap()
        .split_once(": luamino.")
        .map(|(_, parent)| get_class_members(parent).0);
    let fields = block.map_while(|line| line.strip_prefix("---@field ")?.split([' ', '?']).next());
    let methods = lines.filter_map(|line| {
        line.strip_prefix(&format!("function {class}:"))?
            .split('(')
            .next()
    });
    (
        fields.chain(parent.unwrap_or_default()).collect(),
        methods.collect(),
    )
}

/// Returns the names that the host's error lists when `edits` uses the unknown name `zzzzzz`.
fn get_suggested_names(edits: &str) -> BTreeSet<String> {
    let begin = |mut game: Game| {
        game.begin(&StartOptions::default())
            .unwrap_err()
            .to_string()
    };
    let message = Game::load(create_sources(edits)).map_or_else(|error| error.to_string(), begin);
    let names = message
        .lines()
        .next()
        .unwrap()
        .split_once("choose from: ")
        .unwrap()
        .1;
    names.split(", ").map(String::from).collect()
}

#[test]
fn class_definitions_match_host_members() {
    let probes = [
        (
            "Game",
            "rules:on('start', function(game) return game.zzzzzz end)",
        ),
        (
            "Field",
            "rules:on('start', function(game) return game.field.zzzzzz end)",
        ),
        ("FieldRules", "rules.field.zzzzzz = 1"),
        ("PieceRules", "rules.pieces.D.zzzzzz = 1"),
        ("TileRules", "rules.tiles.R.zzzzzz = 1"),
        ("Action", "rules.actions.left.zzzzzz = 1"),
        ("PanelEntry", "rules:show('score', { zzzzzz = 1 })"),
        ("Splits", "rules.splits = { zzzzzz = 1 }"),
        ("Rank", "rules.rank = { zzzzzz = 1 }"),
        (
            "Found",
            "function rules.find_clears() return { zzzzzz = 1 } end\nrules:on('start', function(game) game:resolve() end)",
        ),
    ];
    for (class, probe) in probes {
        let (fields, methods) = get_class_members(class);
        assert_eq!(
            get_suggested_names(probe),
            fields
                .union(&methods)
                .map(|name| name.to_string())
                .collect(),
            "{class}"
        );
    }
    let (fields, methods) = get_class_members("Rules");
    assert_eq!(
        get_suggested_names("rules.zzzzzz = 1"),
        fields.iter().map(|name| name.to_string()).collect()
    );
    methods.iter().for_each(|name| {
        drop(Game::load(create_sources(&format!("assert(rules.{name})"))).unwrap())
    });
}

#[test]
fn event_fields_match_class_definitions() {
    let edits = format!(
        "for name in ('{}'):gmatch('%S+') do rules:on(name, function(game, event)
            log(game, name)
            for key in pairs(event) do log(game, name, key) end
        end) end
        rules:on('settle', function(game) game:choose('?', {{ 'a' }}) end)
        function rules.next_piece() end",
        Event::NAMES.join(" ")
    );
    let mut game = Game::load(create_sources(&edits)).unwrap();
    let start = StartOptions {
        pieces: "L D".into(),
        board: Some("#.####".into()),
        ..StartOptions::default()
    };
    game.begin_with_seat(&start, SeatInfo::new(0, 2)).unwrap();
    game.notify_rival_out(1).unwrap();
    luamino_testkit::play_moves(
        &mut game,
        "hold left wait:1 soft_drop*7 rotate_cw hard_drop choose:1",
    );
    let log_lines = read_log(&game);
    for event in Event::NAMES {
        let overload = DEFINITIONS[0]
            .1
            .lines()
            .find(|line| line.contains(&format!("event: \"{event}\"")))
            .unwrap();
        let class = overload
            .rsplit_once("event: ")
            .unwrap()
            .1
            .trim_end_matches(')')
            .strip_prefix("luamino.");
        let fields = log_lines
            .iter()
            .filter_map(|line| line.strip_prefix(event)?.strip_prefix(' '));
        assert!(
            log_lines.iter().any(|line| line == event),
            "{event} was never emitted"
        );
        assert_eq!(
            fields.collect::<BTreeSet<_>>(),
            class
                .map(|class| get_class_members(class).0)
                .unwrap_or_default(),
            "{event}"
        );
    }
}
