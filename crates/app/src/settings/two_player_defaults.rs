//! The default keys of two players who share one keyboard.

use luamino_engine::{BuiltinAction, Key, Rules};

pub(crate) const MAX_LOCAL_PLAYERS: usize = 2;

/// For each player, the keys of the built-in actions in enum order, and the keys for a ruleset's custom actions.
const DEFAULT_KEYS: [(&str, &str); MAX_LOCAL_PLAYERS] = [
    ("a d s w v c b lshift", "e r f g t x z"),
    ("left right down up . , / rshift", "l k j o i p m"),
];

/// Returns the default keys of `player_index` for each action in `rules`, by action index.
pub(super) fn get_default_keys(player_index: usize, rules: &Rules) -> Vec<Vec<Key>> {
    let parse_keys = |names: &'static str| names.split(' ').filter_map(Key::from_name);
    let (builtin_keys, custom_keys) = DEFAULT_KEYS[player_index];
    let mut custom_keys = parse_keys(custom_keys);
    let get_builtin_key = |action: BuiltinAction| parse_keys(builtin_keys).nth(action as usize);
    let rotations = [BuiltinAction::RotateCw, BuiltinAction::RotateCcw];
    let has_one_rotation_direction = rotations
        .iter()
        .any(|rotation| rules.find_builtin_action(*rotation).is_none());
    let get_action_keys = |action: Option<BuiltinAction>| match action {
        Some(rotation) if rotations.contains(&rotation) && has_one_rotation_direction => {
            rotations.into_iter().filter_map(get_builtin_key).collect()
        }
        Some(action) => Vec::from_iter(get_builtin_key(action)),
        None => Vec::from_iter(custom_keys.next()),
    };
    rules
        .actions
        .iter()
        .map(|action| action.builtin)
        .map(get_action_keys)
        .collect()
}
