//! Tests that the Lua examples in the documentation run, and that the reference covers the whole API.

use std::fs::read_to_string;

use crate::support::{Sandbox, get_repository_root};

/// Limits `check` to short games, because `docs/parts.md` has an example for every part.
const CHECK_ARGUMENTS: [&str; 6] = ["check", "variant.lua", "--seeds", "1", "--ticks", "600"];

fn extract_lua_examples(page: &str) -> Vec<String> {
    let text = read_to_string(get_repository_root().join(page)).unwrap();
    text.split("```lua\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().into())
        .collect()
}

#[test]
fn every_lua_example_passes_check_or_test() {
    let pages = std::fs::read_dir(get_repository_root().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    let pages = pages
        .map(|name| format!("docs/{}", name.display()))
        .chain(["README.md".into()]);
    let pages = pages.filter(|page| page.ends_with(".md") && page != "docs/tutorial.md");
    let all_examples: Vec<String> = pages.flat_map(|page| extract_lua_examples(&page)).collect();
    assert!(all_examples.len() >= 4);
    for example in all_examples {
        let sandbox = Sandbox::new();
        let output = if example.contains("luamino.test") {
            sandbox.write("a_test.lua", &example).run(&["test"])
        } else if example.contains("return rules") {
            sandbox.write("variant.lua", &example).run(&CHECK_ARGUMENTS)
        } else {
            sandbox
                .write_variant("default", &example)
                .run(&CHECK_ARGUMENTS)
        };
        assert_eq!(output.exit_code, 0, "{example}\n{}", output.stderr);
    }
}

#[test]
fn every_tutorial_step_passes_check_and_final_test() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "mine"]).assert_success();
    let mut steps = extract_lua_examples("docs/tutorial.md");
    let test = steps.pop().unwrap();
    for step in steps {
        let script = read_to_string(sandbox.path("mine/mine.lua")).unwrap();
        sandbox.write(
            "mine/mine.lua",
            script.replace("\nreturn rules", &format!("\n{step}\nreturn rules")),
        );
        sandbox.run(&["check", "mine/mine.lua"]).assert_success();
    }
    let output = sandbox
        .write("mine/mine_test.lua", test)
        .run(&["test", "mine"])
        .assert_success();
    assert!(output.stdout.ends_with("2 passed, 0 failed\n"));
}

#[test]
fn reference_mentions_every_defined_field_and_function() {
    let pages = ["docs/lua-api.md", "docs/looks.md", "docs/bot.md"];
    let reference = pages
        .map(|page| read_to_string(get_repository_root().join(page)).unwrap())
        .concat();
    let code_identifiers: Vec<&str> = reference
        .split('`')
        .skip(1)
        .step_by(2)
        .flat_map(|span| {
            span.split(|character: char| !character.is_alphanumeric() && character != '_')
        })
        .collect();
    for line in luamino_script::DEFINITIONS
        .iter()
        .flat_map(|(_, text)| text.lines())
    {
        let field = line
            .strip_prefix("---@field ")
            .and_then(|rest| rest.split([' ', '?']).next());
        let function = line
            .strip_prefix("function ")
            .and_then(|rest| rest.split([':', '.', '(']).nth(1));
        assert!(
            field
                .or(function)
                .is_none_or(|name| code_identifiers.contains(&name)),
            "{line}"
        );
    }
}
