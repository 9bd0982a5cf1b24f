//! Writes changed settings into the TOML text of the settings file, and preserves its comments and formatting.

use std::collections::{BTreeMap, BTreeSet};

use luamino_render::Language;
use toml_edit::{DocumentMut, Item, Table, TableLike, TomlError, Value};

use super::binding_scope::PLAYER_TABLE_NAMES;
use super::input::BoundInput;
use super::model::{
    ADD_KEY, AUTO_KEYWORD, BindingOverride, PlayerSettings, REMOVE_KEY, UNSET_KEYWORD,
};

/// The path of a key's table, which is empty for the root table, and the key's name.
type KeyPath<'a> = (Vec<&'a str>, &'a str);

fn serialize_optional(value: Option<impl Into<Value>>) -> Value {
    value.map_or(UNSET_KEYWORD.into(), Into::into)
}

fn serialize_duration(duration: Option<f64>) -> Value {
    match duration {
        Some(duration) if duration.fract() == 0.0 => Value::from(duration as i64),
        _ => serialize_optional(duration),
    }
}

fn serialize_override(entry: &BindingOverride) -> Value {
    let to_array = |bound_inputs: &[BoundInput]| {
        Value::from_iter(bound_inputs.iter().map(BoundInput::to_string))
    };
    if entry.is_replacement {
        return to_array(&entry.added);
    }
    [(ADD_KEY, &entry.added), (REMOVE_KEY, &entry.removed)]
        .into_iter()
        .filter(|(_, bound_inputs)| !bound_inputs.is_empty())
        .map(|(key, bound_inputs)| (key, to_array(bound_inputs)))
        .collect()
}

/// Returns every setting except the ruleset options as a TOML value, by key path.
fn serialize_settings(settings: &PlayerSettings) -> BTreeMap<KeyPath<'_>, Value> {
    let serialize_size = |(width, height)| Value::from_iter([width, height].map(i64::from));
    let root_entries = [
        (
            "language",
            settings
                .language
                .map_or(AUTO_KEYWORD, Language::code)
                .into(),
        ),
        ("volume", i64::from(settings.volume).into()),
        ("music_volume", i64::from(settings.music_volume).into()),
        ("full_screen", settings.full_screen.into()),
        ("ghost", settings.ghost.into()),
        ("patterns", settings.patterns.into()),
        ("flashes_and_shakes", settings.flashes_and_shakes.into()),
        ("name", settings.name.as_deref().unwrap_or_default().into()),
        ("skin", settings.skin.name().into()),
        ("effects", i64::from(settings.effects).into()),
        ("keys_panel", settings.keys_panel.into()),
        ("countdown", serialize_duration(settings.countdown)),
        (
            "window_size",
            serialize_optional(settings.window_size.map(serialize_size)),
        ),
    ];
    let mut values = BTreeMap::from(root_entries.map(|(name, value)| ((vec![], name), value)));
    let table_paths = [vec!["handling"], vec![PLAYER_TABLE_NAMES[1], "handling"]];
    for (table_path, overrides) in table_paths.iter().zip(&settings.handling_overrides) {
        let handling = [
            ("das_ms", serialize_duration(overrides.das_ms)),
            ("arr_ms", serialize_duration(overrides.arr_ms)),
            ("soft_drop_ms", serialize_duration(overrides.soft_drop_ms)),
            (
                "repeat_pause_ms",
                serialize_duration(overrides.repeat_pause_ms),
            ),
            (
                "soft_drop_carries",
                serialize_optional(overrides.soft_drop_carries),
            ),
            (
                "hard_drop_guard_ms",
                serialize_duration(Some(overrides.hard_drop_guard_ms)),
            ),
        ];
        values.extend(handling.map(|(name, value)| ((table_path.clone(), name), value)));
    }
    for ((table, name), entry) in &settings.binding_overrides {
        values.insert((table.get_toml_path(), name), serialize_override(entry));
    }
    values
}

/// Returns `text`, which must be a valid settings file, updated with each value in which `new` differs from `old`.
pub(super) fn apply_changes(
    text: &str,
    old: &PlayerSettings,
    new: &PlayerSettings,
) -> Result<String, TomlError> {
    let mut document: DocumentMut = text.parse()?;
    apply_option_changes(&mut document, old, new);
    let old = serialize_settings(old);
    let mut new = serialize_settings(new);
    // A removed binding is written as "default", because deleting its line would also delete its comments.
    for key_path in old.keys() {
        new.entry(key_path.clone()).or_insert(UNSET_KEYWORD.into());
    }
    for (key_path, value) in new {
        if old
            .get(&key_path)
            .is_none_or(|old| old.to_string() != value.to_string())
        {
            let (table_path, name) = key_path;
            set_value(get_or_create_table(&mut document, &table_path), name, value);
        }
    }
    let mut edited_text = document.to_string();
    // toml_edit preserves neither CRLF line endings nor a byte order mark.
    if text.contains("\r\n") {
        edited_text = edited_text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if text.starts_with('\u{feff}') && !edited_text.starts_with('\u{feff}') {
        edited_text.insert(0, '\u{feff}');
    }
    Ok(edited_text)
}

fn apply_option_changes(document: &mut DocumentMut, old: &PlayerSettings, new: &PlayerSettings) {
    for key in BTreeSet::from_iter(old.options.keys().chain(new.options.keys())) {
        let old = old.get_saved_options(Some(key));
        let new = new.get_saved_options(Some(key));
        let names = BTreeSet::from_iter(old.keys().chain(new.keys()));
        for name in names
            .into_iter()
            .filter(|name| old.get(*name) != new.get(*name))
        {
            let options = get_or_create_table(document, &["options", key]);
            match new.get(name) {
                Some(raw_value) => set_value(options, name, serialize_option_value(raw_value)),
                // The key is removed, because any keyword for the default could also be one of the option's choices.
                None => remove_key(options, name),
            }
        }
    }
}

/// Returns the table at `table_path`, and creates it and its parents if they are missing.
fn get_or_create_table<'a>(document: &'a mut DocumentMut, table_path: &[&str]) -> &'a mut Item {
    let mut item = document.as_item_mut();
    for (depth, name) in (1..).zip(table_path) {
        let mut table = Table::new();
        table.set_implicit(depth < table_path.len());
        item = get_or_insert_item(item, name, table.into());
    }
    item
}

fn serialize_option_value(raw_value: &str) -> Value {
    match (raw_value.parse::<bool>(), raw_value.parse::<i64>()) {
        (Ok(flag), _) => flag.into(),
        (_, Ok(number)) if number.to_string() == raw_value => number.into(),
        _ => raw_value.into(),
    }
}

/// Sets the key `name` of `parent` to `value`, and keeps the comments around the old value.
fn set_value(parent: &mut Item, name: &str, mut value: Value) {
    let item = get_or_insert_item(parent, name, value.clone().into());
    if let Some(old_value) = item.as_value() {
        *value.decor_mut() = old_value.decor().clone();
    }
    *item = value.into();
}

fn remove_key(parent: &mut Item, name: &str) {
    let table = parent
        .as_table_like_mut()
        .expect("the parser has verified that this item is a table");
    table.remove(&find_original_key(table, name));
}

fn get_or_insert_item<'a>(parent: &'a mut Item, name: &str, default_item: Item) -> &'a mut Item {
    let table = parent
        .as_table_like_mut()
        .expect("the parser has verified that this item is a table");
    table
        .entry(&find_original_key(table, name))
        .or_insert(default_item)
}

/// Returns the key of `table` that matches the lower-case `name`, in its original case, or `name` if there is none.
fn find_original_key(table: &dyn TableLike, name: &str) -> String {
    let mut keys = table.iter().map(|(key, _)| key);
    keys.find(|key| key.to_lowercase() == name)
        .unwrap_or(name)
        .into()
}
