//! Localises the user interface, from one directory per language in `languages/`. `{}` is a placeholder.
//! The Japanese is model-written, and no native speaker has checked it.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::LazyLock;

use toml_edit::DocumentMut;

macro_rules! texts {
    ($code:literal) => {
        texts!($code: "game" "menus" "lists" "controls" "pads" "rooms")
    };
    ($code:literal: $($file:literal)+) => {
        concat!($(include_str!(concat!("../languages/", $code, "/", $file, ".toml")), "\n"),+)
    };
}

/// Each language's code, texts and phrases. English is first, and is the fallback for missing texts.
const FILES: [(&str, &str, &str); 2] = [
    ("en", texts!("en"), ""),
    (
        "ja",
        texts!("ja"),
        include_str!("../languages/ja/phrases.toml"),
    ),
];

struct Catalog {
    /// The texts of the user interface, by translation key.
    texts: HashMap<String, String>,
    /// The translations of rulesets' phrases, by their English text.
    phrases: HashMap<String, String>,
}

static CATALOGS: LazyLock<[Catalog; FILES.len()]> = LazyLock::new(|| {
    let parse_table = |file: &str| {
        let document: DocumentMut = file.parse().expect("the language files are TOML");
        document
            .iter()
            .filter_map(|(key, text)| Some((key.into(), text.as_str()?.into())))
            .collect()
    };
    FILES.map(|(_, texts, phrases)| Catalog {
        texts: parse_table(texts),
        phrases: parse_table(phrases),
    })
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language(usize);

impl Language {
    pub const ENGLISH: Self = Self(0);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..FILES.len()).map(Self)
    }

    /// Returns the language of a `locale` such as `ja`, `ja-JP` or `ja_JP.UTF-8`, or English if it is unsupported.
    pub fn from_locale(locale: &str) -> Self {
        let code = locale.split(['-', '_', '.']).next().unwrap_or_default();
        Self::all()
            .find(|language| language.code().eq_ignore_ascii_case(code))
            .unwrap_or(Self::ENGLISH)
    }

    pub fn code(self) -> &'static str {
        FILES[self.0].0
    }

    /// Returns the text for `key` in this language, or in English if this language lacks it.
    pub fn get_text(self, key: &'static str) -> &'static str {
        let entry = [self, Self::ENGLISH]
            .into_iter()
            .find_map(|language| CATALOGS[language.0].texts.get(key));
        debug_assert!(
            entry.is_some(),
            "no language defines the translation key {key}"
        );
        entry.map_or(key, String::as_str)
    }

    /// Returns the text for `key`, with `value` substituted for its `{}`.
    pub fn format_text(self, key: &'static str, value: impl Display) -> String {
        self.get_text(key).replacen("{}", &value.to_string(), 1)
    }

    /// Returns the text for `key`, with `values` substituted for its `{1}`, `{2}` and so on.
    pub fn format_text_with_values(self, key: &'static str, values: &[impl AsRef<str>]) -> String {
        fill_template(self.get_text(key), values)
    }

    /// Translates a ruleset's `english` phrase, or returns it unchanged if there is no translation. A phrase with no
    /// exact match is looked up with placeholders for its numbers, and then in parts split at separators.
    pub fn translate_phrase(self, english: &str) -> String {
        let phrases = &CATALOGS[self.0].phrases;
        if phrases.is_empty() {
            return english.into();
        }
        if let Some(translation) = phrases.get(english) {
            return translation.clone();
        }
        let (template, numbers) = extract_numbers(english);
        if let Some(translation) = phrases.get(&template) {
            return fill_template(translation, &numbers);
        }
        match ["\n", ": ", ", ", ". ", " x", "  "]
            .into_iter()
            .find(|separator| english.contains(separator))
        {
            Some(separator) => english
                .split(separator)
                .map(|part| self.translate_phrase(part))
                .collect::<Vec<_>>()
                .join(separator),
            None => english.into(),
        }
    }
}

fn fill_template(template: &str, values: &[impl AsRef<str>]) -> String {
    let fill = |text: String, (n, value): (u32, &str)| text.replace(&format!("{{{n}}}"), value);
    (1..)
        .zip(values.iter().map(AsRef::as_ref))
        .fold(template.into(), fill)
}

/// Replaces the numbers in `text` with placeholders: `Level 12` gives `Level {1}` and `["12"]`.
fn extract_numbers(text: &str) -> (String, Vec<&str>) {
    let mut template = String::new();
    let mut numbers = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find(|character: char| character.is_ascii_digit()) {
        let tail = rest[start..].trim_start_matches(|character: char| character.is_ascii_digit());
        numbers.push(&rest[start..rest.len() - tail.len()]);
        template += &format!("{}{{{}}}", &rest[..start], numbers.len());
        rest = tail;
    }
    (template + rest, numbers)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use luamino_script::{Data, StartOptions};
    use luamino_testkit::{builtin_sources, list_builtin_names, start_game};

    use super::*;

    fn japanese() -> Language {
        Language::from_locale("ja_JP.UTF-8")
    }

    #[test]
    fn locale_selects_language_with_english_fallback() {
        let codes = ["ja", "ja-JP", "JA_jp", "jam", "fr-FR", ""]
            .map(|locale| Language::from_locale(locale).code());
        assert_eq!(codes, ["ja", "ja", "ja", "en", "en", "en"]);
    }

    #[test]
    fn every_language_has_same_keys_and_placeholder_counts() {
        let list_placeholder_counts = |catalog: &Catalog| {
            BTreeSet::from_iter(
                catalog
                    .texts
                    .iter()
                    .map(|(key, text)| (key.clone(), text.matches('{').count())),
            )
        };
        for catalog in CATALOGS.iter() {
            assert_eq!(
                list_placeholder_counts(catalog),
                list_placeholder_counts(&CATALOGS[0])
            );
        }
    }

    #[test]
    fn translation_preserves_numbers_and_unknown_parts() {
        assert_eq!(japanese().translate_phrase("Chain 3: x12"), "3 連鎖 ×12");
        assert_eq!(
            japanese().translate_phrase("Fog: mine, score +5%"),
            "霧: mine, 得点 +5%"
        );
        assert_eq!(Language::ENGLISH.translate_phrase("Level 3"), "Level 3");
    }

    #[test]
    fn japanese_translates_all_builtin_ruleset_phrases() {
        let mut phrase_list = Vec::new();
        for name in list_builtin_names() {
            let game = start_game(builtin_sources(&name), &StartOptions::default());
            let rules = game.rules();
            phrase_list.extend([rules.name.clone(), rules.description.clone()]);
            phrase_list.extend(rules.actions.iter().map(|action| action.label.clone()));
            let entries = rules.panel.iter().chain(&rules.results);
            phrase_list.extend(entries.map(|entry| entry.label.clone()));
            phrase_list.extend(rules.options.iter().map(|option| option.label.clone()));
            phrase_list.extend(
                game.run_draw_functions()
                    .panels
                    .into_iter()
                    .map(|panel| panel.label),
            );
            phrase_list.extend(
                game.engine()
                    .pending_choice()
                    .iter()
                    .flat_map(|choice| choice.labels.clone()),
            );
            let values = rules.panel.iter().map(|entry| game.get_stat(&entry.stat));
            phrase_list.extend(
                values
                    .filter(|value| matches!(value, Data::Text(_)))
                    .map(|value| value.to_string()),
            );
        }
        phrase_list.retain(|phrase| {
            phrase.contains(char::is_lowercase) && japanese().translate_phrase(phrase).is_ascii()
        });
        assert!(
            phrase_list.is_empty(),
            "add these to languages/ja/phrases.toml: {phrase_list:?}"
        );
    }
}
