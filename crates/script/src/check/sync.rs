//! Tests that a restored game plays as the original does, which undo, resume and the bot rely on.
//!
//! The original is never restored. A fork is restored to each of its snapshots and repeats the same steps; the
//! resulting snapshots must be equal.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use luamino_engine::Stat;

use super::steps::CheckStep;
use crate::data::format_path;
use crate::parse::has_word;
use crate::vm::SourceLocation;
use crate::{Data, Game, ScriptError, Snapshot};

pub(super) struct SyncTest {
    fork: Game,
    last_snapshot: Option<Snapshot>,
    /// The steps applied since `last_snapshot`.
    steps: Vec<CheckStep>,
    /// The first desync found.
    pub error: Option<ScriptError>,
}

/// A value that differs: its full name, the identifier that scripts use for it, and its text in the two games.
struct Difference {
    name: String,
    identifier: String,
    values: [String; 2],
}

impl SyncTest {
    pub(super) fn new(game: &Game) -> Result<Self, ScriptError> {
        Ok(Self {
            fork: game.fork()?,
            last_snapshot: None,
            steps: Vec::new(),
            error: None,
        })
    }

    pub(super) fn record_step(&mut self, step: CheckStep) {
        self.steps.push(step);
    }

    /// Discards the last snapshot. Call this when a new game begins.
    pub(super) fn reset(&mut self) {
        self.last_snapshot = None;
    }

    pub(super) fn compare_with_fork(&mut self, game: &Game, current: Snapshot) {
        if let Some(last_snapshot) = self.last_snapshot.take().filter(|_| self.error.is_none()) {
            self.error = match self.replay_steps(&last_snapshot) {
                Ok(replayed) if replayed == current => None,
                Ok(replayed) => Some(self.report_desync(
                    &last_snapshot,
                    &find_difference([game, &self.fork], [&current, &replayed]),
                )),
                Err(error) => {
                    Some(error.with_note("only after an undo or a resume, which copies game.state"))
                }
            };
        }
        self.last_snapshot = Some(current);
        self.steps.clear();
    }

    fn replay_steps(&mut self, snapshot: &Snapshot) -> Result<Snapshot, ScriptError> {
        self.fork.restore(snapshot)?;
        self.steps
            .iter()
            .try_for_each(|step| step.apply_to(&mut self.fork))?;
        self.fork.create_snapshot()
    }

    /// Returns an error at a line that ran since `snapshot`, preferring the user's lines and those that name the value.
    fn report_desync(
        &mut self,
        snapshot: &Snapshot,
        Difference {
            name,
            identifier,
            values,
        }: &Difference,
    ) -> ScriptError {
        let executed_lines = Rc::new(RefCell::new(BTreeSet::new()));
        let shared_lines = executed_lines.clone();
        let runtime = self.fork.ruleset.vm.runtime.clone();
        let observer =
            move |location: Option<SourceLocation>| shared_lines.borrow_mut().extend(location);
        // The fork has just played these steps without an error, and is not used again.
        let _ = runtime.set_line_observer(self.fork.lua(), Some(Box::new(observer)));
        let _ = self.replay_steps(snapshot);
        let modules = runtime.modules.borrow();
        let rank_location = |location: &SourceLocation| {
            let line = modules.source_line(*location).unwrap_or_default();
            let compares = line.contains("==") || line.contains("~=");
            (
                modules.is_user_location(*location),
                has_word(line, identifier),
                compares,
            )
        };
        let location = executed_lines.take().into_iter().max_by_key(rank_location);
        let [original, restored] = values;
        let message = format!(
            "the game plays differently after an undo: {name} is {restored}, where it was {original}"
        );
        let error = modules.create_error_at(
            location.unwrap_or_else(|| modules.find_last_code_line(0)),
            &message,
        );
        error.with_note("an undo copies the tables of game.state, and a copy is not == to its original; keep a name or a number there")
    }
}

fn find_difference(games: [&Game; 2], snapshots: [&Snapshot; 2]) -> Difference {
    let compare_values = |identifier: &str, values: [String; 2]| {
        (values[0] != values[1]).then(|| Difference {
            name: format!("game.{identifier}"),
            identifier: identifier.into(),
            values,
        })
    };
    let engines = snapshots.map(Snapshot::engine);
    let fields =
        engines.map(|engine| format!("\"{}\"", engine.field().to_picture_rows().join("/")));
    let compare_stat = |(name, stat): (&str, Stat)| {
        compare_values(name, games.map(|game| game.get_stat(&stat).to_string()))
    };
    find_data_difference(
        "game.state",
        snapshots.map(Snapshot::state),
        &mut Vec::new(),
    )
    .or_else(|| find_data_difference("game.save", snapshots.map(Snapshot::save), &mut Vec::new()))
    .or_else(|| Stat::NAMED.into_iter().find_map(compare_stat))
    .or_else(|| compare_values("field", fields))
    .unwrap_or_else(|| Difference {
        name: "the piece, the queue or a setting".into(),
        identifier: "game".into(),
        values: ["one way".into(), "another way".into()],
    })
}

fn find_data_difference(
    root: &str,
    values: [&Data; 2],
    path: &mut Vec<Data>,
) -> Option<Difference> {
    if values[0] == values[1] {
        return None;
    }
    let mut keys = values
        .into_iter()
        .flat_map(Data::entries)
        .map(|(key, _)| key);
    let differing = keys.find(|key| values[0].get_by_key(key) != values[1].get_by_key(key));
    match differing.filter(|_| values.iter().all(|value| matches!(value, Data::Table(_)))) {
        Some(key) => {
            path.push(key.clone());
            find_data_difference(root, values.map(|value| value.get_by_key(key)), path)
        }
        None => Some(Difference {
            name: format_path(root, path),
            identifier: path.first().map_or_else(String::new, Data::to_string),
            values: values.map(Data::to_string),
        }),
    }
}
