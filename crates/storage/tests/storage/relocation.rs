//! Tests that a mod keeps its progress and its unfinished game when it, or the data directory, is moved.

use std::fs;
use std::hash::Hasher;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use luamino_engine::Handling;
use luamino_replay::Session;
use luamino_script::{Data, Origin, ScriptId, Sources, StartOptions};
use luamino_storage::UserData;
use luamino_testkit::builtin_sources;
use tempfile::{TempDir, tempdir};

use crate::support::{get_frozen_path, list_directory, open_disk_user_data, play_moves};

const COUNTER: &str = "local rules = require('default')
rules.fall_delay, rules.save.locks = false, 0
rules:on('lock', function(game) game.save.locks = game.save.locks + 1 end)
return rules";
const UNRELATED: &str = "local rules = require('default')
rules.fall_delay, rules.previews, rules.save.locks = false, 3, 0
rules:on('settle', 'another way to count', function(g) g.save.locks = g.save.locks + 1 end)
return rules";
const INSTALLED: &str = "home/rules/mine/mine.lua";

struct ModFile(PathBuf);

impl Sources for ModFile {
    fn main_script_id(&self) -> ScriptId {
        ScriptId::new(Origin::User, "mine.lua")
    }

    fn read_script(&self, id: &ScriptId) -> io::Result<Option<Vec<u8>>> {
        match id.origin {
            Origin::User => Ok(fs::read(self.0.with_file_name(&id.path)).ok()),
            Origin::Builtin => builtin_sources("default").read_script(id),
        }
    }

    fn label(&self, _id: &ScriptId) -> String {
        self.0.display().to_string()
    }
}

/// A temporary directory of data directories and mods. Every operation opens a new `UserData`, as a new window does.
struct Fixture(TempDir);

impl Fixture {
    fn with_mods(mods: &[(&str, &str)]) -> Self {
        let fixture = Self(tempdir().unwrap());
        for (path, text) in mods {
            fixture.write_file(path, text);
        }
        fixture
    }

    fn join(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write_file(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.join(path).parent().unwrap()).unwrap();
        fs::write(self.join(path), bytes).unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.join(from), self.join(to)).unwrap();
    }

    fn open(&self, data_directory: &str, path: &str) -> (UserData, Arc<ModFile>) {
        (
            open_disk_user_data(self.join(data_directory)),
            Arc::new(ModFile(self.join(path))),
        )
    }

    /// Leaves an unfinished game of `piece_count` pieces.
    fn play_game(&self, data_directory: &str, path: &str, piece_count: u32) {
        let (user_data, sources) = self.open(data_directory, path);
        let start = StartOptions {
            save: user_data.load_progress(&*sources),
            ..StartOptions::default()
        };
        let mut session = Session::start(sources, &start).unwrap();
        user_data.record(&mut session);
        play_moves(&mut session, &format!("hard_drop*{piece_count} wait:1800"));
    }

    /// Like [`Self::play_game`], but writes to `data_directory` what release 0.1.0 did: files under the hash of
    /// the absolute path, and no location record.
    fn play_legacy_game(&self, data_directory: &str, path: &str, piece_count: u32) {
        self.play_game("scratch", path, piece_count);
        for directory in ["progress", "replays"] {
            for file in list_directory(&self.join("scratch").join(directory)) {
                let name = file.file_name().unwrap().display();
                self.write_file(
                    &format!("{data_directory}/{directory}/{name}"),
                    fs::read(&file).unwrap(),
                );
            }
        }
        fs::remove_dir_all(self.join("scratch")).unwrap();
    }

    fn resume_game(&self, data_directory: &str, path: &str, moves: &str) {
        let (user_data, sources) = self.open(data_directory, path);
        let replay = user_data.find_unfinished_game(&*sources).unwrap().path;
        let mut resumed = user_data
            .resume(&replay, sources, Handling::default())
            .unwrap();
        play_moves(&mut resumed.session, moves);
    }

    /// Returns the stored lock count, and the piece count of the unfinished game. Each is 0 if missing.
    fn read_state(&self, data_directory: &str, path: &str) -> (i64, u64) {
        let (user_data, sources) = self.open(data_directory, path);
        let lock_count = match user_data.load_progress(&*sources).get("locks") {
            Data::Integer(count) => *count,
            _ => 0,
        };
        let unfinished = user_data.find_unfinished_game(&*sources);
        (
            lock_count,
            unfinished.map_or(0, |game| game.last_block.placed),
        )
    }
}

#[test]
fn installed_mod_keeps_data_when_data_directory_moves() {
    let fixture =
        Fixture::with_mods(&[(INSTALLED, COUNTER), ("home/rules/other/mine.lua", COUNTER)]);
    fixture.play_game("home", INSTALLED, 2);
    fixture.play_game("home", "home/rules/other/mine.lua", 3);
    fixture.rename("home", "moved");
    assert_eq!(
        fixture.read_state("moved", "moved/rules/mine/mine.lua"),
        (2, 2)
    );
    assert_eq!(
        fixture.read_state("moved", "moved/rules/other/mine.lua"),
        (3, 3)
    );
}

#[test]
fn legacy_files_migrate_whether_data_directory_moves_before_or_after_upgrade() {
    for moves_first in [false, true] {
        let fixture = Fixture::with_mods(&[(INSTALLED, COUNTER)]);
        fixture.play_legacy_game("home", INSTALLED, 2);
        if !moves_first {
            assert_eq!(fixture.read_state("home", INSTALLED), (2, 2));
        }
        fixture.rename("home", "moved");
        fixture.resume_game("moved", "moved/rules/mine/mine.lua", "hard_drop");
        fixture.rename("moved", "home");
        assert_eq!(fixture.read_state("home", INSTALLED), (3, 3));

        let (user_data, sources) = fixture.open("home", INSTALLED);
        assert!(user_data.reset_progress(&*sources));
        drop(user_data);
        assert_eq!(fixture.read_state("home", INSTALLED), (0, 3));
    }
}

#[test]
fn external_mod_keeps_its_legacy_progress() {
    let fixture = Fixture::with_mods(&[
        (INSTALLED, COUNTER),
        ("a/mine.lua", COUNTER),
        ("b/mine.lua", COUNTER),
    ]);
    fixture.play_legacy_game("home", "a/mine.lua", 2);
    assert_eq!(fixture.read_state("home", "b/mine.lua"), (0, 0));
    fixture.play_game("home", INSTALLED, 3);
    assert_eq!(fixture.read_state("home", "a/mine.lua"), (2, 2));
}

#[test]
fn ambiguous_legacy_progress_is_reported_and_not_migrated() {
    let fixture = Fixture::with_mods(&[(INSTALLED, COUNTER), ("a/mine.lua", COUNTER)]);
    fixture.play_legacy_game("home", INSTALLED, 2);
    fixture.play_legacy_game("home", "a/mine.lua", 3);
    fixture.rename("home", "moved");
    let (user_data, sources) = fixture.open("moved", "moved/rules/mine/mine.lua");
    assert_eq!(user_data.load_progress(&*sources), Data::Nil);
    assert!(
        user_data
            .take_write_error()
            .unwrap()
            .contains("2 progress files")
    );
}

#[test]
fn data_follows_a_mod_that_is_moved_edited_and_moved_back() {
    let fixture = Fixture::with_mods(&[("a/mine.lua", COUNTER)]);
    fixture.play_game("home", "a/mine.lua", 2);
    fixture.rename("a", "b");
    fixture.write_file("b/mine.lua", format!("-- An edit.\n{COUNTER}"));
    fixture.resume_game("home", "b/mine.lua", "hard_drop");
    fixture.rename("b", "home/rules");
    fixture.resume_game("home", "home/rules/mine.lua", "hard_drop");
    fixture.rename("home/rules", "a");
    assert_eq!(fixture.read_state("home", "a/mine.lua"), (4, 4));
    assert_eq!(list_directory(&fixture.join("home/progress")).len(), 1);
}

#[test]
fn neither_a_copy_nor_an_unrelated_mod_of_the_same_name_takes_a_mods_data() {
    let fixture = Fixture::with_mods(&[
        ("a/mine.lua", COUNTER),
        ("copy/mine.lua", COUNTER),
        (INSTALLED, UNRELATED),
    ]);
    fixture.play_game("home", "a/mine.lua", 2);
    assert_eq!(fixture.read_state("home", "copy/mine.lua"), (0, 0));
    fixture.rename("a", "b");
    assert_eq!(fixture.read_state("home", INSTALLED), (0, 0));
    assert_eq!(fixture.read_state("home", "b/mine.lua"), (2, 2));
}

#[test]
fn a_mod_that_was_unavailable_gets_its_progress_back() {
    let fixture = Fixture::with_mods(&[("drive/mine.lua", COUNTER), ("copy/mine.lua", COUNTER)]);
    fixture.play_game("home", "drive/mine.lua", 2);
    fixture.rename("drive", "unmounted");
    assert_eq!(fixture.read_state("home", "copy/mine.lua").0, 2);
    fixture.rename("unmounted", "drive");
    assert_eq!(fixture.read_state("home", "drive/mine.lua"), (2, 2));
    assert_eq!(fixture.read_state("home", "copy/mine.lua").0, 2);
}

#[test]
fn legacy_progress_is_read_where_it_cannot_be_migrated() {
    let fixture = Fixture::with_mods(&[(INSTALLED, COUNTER), ("home/locks", "not a directory")]);
    fixture.play_legacy_game("home", INSTALLED, 2);
    assert_eq!(fixture.read_state("home", INSTALLED), (2, 2));
}

#[test]
fn the_legacy_fixture_names_progress_by_the_absolute_path() {
    let fixture = Fixture::with_mods(&[(INSTALLED, COUNTER)]);
    fixture.play_legacy_game("home", INSTALLED, 2);
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(
        fixture
            .join(INSTALLED)
            .canonicalize()
            .unwrap()
            .as_os_str()
            .as_encoded_bytes(),
    );
    assert!(
        fixture
            .join(&format!(
                "home/progress/mine-{:016x}.progress",
                hasher.finish()
            ))
            .exists()
    );
}

#[test]
fn frozen_location_record_resolves_moved_mod() {
    let fixture = Fixture::with_mods(&[("a/mine.lua", COUNTER)]);
    copy_directory(&get_frozen_path("home-3"), &fixture.join("home"));
    assert_eq!(fixture.read_state("home", "a/mine.lua"), (2, 2));
}

fn copy_directory(from: &Path, to: &Path) {
    for directory in ["locations", "progress", "replays"] {
        fs::create_dir_all(to.join(directory)).unwrap();
        for file in list_directory(&from.join(directory)) {
            fs::copy(&file, to.join(directory).join(file.file_name().unwrap())).unwrap();
        }
    }
}
