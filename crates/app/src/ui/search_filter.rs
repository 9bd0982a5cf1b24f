//! A search box that filters a list by case-insensitive terms.

use luamino_engine::Key;
use luamino_render::{Filter, Language};

use crate::input::event::AppEvent;
use crate::ui::screen::EventResult;

const MAX_QUERY_CHARS: usize = 40;

#[derive(Default)]
pub(crate) struct SearchFilter {
    query: String,
    /// The whitespace-separated terms of `query`, case-folded.
    terms: Vec<String>,
}

/// Case-folds `text` for comparison. Upper case is used because, unlike lower case, it equates `ß` with `ss` and `σ`
/// with `ς`.
pub(crate) fn fold_case(text: &str) -> String {
    text.to_lowercase().to_uppercase()
}

impl SearchFilter {
    /// Consumes the events that edit the query, and Space if the query is not empty.
    pub(crate) fn handle_event(&mut self, event: &AppEvent) -> EventResult {
        let key = match event {
            AppEvent::Press(_, press) => press.key,
            AppEvent::Repeat(key) => Some(*key),
            _ => None,
        };
        match (event, key) {
            (AppEvent::Text(text), _) => self.append_text(text),
            (_, Some(Key::Backspace)) => drop(self.query.pop()),

            (_, Some(Key::Space)) if !self.is_empty() => {}
            _ => return EventResult::Ignored,
        }
        self.terms = self.query.split_whitespace().map(fold_case).collect();
        EventResult::Consumed
    }

    fn append_text(&mut self, text: &str) {
        for character in text.chars().filter(|character| !character.is_control()) {
            let is_leading_space = self.is_empty() && character.is_whitespace();
            if !is_leading_space && self.query.chars().count() < MAX_QUERY_CHARS {
                self.query.push(character);
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.query.is_empty()
    }

    /// Returns the case-folded search terms, which determine the rows that are shown.
    pub(crate) fn terms(&self) -> &[String] {
        &self.terms
    }

    /// Returns whether `text`, which must come from [`fold_case`], contains every term.
    pub(crate) fn matches_text(&self, text: &str) -> bool {
        self.terms.iter().all(|term| text.contains(term))
    }

    pub(crate) fn build_view(&self, language: Language) -> Filter {
        Filter {
            query: self.query.clone(),
            placeholder: language.get_text("type_to_filter").into(),
            choice: None,
        }
    }
}

/// Returns a ruleset's `english_phrase` in every language, one on each line, so that a search in any of them matches.
pub(crate) fn translate_to_all_languages(english_phrase: &str) -> String {
    Vec::from_iter(Language::all().map(|language| language.translate_phrase(english_phrase)))
        .join("\n")
}
