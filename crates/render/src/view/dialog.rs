//! The view model of a dialog, which every menu and message uses.

mod match_results;
mod results;

use luamino_engine::Choice;
use luamino_script::ScriptError;

use super::keys::KeyHint;

use super::playfield::PlayfieldView;
use crate::i18n::Language;

/// The width and position of a dialog.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum DialogLayout {
    #[default]
    Narrow,
    /// A narrow dialog, placed beside the field if the window is wide enough for both.
    BesideField,
    /// A narrow dialog that does not dim the game.
    Choice,
    /// A small dialog that does not dim the game.
    Compact,
    Wide,
    /// A wide dialog with its text blocks beside the rows instead of above them.
    Split,
}

/// A non-interactive block of a dialog or a banner.
#[derive(Clone, Debug, PartialEq)]
pub enum TextBlock {
    Heading(String),
    Text(String),
    Note(String),
    Warning(String),
    Highlight(String),
    /// A label and a value in large text.
    Headline(String, String),
    /// Pairs of a label and a value, side by side.
    Stats(Vec<(String, String)>),
    /// Split times, side by side.
    Splits(Vec<Split>),
    /// Rows of a rank, a value and a remark, and the index of a row to highlight.
    Table(Vec<[String; 3]>, Option<usize>),
    /// A name and its statistics in each row, below their labels. If `has_winner` is true, the first row has won.
    Standings {
        heading: Vec<String>,
        rows: Vec<Vec<String>>,
        has_winner: bool,
    },
    /// Two lists of key hints, side by side.
    Keys([Vec<KeyHint>; 2]),
    Thumbnail(PlayfieldView),
    ScriptError(ScriptError),
}

/// A split time, and its difference from the personal best.
#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    pub label: String,
    pub time: String,
    pub time_difference: String,
    pub is_behind: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum RowKind {
    #[default]
    Button,
    /// A row whose value is changed with left and right.
    Stepper,
    /// A row whose value is a warning, such as about a key that is bound twice.
    Warning,
}

/// A selectable row of a dialog.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub label: String,
    pub value: String,
    pub keycaps: Vec<String>,
    pub kind: RowKind,
    /// The heading of the row's group, or an empty string if it has none.
    pub group: String,
    /// Whether the row ends with a button for more actions. Its hit target is `HitTarget::Stepper` with a step of 0.
    pub has_more_button: bool,
}

impl Row {
    pub fn new(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            ..Self::default()
        }
    }

    pub fn with_value(self, value: String) -> Self {
        Self { value, ..self }
    }

    pub fn with_warning(self, warning: &str) -> Self {
        Self {
            value: warning.into(),
            kind: RowKind::Warning,
            ..self
        }
    }

    pub(crate) fn with_keycap(self, keycap: &str) -> Self {
        Self {
            keycaps: vec![keycap.into()],
            ..self
        }
    }
}

/// A search box beside the title of a split dialog, which filters the rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    pub query: String,
    /// The text shown while `query` is empty.
    pub placeholder: String,
    /// The value of a stepper beside the search box. Its hit targets use the row count as their row index.
    pub choice: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dialog {
    pub title: String,
    pub layout: DialogLayout,
    pub text_blocks: Vec<TextBlock>,
    pub rows: Vec<Row>,
    pub selected: usize,
    pub filter: Option<Filter>,
}

impl Dialog {
    /// Returns the dialog for a ruleset's `choice`. The first nine rows show their digit key.
    pub fn from_choice(choice: &Choice, language: Language) -> Self {
        let row = |(index, label): (usize, &String)| {
            let row = Row::new(language.translate_phrase(label));
            match index + 1 {
                digit @ ..=9 => row.with_keycap(&digit.to_string()),
                _ => row,
            }
        };
        let rows = choice.labels.iter().enumerate().map(row).collect();
        Self {
            title: language.translate_phrase(&choice.title),
            layout: DialogLayout::Choice,
            rows,
            ..Self::default()
        }
    }
}
