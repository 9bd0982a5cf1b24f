//! Extracts a ruleset's metadata from the tokens of its main file, without running it, so that listing hundreds of
//! rulesets is fast.

use crate::Sources;
use crate::parse::tokenize;

/// The metadata given as plain string literals, either as `rules.kind = "..."` or in the table passed to `ruleset`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StaticMetadata {
    pub name: Option<String>,
    pub kind: Option<String>,
    /// The module named in `rules = require("...")`.
    pub base: Option<String>,
}

impl StaticMetadata {
    /// Reads the main script of `sources`. All fields are `None` if it cannot be read.
    pub fn from_sources(sources: &dyn Sources) -> Self {
        let bytes = sources
            .read_script(&sources.main_script_id())
            .ok()
            .flatten();
        Self::from_text(&String::from_utf8_lossy(&bytes.unwrap_or_default()))
    }

    fn from_text(text: &str) -> Self {
        let code: Vec<&str> = tokenize(text).map(|(_, token)| token).collect();
        let mut metadata = Self::default();
        // The table nesting depth, where 1 is the table passed to `ruleset`.
        let mut depth = 0;
        for index in 0..code.len() {
            match code[..=index] {
                [.., "ruleset", "(", "{"] | [.., "ruleset", "{"] => depth = 1,
                [.., "{"] if depth > 0 => depth += 1,
                [.., "}"] if depth > 0 => depth -= 1,
                [.., "rules", ".", key, "=", value] => metadata.set_field(key, value),
                [.., key, "=", value] if depth == 1 => metadata.set_field(key, value),
                [.., "rules", "=", "require", "(", module]
                | [.., "rules", "=", "require", module] => {
                    metadata.base = parse_plain_string(module);
                }
                _ => {}
            }
        }
        metadata
    }

    fn set_field(&mut self, key: &str, value: &str) {
        match key {
            "name" => self.name = parse_plain_string(value),
            "kind" => self.kind = parse_plain_string(value),
            _ => {}
        }
    }
}

fn parse_plain_string(token: &str) -> Option<String> {
    let text = token.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
    (!text.trim().is_empty() && !text.contains('\\')).then(|| format!("{text:.200}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn extract_fields(text: &str) -> [String; 3] {
        let metadata = StaticMetadata::from_text(text);
        [metadata.name, metadata.kind, metadata.base].map(Option::unwrap_or_default)
    }

    #[test]
    fn metadata_ignores_comments_and_unrelated_tables() {
        let variant = "\u{feff}local rules = require 'sprint'\r\n-- rules.kind = 'No'\r\n\
            rules.name = \"Été\" game:emit('a:b', { kind = 'mini' })";
        assert_eq!(extract_fields(variant), ["Été", "", "sprint"]);
        let standalone = "local rules = require('luamino').ruleset({ name = 'Mine', \
            data = { name = 'No' }, kind = 'Odd' }) local perk = { name = 'No' }";
        assert_eq!(extract_fields(standalone), ["Mine", "Odd", "luamino"]);
    }
}
