//! Tests of fumen strings and URLs as an alternative to a picture of the field.

use luamino_engine::{Random, RngStream, parse_fumen};
use luamino_script::Game;
use luamino_testkit::builtin_sources;
use serde_json::json;

use crate::support::Sandbox;

/// A bottom row with one cell of each colour and two gaps, encoded as 220 empty cells, 8 single cells and 12 empty.
const COLORS_FUMEN: &str = "v115@bhwhglQpAtwwg0Q4A8LeAgH";
/// The field of `COLORS_FUMEN`, with a grey row below the floor, a comment, and three more pages with pieces.
const MULTI_PAGE_FUMEN: &str = "v115@bhwhglQpAtwwg0Q4A8BeJ8AgWFAAAAAAAAA?AAvhCRQJTLJAAA";
const V110_FUMEN: &str = "v110@ne8eYi0lQpssIwkzA3rbA4G";

#[test]
fn board_flag_accepts_fumen_strings_files_and_urls() {
    let sandbox = Sandbox::new();
    sandbox.write("board.txt", format!("\u{feff}{COLORS_FUMEN}\r\n"));
    let data = &COLORS_FUMEN[5..];
    for board in [
        COLORS_FUMEN,
        MULTI_PAGE_FUMEN,
        V110_FUMEN,
        "board.txt",
        &format!(" m115@{}\n{} ", &data[..7], &data[7..]),
        &format!("https://fumen.example/?{COLORS_FUMEN}#english.js"),
        &format!("https://fumen.example/#?d=d115%40{data}&lng=en"),
    ] {
        let result = sandbox
            .run(&["run", "modern", "--json", "--board", board])
            .parse_json();
        assert_eq!(result["board"], json!(["ILOZTJS#.."]), "{board}");
    }
    let empty = sandbox.run(&["run", "modern", "--json", "--board", "v115@vhAAgH"]);
    assert_eq!(empty.parse_json()["board"], json!([]));
    sandbox
        .run(&["perft", "modern", "--pieces", "T", "--board", COLORS_FUMEN])
        .assert_success();
}

#[test]
fn field_load_maps_undefined_fumen_colors_to_grey() {
    let sandbox = Sandbox::new();
    let run_with_fumen = |fumen| {
        let edits = format!(
            "rules:on('start', function(game) game.field:load('{fumen}') end)
            rules.pieces = {{ O = rules.pieces.O }}
            function rules.next_piece() return 'O' end"
        );
        sandbox
            .write_variant("default", &edits)
            .run(&["run", "variant", "--json"])
    };
    assert_eq!(
        run_with_fumen(COLORS_FUMEN).parse_json()["board"],
        json!(["##O#####.."])
    );
    run_with_fumen(&COLORS_FUMEN[..12]).assert_exit(1, &["variant.lua:2", "cut short"]);
}

#[test]
fn invalid_fumen_is_rejected_with_reason() {
    let sandbox = Sandbox::new();
    for (board, expected_text) in [
        ("v115@", "middle of a page"),
        ("v115@vhBAgH", "middle of a page"),
        ("v115@vhBBgHAAA", "piece outside"),
        ("v115@vh*AgH", "cannot hold \"*\""),
        ("v115@bhbhAgH", "do not make a field"),
        ("v115@vDAgH", "colour"),
        ("v105@vhAAgH", "version 105"),
        ("v115vhAAgH", "starts with v115@"),
        ("https://short.example/abc", "no fumen"),
    ] {
        sandbox
            .run(&["run", "modern", "--board", board])
            .assert_exit(2, &["--board", expected_text]);
    }
    sandbox.write_variant("default", "rules.field.width = 12");
    sandbox
        .run(&["run", "variant", "--board", COLORS_FUMEN])
        .assert_exit(2, &["10 wide"]);
}

#[test]
fn fuzzed_fumen_never_panics_or_exceeds_field() {
    let rules = Game::load(builtin_sources("modern"))
        .unwrap()
        .rules()
        .clone();
    let characters = Vec::from_iter("ABehvw048+/?@%&# é\n".chars());
    let mut random = Random::new(11, RngStream::Rules);
    let mut random_below = |count: usize| random.next_integer_up_to(count as u64 - 1) as usize;
    let mut error_count = 0;
    for iteration in 0..30_000 {
        let mut text =
            Vec::from_iter([COLORS_FUMEN, MULTI_PAGE_FUMEN, V110_FUMEN][iteration % 3].chars());
        for _ in 0..=random_below(3) {
            let index = random_below(text.len());
            match random_below(3) {
                0 => text[index] = characters[random_below(characters.len())],
                1 => text.insert(index, characters[random_below(characters.len())]),
                _ => drop(text.remove(index)),
            }
        }
        match parse_fumen(&String::from_iter(text), &rules) {
            Ok(picture) => assert!(picture.height() <= 23 && [0, 10].contains(&picture.width())),
            Err(_) => error_count += 1,
        }
    }
    assert!((20_000..30_000).contains(&error_count), "{error_count}");
}
