//! Tests of fixed and matching tiles, connected cells, delayed collapses, and cell data.

use luamino_engine::{Random, RngStream};
use luamino_script::Game;

use crate::support::{create_game, play_moves, read_log, run_and_read_log};

const FIXED_TILE_EDITS: &str = "rules.tiles.V = { fixed = true, matches = 'R' }";
/// Makes the action `go` clear the grey tiles.
const CLEAR_GREY_EDITS: &str = "on_go(function(game) game:resolve() end)
    function rules.find_clears(game)
      local cells = {}
      for x = 1, 6 do for y = 1, 8 do
        cells[#cells + 1] = game.field:get(x, y) == '#' and { x = x, y = y } or nil
      end end
      return { cells = cells }
    end";

fn format_board(game: &Game) -> String {
    game.engine().field().to_picture_rows().join(" ")
}

#[test]
fn fixed_tile_never_falls_and_supports_tiles_above() {
    let cases = [
        ("cells", "G..... V..... ...... .GB..."),
        ("pieces", "G..... V..... ...... .GB..."),
        ("groups", "G..... V..... ...... .GB..."),
        ("rows", "G..... V..... .G.... ..B..."),
    ];
    for (mode, expected) in cases {
        let edits =
            format!("{FIXED_TILE_EDITS} on_go(function(game) game.field:collapse('{mode}') end)");
        assert_eq!(
            format_board(&create_game(
                &edits,
                "D",
                "G..... ...... VG.... ...... ..B...",
                "go"
            )),
            expected,
            "{mode}"
        );
    }
    let edits = format!("{FIXED_TILE_EDITS} on_go(function(game) game:resolve() end)");
    assert_eq!(
        format_board(&create_game(&edits, "D", "GG.... V.B... RRRVRR", "go")),
        "G..... VG.... ..B..."
    );
}

#[test]
fn tile_groups_with_the_tile_that_its_matches_field_names() {
    let edits =
        format!("{FIXED_TILE_EDITS} on_go(function(game) log(game, game.field:groups(2)) end)");
    let game = create_game(&edits, "D", "VRG...", "go");
    assert_eq!(read_log(&game), ["{{cells={V1,1 R2,1} tile=R}}"]);
    assert_eq!(game.rules().tiles[&'V'].color, [255, 0, 0]);
}

#[test]
fn piece_cells_stay_connected_until_one_is_removed() {
    let edits = "rules.collapse = 'pieces' on_go(function(game) game.field:collapse() end)
        rules.actions.cut = { run = function(game) game.field:set(3, 2, nil) end }";
    let mut game = create_game(edits, "I P D", ".R....", "hard_drop right*2 hard_drop go");
    assert_eq!(format_board(&game), ".III.. .R..PP");
    play_moves(&mut game, "cut go");
    assert_eq!(format_board(&game), ".I.... .R.IPP");
}

#[test]
fn split_piece_does_not_reconnect_after_collapse() {
    let game = create_game("", "I D", "RR.RRR RR.RR.", "rotate_cw hard_drop");
    let engine = game.engine();
    assert_eq!(format_board(&game), "..I... RRIRR.");
    assert!(
        !engine.field().connections(3, 1).is_connected(0, 1)
            && !engine.field().connections(3, 2).is_connected(0, -1)
    );
}

#[test]
fn collapse_delay_drops_stack_one_row_at_a_time() {
    let edits = format!(
        "{CLEAR_GREY_EDITS} rules.collapse, rules.clear_delay, rules.collapse_delay = 'cells', 2, 3
        rules:on('clear', function(game) log(game, game.tick) end)"
    );
    let mut game = create_game(&edits, "D", "R..... #G.... ##....", "go");
    for (ticks, expected) in [
        (4, "R..... .G.... ......"),
        (1, "R..... .G...."),
        (2, "R..... .G...."),
        (1, "RG...."),
    ] {
        assert_eq!(read_log(&game), [""; 0]);
        play_moves(&mut game, &format!("wait:{ticks}"));
        assert_eq!(format_board(&game), expected);
    }
    assert_eq!(read_log(&game), ["8"]);
}

#[test]
fn delayed_collapse_gives_same_board_as_instant_collapse() {
    let mut random = Random::new(5, RngStream::Rules);
    for round in 0..240 {
        let mode = ["rows", "cells", "groups", "pieces"][round % 4];
        let tiles = if round % 8 < 4 { "..##RG" } else { "..##RV" };
        let mut generate_row = |_| match random.next_integer_up_to(3) {
            0 => "#.#.##".to_string(),
            _ => (0..6)
                .map(|_| char::from(tiles.as_bytes()[random.next_integer_up_to(5) as usize]))
                .collect(),
        };
        let picture = Vec::from_iter((0..4).map(&mut generate_row)).join(" ");
        let get_final_board = |delay| {
            let fixed = if tiles.contains('V') {
                FIXED_TILE_EDITS
            } else {
                ""
            };
            let edits = format!(
                "{fixed} {CLEAR_GREY_EDITS} rules.collapse, rules.collapse_delay = '{mode}', {delay}"
            );
            format_board(&create_game(&edits, "I D", &picture, "hard_drop wait:30"))
        };
        assert_eq!(get_final_board(2), get_final_board(0), "{mode}: {picture}");
    }
}

#[test]
fn cell_data_moves_and_is_removed_with_its_cell() {
    let code = "local field = game.field
        field:set_data(1, 3, 'top') field:set_data(1, 2, 2.5) field:set_data(2, 1, false)
        field:set(1, 3, 'B') field:push('R.....') field:remove_rows({ 3 }) field:collapse('cells')
        log(game, field:data(1, 2), field:data(2, 1), field:data(1, 1), field:data(0, 99))
        field:set(1, 2, nil) field:set(1, 2, 'R') field:set_data(2, 1, nil) field:set_data(6, 6, nil)
        log(game, field:data(1, 2), field:data(2, 1))
        field:set_data(1, 1, 'kept')
        for n = 1, 70000 do field:set(3, 1, nil) field:set(3, 1, 'R') field:set_data(3, 1, n) end
        log(game, field:data(1, 1), field:data(3, 1))";
    assert_eq!(
        run_and_read_log(code, "R..... G..... .G...."),
        ["top false nil nil", "nil nil", "kept 70000"]
    );
}

#[test]
fn play_continues_during_resolve_unless_resolve_pauses() {
    let edits = |pauses| {
        format!("{CLEAR_GREY_EDITS} rules.clear_delay, rules.collapse, rules.resolve_pauses = 10, 'cells', {pauses}
        for _, event in ipairs({{ 'move', 'lock', 'clear', 'settle' }}) do
          rules:on(event, function(game) log(game, event, game.tick) end)
        end")
    };
    let play_and_read_log =
        |pauses, moves| read_log(&create_game(&edits(pauses), "D D", "R..... #.....", moves));
    assert_eq!(
        play_and_read_log(true, "go wait:2 left wait:20"),
        ["clear 10"]
    );
    assert_eq!(
        play_and_read_log(false, "go wait:2 left wait:20"),
        ["move 2", "clear 10"]
    );
    assert_eq!(
        play_and_read_log(false, "go wait:2 hard_drop left wait:20"),
        ["lock 2", "clear 2", "settle 2", "move 2"]
    );
}

#[test]
fn lock_completes_pending_collapse_first() {
    let edits =
        format!("{CLEAR_GREY_EDITS} rules.collapse_delay, rules.resolve_pauses = 10, false");
    let game = create_game(&edits, "D D", "..R... ###### ######", "go wait:2 hard_drop");
    assert_eq!(format_board(&game), "..D... ..R...");
}
