//! Tests of `game.field`, clears and collapses.

use crate::support::{create_game, format_board, get_piece_corner, read_log, run_and_read_log};

fn get_board_after(code: &str, initial_board: &str) -> String {
    format_board(&create_game(
        &format!("on_go(function(game) local field = game.field\n{code} end)"),
        "D",
        initial_board,
        "go",
    ))
}

#[test]
fn field_queries_return_dimensions_tiles_and_groups() {
    let code = "local field = game.field
        log(game, field.width, field.height, field.buffer, field:is_empty(), field:column_height(2), field:full_rows())
        log(game, field:get(1, 1), field:get(1, 2), field:get(0, 1), field:get(1, 9), field:get(1e12, 1))
        log(game, field:groups(2))";
    let groups = "{{cells={R2,2 R1,1 R2,1} tile=R} {cells={G3,1 G4,1} tile=G}}";
    assert_eq!(
        run_and_read_log(code, ".R...G RRGGBR"),
        ["6 8 0 false 2 {1}", "R nil # # #", groups]
    );
}

#[test]
fn field_edits_do_not_trigger_clears() {
    assert_eq!(
        get_board_after("field:set(1, 1, 'R') field:set(2, 2)", ".B.... .#####"),
        "R#####"
    );
    assert_eq!(get_board_after("field:clear()", "###..."), "");
    assert_eq!(
        get_board_after("field:load({ 'R.....', '......' })", "###..."),
        "R..... ......"
    );
    assert_eq!(
        get_board_after("field:push('G....G\\n.BBBB.')", "###..."),
        "###... G....G .BBBB."
    );
    assert_eq!(
        get_board_after(
            "field:remove_rows({ 3, 1, 8 })",
            "R..... G..... B..... #....."
        ),
        "R..... B....."
    );
    assert_eq!(
        get_board_after("field:push('######') game:resolve()", "R....."),
        "R....."
    );
}

#[test]
fn each_collapse_mode_gives_expected_board() {
    let initial_board = "RR...G .R.... ...... .#.BB. ....#.";
    let get_collapsed_board =
        |mode| get_board_after(&format!("field:collapse('{mode}')"), initial_board);
    assert_eq!(get_collapsed_board("none"), initial_board);
    assert_eq!(get_collapsed_board("rows"), "RR...G .R.... .#.BB. ....#.");
    assert_eq!(get_collapsed_board("cells"), ".R.... .R..B. R#.B#G");
    assert_eq!(get_collapsed_board("groups"), "RR.... .R.BB. .#..#G");
}

#[test]
fn nested_group_falls_with_enclosing_group() {
    assert_eq!(
        get_board_after(
            "field:collapse('groups')",
            "RRR... R..... R.G... R..... RRR... ......"
        ),
        "RRR... R..... R..... R.G... RRR..."
    );
}

#[test]
fn only_rows_emptied_by_clear_collapse() {
    assert_eq!(
        format_board(&create_game("", "D", "R..... ...... ##.###", "hard_drop")),
        "R..... ......"
    );
}

#[test]
fn rows_pushed_during_clear_delay_are_preserved() {
    let edits = "rules.clear_delay = 3\nrules:on('tick', function(game) if game.tick == 1 then game.field:push('G.....') end end)";
    assert_eq!(
        format_board(&create_game(
            edits,
            "D",
            "R..... ##.###",
            "hard_drop wait:3"
        )),
        "R..... G....."
    );
}

#[test]
fn find_clears_is_called_until_it_removes_nothing() {
    let edits = "rules.collapse = 'cells'
        function rules.find_clears(game)
          local group = game.field:groups(2)[1]
          return { cells = group and group.cells or { { x = 6, y = 6 } }, lines = group and group.tile == 'G' and 1 or nil }
        end
        log_events('clear settle')";
    let game = create_game(edits, "D:R", ".G.... GR....", "hard_drop");
    let expected = [
        "clear {cells={R2,1 R3,1} chain=1 lines=0 rows={}}",
        "clear {cells={G1,1 G2,1} chain=2 lines=1 rows={}}",
        "settle {chain=2 lines=1}",
    ];
    assert_eq!(read_log(&game), expected);
}

#[test]
fn active_piece_moves_up_when_field_edit_overlaps_it() {
    let edits = "on_go(function(game) game.field:push('#####.\\n#####.') end)";
    assert_eq!(
        get_piece_corner(&create_game(edits, "D", "", "soft_drop*7 go")),
        Some((3, 3))
    );
}
