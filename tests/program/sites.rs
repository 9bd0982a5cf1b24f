//! Tests of `export` and `host --web`, with a fake web build. The page's tests use a real build.

use std::fs::{read, read_to_string};
use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::process::BackgroundProcess;
use crate::support::{Sandbox, get_repository_root};

const MANIFEST: &str = "luamino-site.json";

/// Returns data that is larger than a socket's send buffer.
fn generate_large_file() -> Vec<u8> {
    (0..3_000_000u32).flat_map(u32::to_le_bytes).collect()
}

/// Creates a sandbox whose `build/` is the frozen sample site, which starts with a mod.
fn create_sandbox_with_build() -> Sandbox {
    let sandbox = Sandbox::new();
    let read_sample =
        |name: &str| read(get_repository_root().join("tests/data").join(name)).unwrap();
    sandbox
        .write("build/luamino-site.json", read_sample("site-1.json"))
        .write("build/mod.zip", read_sample("pack-1.zip"))
        .write("build/index.html", "<h1>game</h1>")
        .write("build/docs/tutorial.html", "<h1>tutorial</h1>")
        .write("build/page.wasm", generate_large_file())
        .write("build/unlisted.txt", "private");
    sandbox
}

fn read_site_manifest(sandbox: &Sandbox) -> Value {
    serde_json::from_slice(&read(sandbox.path("site").join(MANIFEST)).unwrap()).unwrap()
}

fn build_export_arguments<'a>(ruleset: &'a str, output_directory: &'a str) -> Vec<&'a str> {
    vec!["export", ruleset, "--web", "build", "-o", output_directory]
}

#[test]
fn site_contains_build_and_only_files_that_script_uses() {
    let sandbox = create_sandbox_with_build();
    sandbox
        .write_variant("default", "rules.state.prize = require('lib.prize')")
        .write("lib/prize.lua", "return 7")
        .write("diary.lua", "return 'private'");
    let flags = vec!["--set", "previews=3", "--id", "site"];
    let arguments = [build_export_arguments("variant.lua", "site"), flags];
    sandbox.run(&arguments.concat()).assert_success();

    let files = ["docs/tutorial.html", "index.html", "mod.zip", "page.wasm"];
    let entry_point = json!({ "ruleset": "mod.zip", "options": { "previews": "3" } });
    assert_eq!(
        read_site_manifest(&sandbox),
        json!({ "format": 1, "id": "site", "files": files, "opening": entry_point })
    );
    assert!(read(sandbox.path("site/page.wasm")).unwrap() == generate_large_file());
    assert!(!sandbox.path("site/unlisted.txt").exists());
    let pack = read(sandbox.path("site/mod.zip")).unwrap();
    assert!(!String::from_utf8_lossy(&pack).contains("private"));
    let result = sandbox.run(&["run", "site/mod.zip", "--json"]).parse_json();
    assert_eq!(result["state"]["prize"], 7);
}

#[test]
fn export_into_mod_directory_excludes_previous_site() {
    let sandbox = create_sandbox_with_build();
    sandbox.run(&["new", "mine"]).assert_success();
    let packs = [(); 2].map(|()| {
        sandbox
            .run(&build_export_arguments("mine", "mine/site"))
            .assert_success();
        read(sandbox.path("mine/site/mod.zip")).unwrap()
    });
    assert!(packs[0] == packs[1]);
}

#[test]
fn export_of_builtin_ruleset_has_no_pack() {
    let sandbox = create_sandbox_with_build();
    sandbox
        .run(&build_export_arguments("retro", "site"))
        .assert_success();
    assert_eq!(read_site_manifest(&sandbox)["opening"]["ruleset"], "retro");
    assert!(!sandbox.path("site/mod.zip").exists());
}

#[test]
fn export_rejects_failing_rules_and_unrelated_directories() {
    let sandbox = create_sandbox_with_build();
    sandbox
        .write_variant(
            "default",
            "rules:on('lock', function(g) return g.scroe end)",
        )
        .write("letters/index.html", "mine");
    for (arguments, expected_text) in [
        (
            build_export_arguments("variant.lua", "site"),
            "Nothing was exported",
        ),
        (
            build_export_arguments("default", "letters"),
            "other files in it",
        ),
        (
            build_export_arguments("default", "./build/"),
            "overwrite the build",
        ),
        (
            vec!["export", "default", "--web", "letters", "-o", "site"],
            "no build of the page",
        ),
    ] {
        sandbox.run(&arguments).assert_exit(1, &[expected_text]);
        assert!(!sandbox.path("site").exists());
    }
    let contents = read_to_string(sandbox.path("letters/index.html"));
    assert_eq!(contents.unwrap(), "mine");
}

#[test]
fn invalid_manifest_is_rejected_with_reason() {
    let sandbox = create_sandbox_with_build();
    for (text, expected_text) in [
        (r#"{"format":1,"files":["../a"]}"#, "outside the build"),
        (r#"{"format":1,"files":["/a"]}"#, "outside the build"),
        (r#"{"format":1,"files":["gone.js"]}"#, "gone.js"),
        (r#"{"format":2}"#, "format 2"),
        (r#"{"format":1,"files":["#, MANIFEST),
    ] {
        sandbox.write("build/luamino-site.json", text);
        sandbox
            .run(&build_export_arguments("default", "site"))
            .assert_exit(1, &[expected_text]);
        assert!(!sandbox.path("site").exists());
    }
}

/// Sends a GET request for `path`, and returns the header and the body of the response.
fn http_get(address: &str, path: &str) -> (String, Vec<u8>) {
    let mut socket = TcpStream::connect(address).unwrap();
    write!(socket, "GET {path} HTTP/1.1\r\nHost: {address}\r\n\r\n").unwrap();
    let mut response = Vec::new();
    socket.read_to_end(&mut response).unwrap();
    let header_end = response.windows(4).position(|window| window == b"\r\n\r\n");
    let body = response.split_off(header_end.unwrap() + 4);
    (String::from_utf8(response).unwrap(), body)
}

#[test]
fn host_serves_only_files_listed_in_manifest() {
    let sandbox = create_sandbox_with_build();
    let win_edits = "rules:on('lock', function(game) game:finish('won') end)";
    sandbox.write_variant("default", win_edits);
    let arguments = "host variant.lua --as bot --listen 127.0.0.1:0 --web build";
    let mut host =
        BackgroundProcess::spawn(&mut sandbox.build_command(&Vec::from_iter(arguments.split(' '))));
    let invitation = host.wait_for_first_line();
    let (address, code) = invitation["ws://".len()..].split_once('/').unwrap();

    let (head, body) = http_get(address, "/?from=chat");
    assert!(head.contains("Content-Type: text/html"), "{head}");
    assert_eq!(body, b"<h1>game</h1>");
    let (head, body) = http_get(address, "/page.wasm");
    assert!(head.contains("Content-Type: application/wasm"), "{head}");
    assert!(body == generate_large_file());
    let served: Value = serde_json::from_slice(&http_get(address, "/luamino-site.json").1).unwrap();
    let manifest_bytes = read(sandbox.path("build").join(MANIFEST)).unwrap();
    assert_eq!(
        served,
        serde_json::from_slice::<Value>(&manifest_bytes).unwrap()
    );
    for path in ["/unlisted.txt", "/../variant.lua", "/docs/"] {
        assert!(
            http_get(address, path).0.starts_with("HTTP/1.1 404"),
            "{path}"
        );
    }

    let guest = Sandbox::new();
    guest
        .run(&["join", &invitation, "--as", "bot"])
        .assert_success();
    let link = format!("http://{address}/#join={code}");
    assert_eq!(
        host.wait_for_exit().assert_success().stdout.lines().nth(1),
        Some(&*link)
    );
}
