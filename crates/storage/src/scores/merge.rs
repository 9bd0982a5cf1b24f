//! Parsing and merging copies of `scores.json` that are held in memory.

use std::io;

use super::file::{get_scores_path, load_scores_file, write_scores_file};
use super::leaderboards::Leaderboards;
use crate::memory::MemoryStorage;

/// Parses the contents of a `scores.json` of any supported format version.
pub fn parse_scores(bytes: &[u8]) -> io::Result<Leaderboards> {
    let storage = MemoryStorage::default();
    storage.put_file(get_scores_path(&storage), bytes);
    Ok(load_scores_file(&storage)?.scores)
}

/// Returns a `scores.json` with every score of both files. A replay that is in both has one score.
pub fn merge_scores(first_file: &[u8], second_file: &[u8]) -> io::Result<Vec<u8>> {
    let mut merged = parse_scores(first_file)?;
    for mut table in parse_scores(second_file)?.entries {
        let mut targets = merged.entries.iter_mut();
        match targets.find(|target| target.key == table.key) {
            Some(target) => {
                let scores = &mut table.scores;
                scores.retain(|new| {
                    target
                        .scores
                        .iter()
                        .all(|old| old.replay_file_name != new.replay_file_name)
                });
                target.merge(table.scores);
            }
            None => merged.entries.push(table),
        }
    }
    let storage = MemoryStorage::default();
    write_scores_file(&storage, &merged)?;
    Ok(storage
        .get_file(get_scores_path(&storage))
        .unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Each table is its key and its scores. A score's replay is named after its value.
    fn build_file(tables: &[(&str, &[i64])]) -> Vec<u8> {
        let build_score = |value: &i64| {
            json!({ "value": value, "score": value, "lines": 0, "placed": 1, "tick": 1,
                "won": true, "finished": 1, "replay": format!("{value}.replay") })
        };
        let tables = Vec::from_iter(tables.iter().map(|(key, values)| {
            json!({ "ruleset": key, "name": key, "scripts": key, "by": "score", "label": "Score",
                "lowest_first": false, "is_time": false,
                "scores": Vec::from_iter(values.iter().map(build_score)) })
        }));
        serde_json::to_vec(&json!({ "version": 2, "tables": tables })).unwrap()
    }

    #[test]
    fn merging_keeps_each_score_once_in_rank_order() {
        let first = build_file(&[("a", &[9, 5]), ("b", &[1])]);
        let second = build_file(&[("c", &[2]), ("a", &[7, 5])]);
        let expected = build_file(&[("a", &[9, 7, 5]), ("b", &[1]), ("c", &[2])]);
        assert_eq!(
            parse_scores(&merge_scores(&first, &second).unwrap()).unwrap(),
            parse_scores(&expected).unwrap()
        );
    }

    #[test]
    fn merging_fails_if_either_file_is_invalid() {
        let valid = build_file(&[]);
        assert!(merge_scores(&valid, b"hello").is_err());
        assert!(merge_scores(br#"{"version":99}"#, &valid).is_err());
    }
}
