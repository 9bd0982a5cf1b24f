//! Tests `default` against `data/original-games.jsonl`, which holds games recorded from the program that it imitates.

use serde_json::Value;

use crate::support::{Sandbox, get_repository_root, run_to_completion};

fn join_strings(list: &Value, separator: &str) -> String {
    let strings: Vec<&str> = list
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row.as_str().unwrap())
        .collect();
    strings.join(separator)
}

#[test]
fn default_rules_reproduce_every_step_of_original_games() {
    let games =
        std::fs::read_to_string(get_repository_root().join("tests/data/original-games.jsonl"))
            .unwrap();
    assert_eq!(games.lines().count(), 24);
    for game in games
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
    {
        let steps = game["steps"].as_array().unwrap();
        let moves = join_strings(
            &steps.iter().map(|step| step["moves"].clone()).collect(),
            "\n",
        );
        let (sandbox, pieces) = (Sandbox::new(), join_strings(&game["pieces"], " "));
        let arguments = [
            "run", "default", "--trace", "--pieces", &pieces, "--board", "-", "--moves", "@moves",
        ];
        let mut command = sandbox.write("moves", moves).build_command(&arguments);
        let trace = run_to_completion(&mut command, &join_strings(&game["board"], "\n"))
            .assert_success()
            .stdout;
        let mut trace = trace.lines();
        for (step_index, step) in steps.iter().enumerate() {
            let move_count = step["moves"].as_str().unwrap().split_whitespace().count();
            let actual: Value = serde_json::from_str(trace.nth(move_count - 1).unwrap()).unwrap();
            let location = format!("{}, step {step_index}", game["name"]);
            for key in ["/score", "/over", "/board", "/piece/name", "/piece/cells"] {
                assert_eq!(
                    actual.pointer(key),
                    step.pointer(key),
                    "{key} in {location}"
                );
            }
            for key in ["bombs", "changes"] {
                assert_eq!(actual["state"][key], step[key], "{key} in {location}");
            }
        }
        assert_eq!(trace.next(), None);
    }
}
