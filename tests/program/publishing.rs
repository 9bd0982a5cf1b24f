//! `pack`, `export` and `join --keep` publish every file that a mod can use, and no unrelated file.

use std::fs::{self, File};

use serde_json::Value;
use zip::ZipArchive;

use crate::process::BackgroundProcess;
use crate::support::{Sandbox, get_repository_root};

const COMPUTED_NAMES: &str = "local rules = require('default')
local mode = rules:option('mode', { choices = { 'easy', 'hard' }, default = 'easy' })
require('modes.' .. mode)(rules)
if rules:option('extra', { default = false }) and mode == 'hard' then require('both') end
rules:draw('frame', function(game, draw) draw:image(1, 1, 'art/f' .. game.placed % 2 + 1 .. '.png') end)
rules:on('lock', function(game) if game.placed > 2 then game:finish('won') end end)
return rules";

const USED_FILES: [&str; 6] = [
    "art/f1.png",
    "art/f2.png",
    "both.lua",
    "modes/easy.lua",
    "modes/hard.lua",
    "opt.lua",
];

const PRIVATE_FILES: [&str; 9] = [
    "notes.txt",
    "secrets.env",
    "id_rsa",
    "mine.lua.bak",
    "README.md.bak",
    "licence-keys.txt",
    "node_modules/left-pad/README.md",
    "node_modules/left-pad/logo.png",
    "art/source.psd",
];

fn read_image() -> Vec<u8> {
    fs::read(get_repository_root().join("docs/images/skins.png")).unwrap()
}

fn create_sandbox_with_build() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "build/luamino-site.json",
            r#"{"format":1,"files":["index.html"]}"#,
        )
        .write("build/index.html", "game");
    sandbox
}

/// Creates `opt.lua` among unrelated files.
fn create_loose_ruleset() -> Sandbox {
    let sandbox = create_sandbox_with_build();
    sandbox
        .write("opt.lua", COMPUTED_NAMES)
        .write(
            "modes/easy.lua",
            "return function(rules) rules.state.bombs = 9 end",
        )
        .write(
            "modes/hard.lua",
            "return function(rules) rules.state.bombs = 1 end",
        )
        .write("both.lua", "return true")
        .write("diary.lua", "return 'private'");
    for path in ["art/f1.png", "art/f2.png", "art/sketch.png", "photo.png"] {
        sandbox.write(path, read_image());
    }
    sandbox
}

fn create_mod_with_private_files() -> Sandbox {
    let sandbox = create_sandbox_with_build();
    sandbox.write("mine/mine.lua", "return require('default')");
    for path in PRIVATE_FILES
        .iter()
        .chain(&["README.md", "LICENSE-MIT", "art/a.png", "beep.WAV"])
    {
        sandbox.write(&format!("mine/{path}"), "x");
    }
    sandbox
}

/// Returns the paths within the mod, without the manifest.
fn list_packed_files(sandbox: &Sandbox, zip: &str) -> Vec<String> {
    let mut archive = ZipArchive::new(File::open(sandbox.path(zip)).unwrap()).unwrap();
    let entry_count = archive.len();
    let get_path = |index| {
        let entry = archive.by_index(index).unwrap();
        entry.name().unwrap().split_once('/').unwrap().1.to_string()
    };
    (1..entry_count).map(get_path).collect()
}

fn export_site(sandbox: &Sandbox, ruleset: &str, output_directory: &str, flags: &[&str]) -> Value {
    let arguments = ["export", ruleset, "--web", "build", "-o", output_directory];
    sandbox.run(&[&arguments, flags].concat()).assert_success();
    let manifest = sandbox.path(output_directory).join("luamino-site.json");
    serde_json::from_slice(&fs::read(manifest).unwrap()).unwrap()
}

#[test]
fn pack_and_export_of_a_script_hold_exactly_the_files_with_computed_names() {
    let sandbox = create_loose_ruleset();
    sandbox
        .run(&["pack", "opt.lua"])
        .assert_exit(0, &USED_FILES);
    assert_eq!(list_packed_files(&sandbox, "opt.zip"), USED_FILES);
    export_site(&sandbox, "opt.lua", "site", &["--set", "mode=hard"]);
    assert_eq!(list_packed_files(&sandbox, "site/mod.zip"), USED_FILES);
}

#[test]
fn keep_flag_installs_files_of_every_option() {
    let host_sandbox = create_loose_ruleset();
    let arguments = "host opt.lua --as bot:10 --listen 127.0.0.1:0 --set mode=hard";
    let mut host = BackgroundProcess::spawn(
        &mut host_sandbox.build_command(&Vec::from_iter(arguments.split(' '))),
    );
    let guest = Sandbox::new();
    guest
        .run(&[
            "join",
            &host.wait_for_first_line(),
            "--as",
            "bot:10",
            "--keep",
        ])
        .assert_success();
    guest.run(&["pack", "home/rules/opt"]).assert_success();
    assert_eq!(list_packed_files(&guest, "opt.zip"), USED_FILES);
    assert_eq!(
        guest.run(&["run", "opt", "--json"]).parse_json()["state"]["bombs"],
        9
    );
}

#[test]
fn new_copies_the_files_with_computed_names() {
    let sandbox = create_loose_ruleset();
    sandbox
        .run(&["new", "copy", "--from", "opt.lua"])
        .assert_success();
    for path in USED_FILES {
        assert!(sandbox.path("copy").join(path).is_file(), "{path}");
    }
    assert!(!sandbox.path("copy/diary.lua").exists());
}

#[test]
fn pack_holds_an_image_whose_name_only_play_reveals() {
    let sandbox = Sandbox::new();
    let drawing = "rules:draw('a', function(_, draw) draw:image(1, 1, ('gnp.xyz'):reverse()) end)";
    sandbox
        .write_variant("default", drawing)
        .write("zyx.png", read_image());
    sandbox.run(&["pack", "variant.lua"]).assert_success();
    assert_eq!(
        list_packed_files(&sandbox, "variant.zip"),
        ["variant.lua", "zyx.png"]
    );
}

#[test]
fn pack_holds_files_named_by_values_of_the_engine_and_lists_other_candidates() {
    let sandbox = Sandbox::new();
    let edits =
        "rules:on('finish', 'music', function(game, event) game:music(event.result .. '.wav') end)
        function rules.data.get_badge(game) return 'grade_' .. game.state.grade .. '.png' end";
    sandbox.write_variant("default", edits);
    for name in [
        "won.wav",
        "lost.wav",
        "voicemail.wav",
        "grade_GM.png",
        "photo.png",
    ] {
        sandbox.write(name, "x");
    }
    let expected_note = "left out (--include PATH adds one):\n  voicemail.wav\n";
    sandbox
        .run(&["pack", "variant.lua"])
        .assert_exit(0, &[expected_note]);
    assert_eq!(
        list_packed_files(&sandbox, "variant.zip"),
        ["grade_GM.png", "lost.wav", "variant.lua", "won.wav"]
    );
}

#[test]
fn pack_carries_an_installed_mod_that_only_an_option_requires() {
    let sandbox = Sandbox::new();
    let edit = "if rules:option('doctor', { default = false }) then require('doctor.dose') end";
    sandbox
        .write_variant("default", edit)
        .write("home/rules/doctor/doctor.lua", "return require('default')")
        .write("home/rules/doctor/dose.lua", "return 1")
        .write("home/rules/doctor/secrets.env", "x");
    sandbox.run(&["pack", "variant.lua"]).assert_success();
    assert_eq!(
        list_packed_files(&sandbox, "variant.zip"),
        [
            "required.mods/doctor/doctor.lua",
            "required.mods/doctor/dose.lua",
            "variant.lua"
        ]
    );
}

#[test]
fn pack_and_export_of_a_directory_list_the_files_that_they_leave_out() {
    let sandbox = create_mod_with_private_files();
    let omitted = [
        "notes.txt",
        "secrets.env",
        "id_rsa",
        "mine.lua.bak",
        "node_modules/\n",
        "art/source.psd",
    ];
    let expected = [
        "LICENSE-MIT",
        "README.md",
        "art/a.png",
        "beep.WAV",
        "mine.lua",
    ];
    sandbox.run(&["pack", "mine"]).assert_exit(0, &omitted);
    assert_eq!(list_packed_files(&sandbox, "mine.zip"), expected);
    sandbox
        .run(&["export", "mine", "--web", "build", "-o", "site"])
        .assert_exit(0, &omitted);
    assert_eq!(list_packed_files(&sandbox, "site/mod.zip"), expected);
}

#[test]
fn include_adds_a_file_or_a_directory() {
    let sandbox = create_mod_with_private_files();
    let arguments = [
        "pack",
        "mine",
        "--include",
        "mine/notes.txt",
        "--include",
        "art",
    ];
    let output = sandbox.run(&arguments).assert_exit(0, &["id_rsa"]);
    assert!(!output.stderr.contains("notes.txt"), "{}", output.stderr);
    let mut expected = vec![
        "LICENSE-MIT",
        "README.md",
        "art/a.png",
        "art/source.psd",
        "beep.WAV",
        "mine.lua",
        "notes.txt",
    ];
    assert_eq!(list_packed_files(&sandbox, "mine.zip"), expected);

    export_site(&sandbox, "mine.zip", "site", &["--include", "notes.txt"]);
    expected.retain(|path| *path != "art/source.psd");
    assert_eq!(list_packed_files(&sandbox, "site/mod.zip"), expected);

    sandbox
        .run(&["pack", "mine/mine.lua", "--include", "notes.txt"])
        .assert_success();
    assert_eq!(
        list_packed_files(&sandbox, "mine.zip"),
        ["mine.lua", "notes.txt"]
    );
}

#[test]
fn include_rejects_a_path_that_cannot_be_packed() {
    let sandbox = create_mod_with_private_files();
    for (path, exit_code, expected_text) in [
        ("absent.txt", 1, "names no file"),
        ("../build/index.html", 2, "outside the mod's directory"),
        (".env", 2, "hidden"),
        (".", 2, "not the whole mod"),
    ] {
        sandbox
            .run(&["pack", "mine", "--include", path])
            .assert_exit(exit_code, &[path, expected_text]);
        assert!(!sandbox.path("mine.zip").exists());
    }
}

#[test]
fn export_removes_the_files_of_the_previous_export() {
    let sandbox = create_mod_with_private_files();
    export_site(&sandbox, "mine", "site", &[]);
    sandbox
        .write("site/CNAME", "example.org")
        .write(
            "build/luamino-site.json",
            r#"{"format":1,"files":["next.html"]}"#,
        )
        .write("build/next.html", "game");
    export_site(&sandbox, "retro", "site", &[]);
    let exists = |name| sandbox.path("site").join(name).exists();
    assert_eq!(
        ["mod.zip", "index.html", "next.html", "CNAME"].map(exists),
        [false, false, true, true]
    );

    sandbox.write("site/mod.zip", "not listed in the manifest");
    export_site(&sandbox, "retro", "site", &[]);
    assert!(!exists("mod.zip"));
}

#[test]
fn site_id_survives_edits_and_differs_between_mods() {
    let sandbox = create_sandbox_with_build();
    let export_id = |edits: &str, output_directory: &str| {
        export_site(
            sandbox.write_variant("default", edits),
            "variant.lua",
            output_directory,
            &[],
        )["id"]
            .clone()
    };
    assert_ne!(
        export_id("rules.name = 'One'", "one"),
        export_id("rules.name = 'Two'", "two")
    );
    let id = export_id("rules.author = 'A'", "first");
    assert_eq!(id, "variant-7e49953e5f9ac7bf");
    assert_eq!(
        export_id("rules.author = 'A' rules.previews = 2", "second"),
        id
    );
    assert_ne!(export_id("rules.author = 'B'", "third"), id);
    assert_eq!(export_id("rules.author = 'B'", "first"), id);
    assert_ne!(export_site(&sandbox, "retro", "first", &[])["id"], id);
}

#[test]
fn id_flag_sets_the_site_id() {
    let sandbox = create_sandbox_with_build();
    assert_eq!(
        export_site(&sandbox, "retro", "site", &["--id", "my.game"])["id"],
        "my.game"
    );
    assert_eq!(export_site(&sandbox, "retro", "site", &[])["id"], "my.game");
    let arguments = [
        "export", "retro", "--web", "build", "-o", "site", "--id", "a/b",
    ];
    sandbox
        .run(&arguments)
        .assert_exit(2, &["invalid site id \"a/b\""]);
}
