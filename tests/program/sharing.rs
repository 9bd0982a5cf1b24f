//! Tests of packing, installing and requiring mods.

use std::fs;
use std::io::{Cursor, Write};

use serde_json::Value;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{Sandbox, get_repository_root};

const DOCTOR: &str = "local rules = require('default')
rules.author, rules.version, rules.needs = 'A. Modder', '1.0', '0.1'
rules.state.dose = require('lib.dose')
return rules
";
const CLINIC: &str = "local rules = require('doctor')\nrules.state.beds = 2\nreturn rules\n";

fn write_doctor(sandbox: &Sandbox, directory: &str, dose: u32) {
    sandbox
        .write(&format!("{directory}/doctor.lua"), DOCTOR)
        .write(
            &format!("{directory}/lib/dose.lua"),
            format!("return {dose}\n"),
        );
}

fn get_state(sandbox: &Sandbox, ruleset: &str) -> Value {
    sandbox.run(&["run", ruleset, "--json"]).parse_json()["state"].clone()
}

fn list_files(sandbox: &Sandbox, directory: &str) -> Vec<String> {
    let root = sandbox.path(directory);
    let entries = WalkDir::new(&root)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    files
        .map(|entry| {
            entry
                .path()
                .strip_prefix(&root)
                .unwrap()
                .to_str()
                .unwrap()
                .replace('\\', "/")
        })
        .collect()
}

/// Builds a compressed zip, as a file manager would. An entry whose text starts with `->` becomes a symbolic link.
fn build_zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let options = SimpleFileOptions::default();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        if let Some(target) = text.strip_prefix("->") {
            zip.add_symlink(*name, target, options).unwrap();
        } else {
            zip.start_file(*name, options).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn list_shows_metadata_and_minimum_version_is_checked_first() {
    let sandbox = Sandbox::new();
    write_doctor(&sandbox, "home/rules/doctor", 1);
    let list = sandbox.run(&["list"]).assert_success().stdout;
    assert!(
        list.contains("(version 1.0, by A. Modder, needs luamino 0.1)"),
        "{list}"
    );
    for (edits, expected_text) in [
        (
            "rules.needs = '99.1'\nrules.novelty = 1",
            "need luamino 99.1 or later",
        ),
        (
            "rules.needs = '99.1'\nrules:novelty()",
            "need luamino 99.1 or later",
        ),
        ("rules.needs = 'soon'", "such as \"0.1\""),
        ("rules.needs = '0.1.0.0'", "such as \"0.1\""),
    ] {
        sandbox
            .write_variant("default", edits)
            .run(&["run", "variant.lua"])
            .assert_exit(1, &["variant.lua:", expected_text]);
    }
}

#[test]
fn pack_reproduces_frozen_sample_that_still_loads() {
    let sample = get_repository_root().join("tests/data/pack-1.zip");
    let sandbox = Sandbox::new();
    write_doctor(&sandbox, "doctor-main", 3);
    sandbox
        .write("doctor-main/.git/HEAD", "x")
        .write("doctor-main/Thumbs.db", "x");
    for _ in 0..2 {
        sandbox
            .run(&["pack", "doctor-main", "-o", "doctor-main/out.zip"])
            .assert_success();
        assert!(
            fs::read(sandbox.path("doctor-main/out.zip")).unwrap() == fs::read(&sample).unwrap()
        );
    }
    assert_eq!(get_state(&sandbox, sample.to_str().unwrap())["dose"], 3);
}

#[test]
fn pack_rejects_mod_that_fails_check() {
    let sandbox = Sandbox::new();
    sandbox.write_variant("default", "rules:on('lock', function() error('boom') end)");
    sandbox
        .run(&["pack", ".", "-o", "a.zip"])
        .assert_exit(1, &["variant.lua:2", "boom"]);
    sandbox
        .run(&["pack", ".", "-o", "variant.lua"])
        .assert_exit(2, &["must end with .zip"]);
    assert_eq!(list_files(&sandbox, ""), ["variant.lua"]);
}

#[test]
fn commands_accept_zip_without_overwriting_it() {
    let sandbox = Sandbox::new();
    write_doctor(&sandbox, "doctor", 3);
    sandbox.run(&["pack", "doctor"]).assert_success();
    for command_line in [
        "check doctor.zip",
        "list doctor.zip",
        "scores doctor.zip",
        "sim doctor.zip --games 1 --max-pieces 5",
        "perft doctor.zip --pieces T",
        "new mine --from doctor.zip",
    ] {
        sandbox
            .run(&Vec::from_iter(command_line.split(' ')))
            .assert_success();
    }
    sandbox
        .run(&["run", "doctor.zip", "--save", "doctor.zip"])
        .assert_exit(1, &["would overwrite"]);
    sandbox
        .run(&["run", "nurse.zip"])
        .assert_exit(1, &["nurse.zip: there is no such file"]);
}

#[test]
fn install_replaces_existing_mod_only_with_force_and_keeps_backup() {
    let sandbox = Sandbox::new();
    write_doctor(&sandbox, "home/rules/doctor-0.9", 1);
    sandbox.write("home/rules/doctor-0.9/notes.txt", "mine");
    write_doctor(&sandbox, "new", 2);
    sandbox
        .run(&["pack", "new", "-o", "a.zip"])
        .assert_success();
    sandbox
        .run(&["install", "a.zip"])
        .assert_exit(1, &["doctor 1.0 is already installed", "--force"]);
    assert_eq!(get_state(&sandbox, "doctor")["dose"], 1);
    sandbox
        .run(&["install", "a.zip", "--force"])
        .assert_success();
    assert_eq!(get_state(&sandbox, "doctor")["dose"], 2);
    assert_eq!(
        list_files(&sandbox, "home/rules"),
        ["doctor/doctor.lua", "doctor/lib/dose.lua"]
    );
    assert!(
        sandbox
            .path("home/replaced/doctor-1/doctor-0.9/notes.txt")
            .exists()
    );
}

#[test]
fn mods_of_one_name_are_listed_apart_and_replaced_one_at_a_time() {
    let sandbox = Sandbox::new();
    write_doctor(&sandbox, "home/rules/doctor", 1);
    write_doctor(&sandbox, "home/rules/doctor-2", 2);
    let get_doses = || ["doctor", "doctor-2"].map(|name| get_state(&sandbox, name)["dose"].clone());
    assert_eq!(get_doses(), [1, 2]);
    for (zip, dose, expected) in [("doctor.zip", 3, [3, 2]), ("doctor-2.zip", 4, [3, 4])] {
        write_doctor(&sandbox, "new", dose);
        sandbox.run(&["pack", "new", "-o", zip]).assert_success();
        sandbox.run(&["install", zip, "--force"]).assert_success();
        assert_eq!(get_doses(), expected);
    }
}

#[test]
fn zips_from_different_file_managers_install_identically() {
    let dose = "\u{feff}return 4\r\n";
    let windows = [
        ("doctor\\", ""),
        ("doctor\\doctor.lua", DOCTOR),
        ("doctor\\lib\\dose.lua", dose),
        ("doctor\\desktop.ini", ""),
        ("doctor\\é.txt", ""),
    ];
    let macos = [
        ("doctor 2/doctor.lua", DOCTOR),
        ("doctor 2/lib/dose.lua", dose),
        ("doctor 2/.DS_Store", ""),
        ("__MACOSX/doctor 2/._doctor.lua", "\0"),
        ("doctor 2/e\u{301}.txt", ""),
    ];
    let without_root_directory = [
        ("doctor.lua", DOCTOR),
        ("./lib/dose.lua", dose),
        ("é.txt", ""),
    ];
    for entries in [&windows[..], &macos, &without_root_directory] {
        let sandbox = Sandbox::new();
        sandbox
            .write("Download.ZIP", build_zip(entries))
            .run(&["install", "Download.ZIP"])
            .assert_success();
        assert_eq!(
            list_files(&sandbox, "home/rules"),
            ["doctor/doctor.lua", "doctor/lib/dose.lua", "doctor/é.txt"]
        );
        assert_eq!(get_state(&sandbox, "doctor")["dose"], 4);
    }
}

#[test]
fn install_reports_invalid_entry_and_writes_nothing() {
    let oversized_text = " ".repeat((16 << 20) + 1);
    for (name, text, expected_text) in [
        ("../out.txt", "", "points outside"),
        ("m\\..\\..\\out.txt", "", "points outside"),
        ("/out.txt", "", "points outside"),
        ("C:out.txt", "", "points outside"),
        ("m/link", "->m.lua", "is a link"),
        ("m/big.png", &oversized_text, "too large"),
        ("m/M.LUA", "", "clashes with m.lua"),
        ("m/m.lua/inner.txt", "", "clashes with m.lua"),
        ("m/nul.txt", "", "Windows cannot"),
        ("m/luamino-pack.json", "{\"format\":2}", "format 2"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "a.zip",
            build_zip(&[("m/m.lua", "return require('default')"), (name, text)]),
        );
        sandbox
            .run(&["install", "a.zip"])
            .assert_exit(1, &[name, expected_text]);
        assert_eq!(list_files(&sandbox, ""), ["a.zip"]);
    }
    for (bytes, expected_text) in [
        (b"PK".to_vec(), "not a zip file"),
        (build_zip(&[("a.txt", "")]), "no ruleset"),
        (build_zip(&[("m.lua", "error('boom')")]), "m.lua:1: boom"),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write("a.zip", bytes)
            .run(&["install", "a.zip"])
            .assert_exit(1, &[expected_text]);
        assert_eq!(list_files(&sandbox, ""), ["a.zip"]);
    }
}

#[test]
fn list_shows_or_explains_every_entry_in_rules_directory() {
    let sandbox = Sandbox::new();
    write_doctor(&sandbox, "home/rules/doctor-1.0", 1);
    let script = "return require('default')";
    for path in [
        "doctor-1.0/extra.lua",
        "download/inner/nurse.lua",
        "two/a.lua",
        "two/b.lua",
        "mine.lua.txt",
        "got.zip",
        "empty/a.txt",
    ] {
        sandbox.write(&format!("home/rules/{path}"), script);
    }
    let reasons = [
        "two: it has several scripts",
        "mine.lua.txt: its name",
        "got.zip: a zip must be installed",
        "empty: there is no",
    ];
    let list = sandbox.run(&["list"]).assert_exit(0, &reasons).stdout;
    assert!(
        list.contains("\ndoctor ") && list.contains("\nnurse "),
        "{list}"
    );
    assert_eq!(get_state(&sandbox, "doctor")["dose"], 1);
    write_doctor(&sandbox, ".", 2);
    assert_eq!(get_state(&sandbox, "doctor")["dose"], 1);
    assert_eq!(get_state(&sandbox, "./doctor")["dose"], 2);
}

#[test]
fn required_mod_uses_its_own_files_and_is_embedded_in_replays_and_packs() {
    let sandbox = Sandbox::new();
    write_doctor(&sandbox, "home/rules/doctor-1.0", 1);
    sandbox
        .write("clinic/clinic.lua", CLINIC)
        .write("clinic/lib/dose.lua", "return 9");
    let result = sandbox
        .run(&["run", "clinic", "--json", "--save", "a.replay"])
        .parse_json();
    assert_eq!([&result["state"]["dose"], &result["state"]["beds"]], [1, 2]);
    sandbox.run(&["pack", "clinic"]).assert_success();

    fs::remove_dir_all(sandbox.path("home/rules")).unwrap();
    sandbox
        .run(&["run", "clinic"])
        .assert_exit(1, &["unknown module \"doctor\""]);
    write_doctor(&sandbox, "home/rules/doctor", 5);
    assert_eq!(
        sandbox.run(&["replay", "a.replay", "--json"]).parse_json()["state"]["dose"],
        1
    );
    assert_eq!(get_state(&sandbox, "clinic.zip")["dose"], 1);

    sandbox.run(&["install", "clinic.zip"]).assert_success();
    sandbox
        .write_variant("clinic", "")
        .run(&["pack", "variant.lua"])
        .assert_success();
    fs::remove_dir_all(sandbox.path("home/rules")).unwrap();
    assert_eq!(get_state(&sandbox, "variant.zip")["dose"], 1);
}

#[test]
fn required_mod_overrides_parts_but_not_builtin_rulesets() {
    let sandbox = Sandbox::new();
    write_doctor(&sandbox, "home/rules/doctor", 1);
    sandbox
        .write(
            "home/rules/doctor/parts/bomb.lua",
            "return function(rules) rules.state.bombs = 77 end",
        )
        .write("home/rules/default.lua", "error('the mod was chosen')")
        .write("clinic.lua", CLINIC);
    assert_eq!(get_state(&sandbox, "clinic.lua")["bombs"], 77);
}

#[test]
fn images_load_from_zip_and_required_mod() {
    let sandbox = Sandbox::new();
    let take_screenshot = |ruleset: &str| {
        sandbox
            .run(&["run", ruleset, "--pieces", "O", "--screenshot", "shot.png"])
            .assert_success();
        fs::read(sandbox.path("shot.png")).unwrap()
    };
    let script = "local rules = require('default')\nrules.tiles.O = { color = '#ffffff', image = 'germ.png' }\nreturn rules";
    sandbox
        .write("home/rules/doctor/doctor.lua", script)
        .write("clinic/clinic.lua", "return require('doctor')");
    let without_image = take_screenshot("doctor");
    sandbox.write(
        "home/rules/doctor/germ.png",
        fs::read(get_repository_root().join("docs/images/default.png")).unwrap(),
    );
    let with_image = take_screenshot("doctor");
    assert!(with_image != without_image && take_screenshot("clinic") == with_image);
    sandbox.run(&["pack", "clinic"]).assert_success();
    sandbox.run(&["pack", "home/rules/doctor"]).assert_success();
    fs::remove_dir_all(sandbox.path("home/rules")).unwrap();
    assert!(
        take_screenshot("doctor.zip") == with_image && take_screenshot("clinic.zip") == with_image
    );
}
