//! Parses the text of `settings.toml` into [`PlayerSettings`]. Keys and keywords are case-insensitive.

use std::collections::BTreeMap;
use std::ops::Range;

use luamino_engine::{find_closest_name, format_unknown_name};
use luamino_render::{Language, Skin};
use toml_edit::{Document, Item, TableLike, Value};

use super::binding_scope::{BindingScope, BindingTable, PLAYER_TABLE_NAMES};
use super::handling::{HandlingOverrides, MAX_HANDLING_MS};
use super::input::Device;
use super::model::{
    ADD_KEY, AUTO_KEYWORD, BindingOverride, FORMAT_VERSION, MAX_COUNTDOWN_SECONDS, MAX_PERCENT,
    MAX_WINDOW_SIDE, PlayerSettings, REMOVE_KEY, UNSET_KEYWORD,
};
use super::shortcut::Shortcut;

/// An error or warning in the settings text, with the byte range that it refers to.
pub(super) struct ParseError {
    pub(super) span: Option<Range<usize>>,
    pub(super) message: String,
}

/// The entries of a TOML table that have not been consumed yet, by lower-case key.
struct UnreadEntries<'a> {
    unread: BTreeMap<String, (Option<Range<usize>>, &'a Item)>,
    /// The keys that have been looked up, which are the candidates for spelling suggestions.
    known_keys: Vec<&'static str>,
}

impl<'a> UnreadEntries<'a> {
    fn from_table(table: Option<&'a dyn TableLike>) -> Result<Self, ParseError> {
        let mut unread = BTreeMap::new();
        for (name, item) in table.into_iter().flat_map(TableLike::iter) {
            let span = table.and_then(|table| table.key(name)?.span());
            if unread
                .insert(name.to_lowercase(), (span.clone(), item))
                .is_some()
            {
                let message = format!("{name} is set twice, in different letter case");
                return Err(ParseError { span, message });
            }
        }
        Ok(Self {
            unread,
            known_keys: Vec::new(),
        })
    }

    /// Consumes the key `name` if it is present, and stores the result of `parse_value` in `target`.
    fn take_value<T>(
        &mut self,
        name: &'static str,
        target: &mut T,
        parse_value: impl FnOnce(&'a Item) -> Result<T, String>,
    ) -> Result<(), ParseError> {
        self.known_keys.push(name);
        if let Some((span, item)) = self.unread.remove(name) {
            *target = parse_value(item).map_err(|reason| ParseError {
                span,
                message: format!("{name}: {reason}"),
            })?;
        }
        Ok(())
    }

    fn take_table(&mut self, name: &'static str) -> Result<Self, ParseError> {
        let mut table = None;
        self.take_value(name, &mut table, |item| {
            item.as_table_like()
                .map(Some)
                .ok_or(format!("must be a table, headed [{name}]"))
        })?;
        Self::from_table(table)
    }

    /// Consumes the table `name`, and returns its subtables, each with its ruleset's key.
    fn take_ruleset_tables(
        &mut self,
        name: &'static str,
    ) -> Result<Vec<(String, Self)>, ParseError> {
        let mut tables = Vec::new();
        for (key, (span, item)) in self.take_table(name)?.unread {
            let table = item.as_table_like().ok_or_else(|| ParseError {
                span,
                message: format!(
                    "{key} under [{name}]: must be a ruleset's table, such as [{name}.sprint]"
                ),
            })?;
            tables.push((key, Self::from_table(Some(table))?));
        }
        Ok(tables)
    }

    /// Returns a warning for each unconsumed key that resembles a known key or is in `other_table_keys`. Other unknown
    /// keys are allowed.
    fn collect_warnings(&self, other_table_keys: &[&str]) -> impl Iterator<Item = ParseError> {
        self.unread.iter().filter_map(move |(name, (span, _))| {
            let message = if other_table_keys.contains(&name.as_str()) {
                format!("{name} has no effect in this part of the file")
            } else {
                format_unknown_name(
                    "setting",
                    name,
                    [find_closest_name(name, &self.known_keys)?],
                )
            };
            Some(ParseError {
                span: span.clone(),
                message,
            })
        })
    }
}

/// Parses `text`. Returns the settings, and warnings about keys that were ignored.
pub(super) fn parse_settings(text: &str) -> Result<(PlayerSettings, Vec<ParseError>), ParseError> {
    let document = Document::parse(text).map_err(|error| ParseError {
        span: error.span(),
        message: error.message().into(),
    })?;
    let mut settings = PlayerSettings::default();

    let mut root = UnreadEntries::from_table(Some(document.as_table()))?;
    root.take_value("version", &mut (), check_version)?;
    root.take_value("language", &mut settings.language, parse_language)?;
    root.take_value("volume", &mut settings.volume, parse_percent)?;
    root.take_value("music_volume", &mut settings.music_volume, parse_percent)?;
    root.take_value("full_screen", &mut settings.full_screen, parse_bool)?;
    root.take_value("ghost", &mut settings.ghost, parse_bool)?;
    root.take_value("patterns", &mut settings.patterns, parse_bool)?;
    root.take_value(
        "flashes_and_shakes",
        &mut settings.flashes_and_shakes,
        parse_bool,
    )?;

    root.take_value("name", &mut settings.name, parse_player_name)?;
    root.take_value("skin", &mut settings.skin, parse_skin)?;
    root.take_value("effects", &mut settings.effects, parse_percent)?;
    root.take_value("keys_panel", &mut settings.keys_panel, parse_bool)?;
    root.take_value("countdown", &mut settings.countdown, |item| {
        parse_duration(item, "seconds", MAX_COUNTDOWN_SECONDS)
    })?;
    root.take_value("window_size", &mut settings.window_size, parse_window_size)?;

    let mut handling = root.take_table("handling")?;
    parse_handling(&mut handling, &mut settings.handling_overrides[0])?;
    let mut warnings = Vec::new();
    for (player_index, name) in PLAYER_TABLE_NAMES.into_iter().enumerate() {
        let mut player_entries = root.take_table(name)?;
        for table in Device::ALL.map(|device| BindingScope::Player(player_index).into_table(device))
        {
            parse_bindings(
                player_entries.take_table(table.name())?,
                &table,
                &mut settings,
            )?;
        }
        if player_index > 0 {
            let mut handling = player_entries.take_table("handling")?;
            parse_handling(
                &mut handling,
                &mut settings.handling_overrides[player_index],
            )?;
            warnings.extend(handling.collect_warnings(&[]));
        }
        warnings.extend(player_entries.collect_warnings(&handling.known_keys));
    }

    for device in Device::ALL {
        for table in [
            BindingScope::Global.into_table(device),
            BindingScope::Shortcuts.into_table(device),
        ] {
            parse_bindings(root.take_table(table.name())?, &table, &mut settings)?;
        }
        let get_ruleset_table = |key| BindingScope::Ruleset(key).into_table(device);
        for (key, entries) in root.take_ruleset_tables(get_ruleset_table(String::new()).name())? {
            parse_bindings(entries, &get_ruleset_table(key), &mut settings)?;
        }
    }
    for (key, entries) in root.take_ruleset_tables("options")? {
        for (name, (span, item)) in entries.unread {
            let raw_value = parse_option_value(item).ok_or_else(|| ParseError {
                span,
                message: format!(
                    "the option {name}: must be a number, true, false or a word in quotes"
                ),
            })?;
            settings.set_option(&key, &name, Some(raw_value));
        }
    }
    Ok((
        settings,
        root.collect_warnings(&handling.known_keys)
            .chain(handling.collect_warnings(&root.known_keys))
            .chain(warnings)
            .collect(),
    ))
}

fn parse_handling(
    entries: &mut UnreadEntries,
    overrides: &mut HandlingOverrides,
) -> Result<(), ParseError> {
    entries.take_value("das_ms", &mut overrides.das_ms, parse_milliseconds)?;
    entries.take_value("arr_ms", &mut overrides.arr_ms, parse_milliseconds)?;
    entries.take_value(
        "soft_drop_ms",
        &mut overrides.soft_drop_ms,
        parse_milliseconds,
    )?;
    entries.take_value(
        "repeat_pause_ms",
        &mut overrides.repeat_pause_ms,
        parse_milliseconds,
    )?;
    entries.take_value(
        "soft_drop_carries",
        &mut overrides.soft_drop_carries,
        parse_optional_bool,
    )?;
    let mut guard_ms = None;
    entries.take_value("hard_drop_guard_ms", &mut guard_ms, parse_milliseconds)?;
    overrides.hard_drop_guard_ms = guard_ms.unwrap_or(overrides.hard_drop_guard_ms);
    Ok(())
}

fn parse_bindings(
    entries: UnreadEntries,
    table: &BindingTable,
    settings: &mut PlayerSettings,
) -> Result<(), ParseError> {
    let shortcuts = Shortcut::list_for_device(table.device)
        .iter()
        .map(|shortcut| shortcut.name());
    for (name, (span, item)) in entries.unread {
        let result = if table.scope == BindingScope::Shortcuts
            && !shortcuts.clone().any(|known_name| known_name == name)
        {
            Err(format_unknown_name("shortcut", &name, shortcuts.clone()))
        } else if is_unset(item) {
            Ok(())
        } else if let Some(lists) = item.as_table_like() {
            parse_override(lists, table.device)
                .map(|entry| settings.edit_override(table, &name, |old| *old = entry))
        } else {
            parse_input_names(item)
                .and_then(|names| settings.replace_binding(table.clone(), &name, &names))
        };
        result.map_err(|reason| ParseError {
            span,
            message: format!(
                "{name} under [{}]: {reason}",
                table.get_toml_path().join(".")
            ),
        })?;
    }
    Ok(())
}

/// Parses `{ add = [...], remove = [...] }`.
fn parse_override(lists: &dyn TableLike, device: Device) -> Result<BindingOverride, String> {
    let mut entry = BindingOverride::default();
    for (name, item) in lists.iter() {
        let bound_inputs = match name.to_lowercase().as_str() {
            ADD_KEY => &mut entry.added,
            REMOVE_KEY => &mut entry.removed,
            _ => return Err(format_unknown_name("list", name, [ADD_KEY, REMOVE_KEY])),
        };
        bound_inputs.extend(device.parse_inputs(&parse_input_names(item)?)?);
    }
    match entry
        .added
        .iter()
        .find(|bound_input| entry.removed.contains(bound_input))
    {
        Some(bound_input) => Err(format!(
            "\"{bound_input}\" is in both {ADD_KEY} and {REMOVE_KEY}"
        )),
        None => Ok(entry),
    }
}

/// Returns a string value, trimmed and in lower case.
fn parse_keyword(item: &Item) -> Option<String> {
    item.as_str().map(|text| text.trim().to_lowercase())
}

fn is_unset(item: &Item) -> bool {
    parse_keyword(item).is_some_and(|keyword| keyword == UNSET_KEYWORD)
}

fn parse_number(item: &Item) -> Option<f64> {
    item.as_float()
        .or(item.as_integer().map(|integer| integer as f64))
}

fn check_version(item: &Item) -> Result<(), String> {
    match item.as_integer() {
        Some(FORMAT_VERSION) => Ok(()),
        Some(newer_version) if newer_version > FORMAT_VERSION => Err(format!(
            "{newer_version} is from a newer luamino; this one reads version {FORMAT_VERSION}"
        )),
        _ => Err(format!("must be {FORMAT_VERSION}")),
    }
}

fn parse_language(item: &Item) -> Result<Option<Language>, String> {
    let keyword = parse_keyword(item).unwrap_or_default();
    match Language::all().find(|language| language.code() == keyword) {
        Some(language) => Ok(Some(language)),
        None if keyword == AUTO_KEYWORD => Ok(None),
        None => Err(r#"must be "auto", "en" or "ja""#.into()),
    }
}

fn parse_percent(item: &Item) -> Result<u8, String> {
    let is_valid = |value: &f64| value.fract() == 0.0 && (0.0..=MAX_PERCENT.into()).contains(value);
    let value = parse_number(item).filter(is_valid).map(|value| value as u8);
    value.ok_or(format!(
        "must be a whole number from 0 to {MAX_PERCENT}, without quotes"
    ))
}

fn parse_player_name(item: &Item) -> Result<Option<String>, String> {
    let name = item.as_str().ok_or("must be a name in quotes")?.trim();
    Ok((!name.is_empty()).then(|| name.into()))
}

fn parse_skin(item: &Item) -> Result<Skin, String> {
    let keyword = parse_keyword(item).unwrap_or_default();
    let skins = Skin::ALL.iter().copied();
    let found = skins.clone().find(|skin| skin.name() == keyword);
    found.ok_or_else(|| format_unknown_name("skin", &keyword, skins.map(Skin::name)))
}

fn parse_window_size(item: &Item) -> Result<Option<(u32, u32)>, String> {
    let parse_side = |value: &Value| {
        u32::try_from(value.as_integer()?)
            .ok()
            .filter(|side| (1..=MAX_WINDOW_SIDE).contains(side))
    };
    let sides: Option<Vec<u32>> = item
        .as_array()
        .and_then(|sides| sides.iter().map(parse_side).collect());
    match sides.as_deref() {
        Some(&[width, height]) => Ok(Some((width, height))),
        _ if is_unset(item) => Ok(None),
        _ => Err(format!(
            "must be a width and a height up to {MAX_WINDOW_SIDE}, such as [800, 720], or \"{UNSET_KEYWORD}\""
        )),
    }
}

fn parse_optional_bool(item: &Item) -> Result<Option<bool>, String> {
    match item.as_bool() {
        None if !is_unset(item) => Err(format!(
            "must be true or false, without quotes, or \"{UNSET_KEYWORD}\""
        )),
        flag => Ok(flag),
    }
}

fn parse_bool(item: &Item) -> Result<bool, String> {
    item.as_bool()
        .ok_or("must be true or false, without quotes".into())
}

fn parse_milliseconds(item: &Item) -> Result<Option<f64>, String> {
    parse_duration(item, "milliseconds", MAX_HANDLING_MS)
}

fn parse_duration(item: &Item, unit: &str, max_value: f64) -> Result<Option<f64>, String> {
    match parse_number(item) {
        Some(duration) if (0.0..=max_value).contains(&duration) => Ok(Some(duration)),
        _ if is_unset(item) => Ok(None),
        _ => Err(format!(
            "must be a number of {unit} from 0 to {max_value}, without quotes, or \"{UNSET_KEYWORD}\""
        )),
    }
}

/// Returns an option's value as text, in the syntax of `--set`.
fn parse_option_value(item: &Item) -> Option<String> {
    match item.as_value()? {
        Value::String(text) => Some(text.value().clone()),
        Value::Integer(number) => Some(number.value().to_string()),
        Value::Float(number) => Some(number.value().to_string()),
        Value::Boolean(flag) => Some(flag.value().to_string()),
        _ => None,
    }
}

fn parse_input_names(item: &Item) -> Result<Vec<&str>, String> {
    let names = match item.as_array() {
        Some(list) => list.iter().map(Value::as_str).collect(),
        None => item.as_str().map(|name| vec![name]),
    };
    names.ok_or(r#"must be a name in quotes, or a list such as ["left", "up"]"#.into())
}
