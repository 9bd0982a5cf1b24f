//! Converts Lua values to Rust types, with error messages that name the invalid value and what was expected.
//! Also has the text parsers: the Lua lexer, static metadata and the move notation.

mod actions;
mod bot;
mod metadata;
mod min_version;
mod moves;
mod options;
mod panel;
mod pieces;
mod rules;
mod settings;
mod theme;
mod tokens;
mod value_node;

pub(crate) use bot::{parse_bot_hints, parse_goal};
pub use metadata::StaticMetadata;
pub(crate) use min_version::find_version_error;
pub use moves::{Move, MoveParseError, parse_moves};
pub(crate) use options::parse_option;
pub(crate) use panel::parse_panel_entry;
pub(crate) use pieces::parse_shapes;
pub(crate) use rules::parse_rules;
pub(crate) use settings::{SETTINGS, Setting};
pub(crate) use theme::parse_path_or_false;
pub use tokens::normalize_source;
pub(crate) use tokens::{has_word, split_identifiers, tokenize};
pub(crate) use value_node::{ParseResult, ValueError, ValueNode};
