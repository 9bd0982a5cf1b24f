//! Computes a game's changes to `game.save`, and applies them to stored progress by a three-way merge.

use std::collections::BTreeSet;

use luamino_script::Data;

/// Holds the last observed `game.save`, in order to detect changes.
#[derive(Clone)]
pub(crate) struct SaveTracker {
    last_save: Data,
}

impl SaveTracker {
    pub(crate) fn new(last_save: Data) -> Self {
        Self { last_save }
    }

    /// Returns the changes in `save` since the last call. `initial_save` is `rules.save`; a key that an edit adds
    /// to it does not count as a change.
    pub(crate) fn take_diff(&mut self, save: &Data, initial_save: &Data) -> Option<SaveDiff> {
        if save.entries() == self.last_save.entries() {
            return None;
        }
        let last_save = std::mem::replace(&mut self.last_save, save.clone());
        let diff = SaveDiff {
            before: initial_save.with_entries(last_save.entries().iter()),
            after: initial_save.with_entries(save.entries().iter()),
            initial_save: initial_save.clone(),
        };
        (diff.before != diff.after).then_some(diff)
    }
}

pub(crate) struct SaveDiff {
    before: Data,
    after: Data,
    initial_save: Data,
}

impl SaveDiff {
    /// Merges `next` into this diff if `next` starts where this one ends. Otherwise returns `next`.
    pub(super) fn try_merge(&mut self, next: Self) -> Option<Self> {
        if next.before != self.after || next.initial_save != self.initial_save {
            return Some(next);
        }
        self.after = next.after;
        None
    }

    /// Returns whether this would overwrite a value of `stored` that the game has not seen.
    pub(super) fn conflicts_with(&self, stored: &Data) -> bool {
        has_conflict(stored, &self.before, &self.after)
    }

    pub(super) fn apply_to(&self, stored: &Data) -> Data {
        merge_keys(stored, &self.before, &self.after, |key| {
            match stored.get_by_key(key) {
                Data::Nil => self.initial_save.get_by_key(key),
                value => value,
            }
        })
    }
}

/// Returns `stored`, with each key that differs between `before` and `after` merged into `get_current_value(key)`.
fn merge_keys<'a>(
    stored: &Data,
    before: &Data,
    after: &Data,
    get_current_value: impl Fn(&Data) -> &'a Data,
) -> Data {
    let entries = before.entries().iter().chain(after.entries());
    let keys = BTreeSet::from_iter(entries.map(|(key, _)| key));
    let changed = keys
        .into_iter()
        .filter(|key| before.get_by_key(key) != after.get_by_key(key))
        .map(|key| {
            let value = merge_value(
                get_current_value(key),
                before.get_by_key(key),
                after.get_by_key(key),
            );
            (key.clone(), value)
        });
    let merged = Data::from_entries(stored.entries().iter().cloned().chain(changed));
    let non_nil_entries = merged
        .entries()
        .iter()
        .filter(|(_, value)| *value != Data::Nil);
    Data::from_entries(non_nil_entries.cloned())
}

fn has_conflict(stored: &Data, before: &Data, after: &Data) -> bool {
    match (stored, before, after) {
        (Data::Table(entries), Data::Table(_) | Data::Nil, Data::Table(_)) => entries
            .iter()
            .any(|(key, value)| has_conflict(value, before.get_by_key(key), after.get_by_key(key))),
        _ => before != after && stored != before && *stored != Data::Nil,
    }
}

fn merge_value(stored: &Data, before: &Data, after: &Data) -> Data {
    match (stored, before, after) {
        (Data::Table(_), Data::Table(_) | Data::Nil, Data::Table(_)) => {
            merge_keys(stored, before, after, |key| stored.get_by_key(key))
        }
        _ => after.clone(),
    }
}
