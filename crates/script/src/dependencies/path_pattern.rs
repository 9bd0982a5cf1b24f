//! Matches file paths against a string expression whose variables are unknown.
//!
//! A ruleset may lie in a directory of unrelated files, which must not be published with it. So a variable matches
//! arbitrary text only in a file name that the scripts qualify, by a subdirectory or by a prefix such as `grade_`.
//! Elsewhere it matches only numbers and words of the scripts.

use std::collections::{BTreeSet, HashSet};

/// The longest run of digits that a variable matches outside a subdirectory. Longer ones are dates and serial numbers.
const MAX_DIGIT_COUNT: usize = 3;

/// One operand of a string concatenation.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Segment {
    Literal(String),
    Variable,
}

/// A string expression that produces a path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PathPattern(Vec<Segment>);

/// The strings that a variable may hold, in lower case.
#[derive(Default)]
pub(super) struct Vocabulary {
    words: HashSet<String>,
    /// The strings that can begin a path, such as `art/f` or `modes/`.
    path_prefixes: BTreeSet<String>,
}

impl Vocabulary {
    pub(super) fn add_word(&mut self, word: &str) {
        self.words.insert(word.to_lowercase());
    }

    /// Adds a string literal of a user script, which may also be the start of a path or of a module name.
    pub(super) fn add_literal(&mut self, literal: &str) {
        self.add_word(literal);
        let path = if literal.contains('/') {
            literal.into()
        } else {
            literal.replace('.', "/")
        };
        if path.find('/') > Some(0) {
            self.path_prefixes.insert(path.to_lowercase());
        }
    }

    /// Whether `text` is a path prefix and then part of a file name, or is a directory on the way to a path prefix.
    fn matches_path_prefix(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.path_prefixes.iter().any(|prefix| {
            text.strip_prefix(prefix)
                .is_some_and(|rest| !rest.contains('/'))
                || (text.ends_with('/') && prefix.starts_with(&text))
        })
    }

    fn contains(&self, text: &str) -> bool {
        let is_number =
            text.len() <= MAX_DIGIT_COUNT && text.bytes().all(|byte| byte.is_ascii_digit());
        is_number || self.words.contains(&text.to_lowercase())
    }

    /// Whether `text` is one word, or two, or has only those between its `_` and `-`.
    fn can_spell(&self, text: &str) -> bool {
        let is_pair = |text: &str| {
            let mut boundaries = text.char_indices().map(|(index, _)| index);
            text.is_empty()
                || boundaries
                    .any(|index| self.contains(&text[..index]) && self.contains(&text[index..]))
        };
        is_pair(text) || text.split(['_', '-']).all(is_pair)
    }
}

impl PathPattern {
    /// Joins adjacent literals, and adjacent variables.
    pub(super) fn new(segments: impl IntoIterator<Item = Segment>) -> Self {
        let mut joined = Vec::new();
        for segment in segments {
            match (joined.last_mut(), segment) {
                (_, Segment::Literal(text)) if text.is_empty() => {}
                (Some(Segment::Literal(last)), Segment::Literal(text)) => last.push_str(&text),
                (Some(Segment::Variable), Segment::Variable) => {}
                (_, segment) => joined.push(segment),
            }
        }
        Self(joined)
    }

    /// Returns the path, if the pattern has no variable.
    pub(super) fn as_literal(&self) -> Option<&str> {
        match &self.0[..] {
            [Segment::Literal(path)] => Some(path),
            _ => None,
        }
    }

    /// Whether the pattern can produce `path`. A `path` that ends with `/` is a directory, and matches if the pattern can
    /// produce a path inside it.
    pub(super) fn matches(&self, path: &str, vocabulary: &Vocabulary) -> bool {
        self.matches_with(path, |start, end| {
            let (before, text) = (&path[..start], &path[start..end]);
            let is_qualified =
                before.contains('/') || (before.len() > 2 && before.ends_with(['_', '-']));
            let is_in_file_name = !path[start..].contains('/');
            (is_qualified && is_in_file_name)
                || vocabulary.can_spell(text)
                || vocabulary.matches_path_prefix(text)
        })
    }

    /// Whether the pattern can produce the file name `name` for some values of its variables.
    pub(super) fn can_match_file_name(&self, name: &str) -> bool {
        !name.ends_with('/') && self.matches_with(name, |_, _| true)
    }

    /// `can_hold(start, end)` says whether a variable can hold `path[start..end]`.
    fn matches_with(&self, path: &str, can_hold: impl Fn(usize, usize) -> bool) -> bool {
        let is_directory = path.ends_with('/');
        if let Some(Segment::Literal(suffix)) = self.0.last()
            && !is_directory
            && !path.ends_with(suffix)
        {
            return false;
        }
        // The offsets in `path` at which the segments so far can end, in ascending order.
        let mut offsets = vec![0];
        for segment in &self.0 {
            offsets = match segment {
                Segment::Literal(text) => {
                    let ends_inside = |start: &usize| text.starts_with(&path[*start..]);
                    if is_directory && offsets.iter().any(ends_inside) {
                        return true;
                    }
                    (offsets.iter())
                        .filter(|start| path[**start..].starts_with(text))
                        .map(|start| start + text.len())
                        .collect()
                }
                Segment::Variable => (0..=path.len())
                    .filter(|end| path.is_char_boundary(*end))
                    .filter(|end| {
                        let mut starts = offsets.iter().take_while(|start| *start <= end);
                        starts.any(|start| can_hold(*start, *end))
                    })
                    .collect(),
            };
        }
        offsets.contains(&path.len())
    }
}
