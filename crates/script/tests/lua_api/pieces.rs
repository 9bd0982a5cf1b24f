//! Tests of shapes, tiles, the next queue, hold and actions.

use luamino_engine::{GaugeMax, PanelStyle, RankingRule, Stat};

use crate::support::{
    create_game, format_board, format_upcoming_pieces, get_piece_corner, read_log, run_and_read_log,
};

#[test]
fn shape_is_padded_to_square_with_extra_row_below() {
    let get_cells = |shape: &str| {
        let edits = format!(
            "rules.pieces.X = {{ shape = {shape} }}\non_go(function(game) log(game, game:cells(0), game:cells(1)) end)"
        );
        read_log(&create_game(&edits, "X", "", "go")).remove(0)
    };
    assert_eq!(
        get_cells("'####'"),
        "{X2,7 X3,7 X4,7 X5,7} {X4,8 X4,7 X4,6 X4,5}"
    );
    assert_eq!(get_cells("{ '#', 'R' }"), "{X3,8 R3,7} {R3,8 X4,8}");
}

#[test]
fn spawn_position_is_clamped_to_field_including_buffer() {
    let get_spawn_corner = |edits| get_piece_corner(&create_game(edits, "L", "", "")).unwrap();
    assert_eq!(get_spawn_corner("rules.pieces.L.entry = { 9, 9 }"), (5, 8));
    assert_eq!(
        get_spawn_corner("rules.pieces.L.entry = { -9, 9 }\nrules.field.buffer = 2"),
        (1, 10)
    );
}

#[test]
fn pieces_get_distinct_tiles_unless_tile_is_explicit() {
    let edits = "for name, tile in pairs({ Dot = false, Rod = false, Ox = false, Z = 'R' }) do
        rules.pieces[name] = { shape = '#', tile = tile or nil }
    end";
    assert_eq!(
        format_board(&create_game(edits, "D Dot Rod Ox Z", "", "hard_drop*5")),
        "..R... ..O... ..d... ..o... ..D..."
    );
}

#[test]
fn painted_tiles_rotate_with_piece() {
    let get_final_board = |piece, moves| format_board(&create_game("", piece, "", moves));
    assert_eq!(
        get_final_board("L:RGB", "rotate_cw hard_drop"),
        "..GR.. ..B..."
    );
    assert_eq!(get_final_board("P:RG", "rotate_180 hard_drop"), "..GR..");
    assert_eq!(
        get_final_board("P:RG", "rotate_ccw hard_drop"),
        "..G... ..R..."
    );
    assert_eq!(
        run_and_read_log(
            "game:rotate(1) log(game, game:paint('RGB'), game:cells(0), game:cells(-1))",
            ""
        ),
        ["true {R3,8 G4,8 B3,7} {G3,8 R3,7 B4,7}"]
    );
}

#[test]
fn move_and_rotate_return_whether_they_succeeded() {
    let code = "log(game, game:fits(-2, 0), game:fits(-3, 0), game:move(0, 1), game:move(0, -5), game:rotate(2), game:rotate(1), game.piece.rotation)";
    assert_eq!(
        run_and_read_log(code, "#..... ...... ......"),
        ["true false false true true true 3"]
    );
    assert_eq!(
        get_piece_corner(&create_game("", "I", "", "soft_drop*6 rotate_cw")),
        Some((2, 2))
    );
}

#[test]
fn next_piece_fills_previews_after_initial_queue() {
    let edits = "rules.previews = 3\nrules.state.n = 0\nfunction rules.next_piece(game)
        game.state.n = game.state.n + 1
        return game.state.n == 1 and { name = 'P', tiles = 'RG' } or game.state.n == 2 and 'I' or nil
    end\non_go(function(game) log(game, game.queue) end)";
    let game = create_game(edits, "D L", "", "hard_drop go");
    assert_eq!(
        (format_upcoming_pieces(&game), read_log(&game)),
        (
            "L P:RG I".into(),
            vec!["{{name=P tiles=RG} {name=I}}".into()]
        )
    );
}

#[test]
fn random_calls_in_handlers_do_not_affect_piece_order() {
    let edits = "rules.previews = 20\nfunction rules.next_piece() return ({ 'D', 'I', 'L' })[math.random(3)] end\n";
    let with_noise = format!(
        "{edits}rules:on('start', function() math.random() end)\nrules:on('lock', function() math.random(9) end)"
    );
    assert_eq!(
        format_upcoming_pieces(&create_game(edits, "", "", "hard_drop")),
        format_upcoming_pieces(&create_game(&with_noise, "", "", "hard_drop"))
    );
}

#[test]
fn entry_rotation_is_used_if_it_fits() {
    let get_spawn_rotation = |board| {
        create_game(
            "function rules.entry_rotation() return 1 end",
            "P",
            board,
            "",
        )
        .engine()
        .piece()
        .unwrap()
        .pose
        .rotation
    };
    assert_eq!(
        [
            get_spawn_rotation(""),
            get_spawn_rotation(&"..#... ".repeat(7))
        ],
        [1, 0]
    );
}

#[test]
fn hold_is_allowed_once_per_lock_and_resets_rotation() {
    let edits =
        "on_go(function(game) log(game, game.held, game.can_hold) game.can_hold = true end)";
    let game = create_game(
        edits,
        "L:RGB D",
        "",
        "rotate_cw left hold hold go hold hard_drop",
    );
    assert_eq!(
        (read_log(&game), format_board(&game)),
        (
            vec!["{name=L tiles=RGB} false".into()],
            "..R... ..GB..".into()
        )
    );
    let preset_hold_game = crate::support::create_game(
        "on_go(function(game) game.held = 'I' end)",
        "D",
        "",
        "go hold",
    );
    assert_eq!(format_upcoming_pieces(&preset_hold_game), "I");
}

#[test]
fn hold_is_ignored_without_replacement_piece() {
    assert_eq!(
        format_upcoming_pieces(&create_game(
            "function rules.next_piece() end",
            "L",
            "",
            "hold"
        )),
        "L"
    );
}

#[test]
fn swap_uses_named_or_next_piece_if_it_fits() {
    let get_pieces_after = |swap: &str, board: &str| {
        format_upcoming_pieces(&create_game(
            &format!("rules.previews = 1\non_go(function(game) {swap} end)"),
            "D L P",
            board,
            "go",
        ))
    };
    assert_eq!(get_pieces_after("game:swap_piece()", ""), "L P");
    assert_eq!(get_pieces_after("game:swap_piece('I')", ""), "I L");
    assert_eq!(
        get_pieces_after("assert(not game:swap_piece())", &"...#.. ".repeat(7)),
        "D L"
    );
    assert_eq!(get_pieces_after("game:set_queue({ 'I', 'D' })", ""), "D I");
}

#[test]
fn action_cost_is_charged_only_when_enabled_action_succeeds() {
    let edits = "rules.state.coins = 2
        rules.actions.go = { cost = 'coins', run = function(game) log(game, 'ran') return game.tick > 0 end }
        rules.actions.left = { enabled = function(game) return game.piece.x > 2 end }
        rules.actions.right.cost = 'coins'";
    let game = create_game(
        edits,
        "D",
        "",
        "go wait:1 go +left wait:40 -left right right go",
    );
    assert_eq!(
        (read_log(&game).len(), get_piece_corner(&game)),
        (2, Some((3, 8)))
    );
    assert_eq!(game.get_stat(&Stat::from_name("coins")).to_string(), "0");
}

#[test]
fn press_without_active_piece_runs_no_action() {
    let game = create_game(
        "rules.entry_delay = 5\non_go(function(game) log(game, 'ran') end)",
        "D",
        "",
        "hard_drop go wait:9",
    );
    assert!(read_log(&game).is_empty());
}

#[test]
fn panel_and_rank_are_parsed_from_rules() {
    let edits = "rules:show('score', {}) rules:show('lines', {}) rules:show('fuel_left', { style = 'bar', max = 'tank' })
        rules:show('score', { label = 'Points', style = 'pips', max = 3 }) rules:show('lines', nil)
        rules.rank = { by = 'tick', lowest = true, won = true }";
    let game = create_game(edits, "", "", "");
    let panel: Vec<_> = game
        .rules()
        .panel
        .iter()
        .map(|entry| {
            (
                entry.label.as_str(),
                entry.style,
                entry.max.clone().unwrap(),
            )
        })
        .collect();
    let tank = GaugeMax::Stat(Stat::from_name("tank"));
    assert_eq!(
        panel,
        [
            ("Points", PanelStyle::Pips, GaugeMax::Fixed(3.0)),
            ("Fuel left", PanelStyle::Bar, tank)
        ]
    );
    assert_eq!(
        game.rules().rank,
        RankingRule {
            by: Stat::Tick,
            lowest_first: true,
            won_only: true,
            tie_breaks: Vec::new()
        }
    );
    assert_eq!(game.rules().tiles[&'G'].mark, Some('g'));
}
