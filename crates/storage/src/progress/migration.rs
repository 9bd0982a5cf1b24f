//! Migrates the progress and unfinished games of a mod that was moved from another path.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::path::PathBuf;

use luamino_replay::{FileError, LogEvent, MAX_FILE_BYTES, Replay, RulesetId};
use luamino_script::{Origin, Sources};

use super::location::{LocationRecord, ModLocation};
use crate::paths::{
    get_location_record_path, get_progress_path, get_replay_directory, is_replay, list_path_hashes,
    may_belong_to_ruleset,
};
use crate::storage::Storage;

/// A mod's location and ID, after any migration.
pub(crate) struct ResolvedMod {
    pub location: ModLocation,
    /// The ID under which the mod's data is stored. It has a former hash if migration failed, as in a read-only directory.
    pub ruleset_id: RulesetId,
    /// Replays with one of these hashes belong to the mod too.
    pub former_hashes: Vec<u64>,
}

/// A path hash under which the mod may have been played.
struct Predecessor {
    path_hash: u64,
    former_hashes: Vec<u64>,
    /// If false, another mod may still own the files, so they are copied instead of renamed.
    is_orphaned: bool,
}

impl ResolvedMod {
    /// Migrates the mod's files if they are under another hash. Appends warnings for the player to `messages`.
    pub(crate) fn resolve(
        storage: &dyn Storage,
        location: ModLocation,
        sources: &dyn Sources,
        messages: &mut Vec<String>,
    ) -> Self {
        let ruleset_id = location.to_ruleset_id(location.path_hash);
        let record = LocationRecord::read(storage, &ruleset_id);
        let is_recorded = record.is_some();
        let mut resolved = Self {
            former_hashes: record
                .map(|record| record.former_hashes)
                .unwrap_or_default(),
            location,
            ruleset_id,
        };
        let legacy_hash = resolved.location.legacy_hash;
        let predecessor = if resolved.has_progress_history(storage, resolved.location.path_hash) {
            None
        } else if resolved.has_progress_history(storage, legacy_hash) {
            Some(Predecessor {
                path_hash: legacy_hash,
                former_hashes: Vec::new(),
                is_orphaned: true,
            })
        } else if is_recorded {
            None
        } else {
            resolved.find_predecessor(storage, sources, messages)
        };

        let mut former_hashes = BTreeSet::from_iter(std::mem::take(&mut resolved.former_hashes));
        former_hashes.insert(legacy_hash);
        if let Some(predecessor) = &predecessor {
            former_hashes.insert(predecessor.path_hash);
            former_hashes.extend(&predecessor.former_hashes);
        }
        former_hashes.remove(&resolved.location.path_hash);
        resolved.former_hashes = former_hashes.into_iter().collect();
        if let Some(predecessor) = predecessor
            && resolved.migrate_files(storage, &predecessor).is_err()
            && !storage.exists(&get_progress_path(storage, &resolved.ruleset_id))
        {
            resolved.ruleset_id.path_hash = predecessor.path_hash;
        }
        // A former path that has a record belongs to the mod that has been played there since.
        let location = &resolved.location;
        resolved
            .former_hashes
            .retain(|hash| LocationRecord::read(storage, &location.to_ruleset_id(*hash)).is_none());
        resolved
    }

    /// Writes the mod's location record, unless it has one or its migration is still to be done.
    pub(crate) fn record_location(&self, storage: &dyn Storage) -> io::Result<()> {
        if self.ruleset_id.path_hash != self.location.path_hash {
            return Ok(());
        }
        LocationRecord::create(storage, &self.location, &self.former_hashes)
    }

    /// Returns the path of the progress file of `path_hash`, and that of the backup that a reset leaves.
    fn get_progress_paths(&self, storage: &dyn Storage, path_hash: u64) -> [PathBuf; 2] {
        let path = get_progress_path(storage, &self.location.to_ruleset_id(path_hash));
        let backup = path.with_extension("old");
        [path, backup]
    }

    fn has_progress_history(&self, storage: &dyn Storage, path_hash: u64) -> bool {
        self.get_progress_paths(storage, path_hash)
            .iter()
            .any(|path| storage.exists(path))
    }

    fn migrate_files(&self, storage: &dyn Storage, predecessor: &Predecessor) -> io::Result<()> {
        let _lock = storage.lock_scores_and_progress()?;
        let sources = self.get_progress_paths(storage, predecessor.path_hash);
        let targets = self.get_progress_paths(storage, self.location.path_hash);
        for (source, target) in sources.iter().zip(&targets) {
            // Another window may have migrated it, and played on, before the lock was acquired.
            if !storage.exists(source) || storage.exists(target) {
                continue;
            }
            if predecessor.is_orphaned {
                storage.rename(source, target)?;
            } else {
                storage.replace(target, &storage.read(source, MAX_FILE_BYTES)?)?;
            }
        }
        self.record_location(storage)?;
        let old_record =
            get_location_record_path(storage, &self.location.to_ruleset_id(predecessor.path_hash));
        if predecessor.is_orphaned && storage.exists(&old_record) {
            storage.remove(&old_record)?;
        }
        Ok(())
    }

    /// Finds the one hash of this mod's name that no other mod is known to own, and whose last
    /// game had similar scripts. Hashes that have progress take priority.
    fn find_predecessor(
        &self,
        storage: &dyn Storage,
        sources: &dyn Sources,
        messages: &mut Vec<String>,
    ) -> Option<Predecessor> {
        let location = &self.location;
        let target_progress_path = get_progress_path(storage, &self.ruleset_id);
        let mut owned_hashes = HashSet::from([
            0,
            RulesetId::DETACHED_HASH,
            location.path_hash,
            location.legacy_hash,
        ]);
        let mut candidates = Vec::new();
        for path_hash in list_path_hashes(
            storage,
            &get_location_record_path(storage, &self.ruleset_id),
        ) {
            owned_hashes.insert(path_hash);
            let Some(record) = LocationRecord::read(storage, &location.to_ruleset_id(path_hash))
            else {
                continue;
            };
            owned_hashes.extend(&record.former_hashes);
            let is_orphaned = record.is_stale(storage);
            // The second case is a mod that was mistaken for moved while it was unavailable, as on an unmounted drive.
            if is_orphaned || record.former_hashes.contains(&location.path_hash) {
                candidates.push(Predecessor {
                    path_hash,
                    former_hashes: record.former_hashes,
                    is_orphaned,
                });
            }
        }
        if candidates.is_empty() && !location.is_in_data_directory {
            return None;
        }
        let last_replays = self.find_last_replays(storage);
        let progress_hashes = list_path_hashes(storage, &target_progress_path);
        // Releases before 0.2.0 recorded no path, so their hashes may predate a move of the data directory.
        if location.is_in_data_directory {
            let hashes = last_replays.keys().chain(&progress_hashes);
            candidates.extend(
                hashes
                    .filter(|hash| owned_hashes.insert(**hash))
                    .map(|hash| Predecessor {
                        path_hash: *hash,
                        former_hashes: Vec::new(),
                        is_orphaned: false,
                    }),
            );
        }
        candidates.retain(|candidate| {
            let replay = last_replays.get(&candidate.path_hash);
            let bytes = replay.and_then(|path| storage.read(path, MAX_FILE_BYTES).ok());
            let replay = bytes.and_then(|bytes| Replay::parse(&bytes).ok());
            replay.is_none_or(|replay| has_similar_scripts(&replay, sources))
        });
        let has_progress = |candidate: &Predecessor| progress_hashes.contains(&candidate.path_hash);
        if candidates.iter().any(has_progress) {
            candidates.retain(has_progress);
            if candidates.len() > 1 {
                let message = format!(
                    "{} progress files may belong to this mod; rename the right one to this name",
                    candidates.len()
                );
                messages.push(FileError::new(&target_progress_path, message).to_string());
            }
        }
        candidates.pop().filter(|_| candidates.is_empty())
    }

    /// Returns the most recently written replay of each path hash with this mod's main script.
    fn find_last_replays(&self, storage: &dyn Storage) -> BTreeMap<u64, PathBuf> {
        let ruleset = self.location.main.module_name();
        let mut last_replays = BTreeMap::new();
        for path in storage.list_files(&get_replay_directory(storage)) {
            if is_replay(&path)
                && may_belong_to_ruleset(&path, &ruleset)
                && let Ok(bytes) = storage.read(&path, MAX_FILE_BYTES)
                && let Ok((header, ..)) = Replay::parse_metadata(&bytes)
                && header.ruleset_id.main == self.location.main
            {
                last_replays
                    .entry(header.ruleset_id.path_hash)
                    .or_insert(path);
            }
        }
        last_replays
    }
}

/// Returns whether the mod's own scripts at the end of `replay` and in `sources` have at least half
/// of their text in common lines, which is Git's threshold for a renamed file.
fn has_similar_scripts(replay: &Replay, sources: &dyn Sources) -> bool {
    let last_edit = replay
        .input_log
        .events
        .iter()
        .rev()
        .find_map(|timed_event| match &timed_event.event {
            LogEvent::Edit(scripts) => Some(scripts),
            _ => None,
        });
    let scripts = &last_edit.unwrap_or(&replay.input_log.scripts).scripts;
    let (mut common_bytes, mut total_bytes) = (0, 0);
    for (id, recorded) in scripts.iter().filter(|(id, _)| id.origin == Origin::User) {
        let current = sources.read_script(id).ok().flatten().unwrap_or_default();
        let current = String::from_utf8_lossy(&current);
        let [recorded, current] = [recorded.as_str(), &current]
            .map(|text| HashSet::<&str>::from_iter(text.lines().map(str::trim)));
        let count_bytes =
            |lines: &HashSet<&str>| lines.iter().map(|line| line.len()).sum::<usize>();
        common_bytes += count_bytes(&(&recorded & &current));
        total_bytes += count_bytes(&recorded).max(count_bytes(&current));
    }
    2 * common_bytes >= total_bytes
}
