//! Tests of `luamino perft`, with the shapes and wall kicks that the Lua rules define.

use serde_json::Value;

use crate::support::{Sandbox, get_repository_root, run_to_completion};

fn count_nodes(pieces: &str, board: &str) -> Value {
    let sandbox = Sandbox::new();
    let mut command = sandbox.build_command(&[
        "perft", "modern", "--json", "--pieces", pieces, "--board", "-",
    ]);
    run_to_completion(&mut command, board).parse_json()["nodes"].take()
}

#[test]
fn perft_matches_known_counts_on_empty_field() {
    for (length, count) in [17, 153, 5_266, 188_374, 3_497_187].into_iter().enumerate() {
        assert_eq!(count_nodes(&"IOLJS"[..=length], ""), count);
    }
}

#[test]
fn perft_matches_known_counts_on_irregular_boards() {
    let cases = std::fs::read_to_string(get_repository_root().join("tests/data/perft-cases.jsonl"))
        .unwrap();
    assert_eq!(cases.lines().count(), 20);
    for case in cases
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
    {
        let rows: Vec<String> = serde_json::from_value(case["board"].clone()).unwrap();
        assert_eq!(
            count_nodes(case["pieces"].as_str().unwrap(), &rows.join("\n")),
            case["nodes"],
            "{case}"
        );
    }
}

#[test]
fn perft_rejects_overlong_queue() {
    Sandbox::new()
        .run(&["perft", "default", "--pieces", &"T".repeat(100)])
        .assert_exit(2, &["--pieces"]);
}
