//! The identifier of an exported site. Browsers key its storage by this, so the site can move to another directory.

use std::fmt::{self, Display};
use std::hash::Hasher;
use std::str::FromStr;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

const MAX_LENGTH: usize = 64;
/// The most characters of the ruleset's name in a derived id.
const MAX_NAME_LENGTH: usize = 40;

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct SiteId(String);

impl SiteId {
    /// Derives an id that is the same on every machine and after any edit that keeps `ruleset_name` and `author_or_title`.
    pub(crate) fn from_ruleset(ruleset_name: &str, author_or_title: &str) -> Self {
        let mut hasher = FnvHasher::default();
        hasher.write(format!("{ruleset_name}\n{author_or_title}").as_bytes());
        let name = ruleset_name
            .chars()
            .filter(|character| is_allowed(*character));
        Self(format!(
            "{}-{:016x}",
            String::from_iter(name.take(MAX_NAME_LENGTH)),
            hasher.finish()
        ))
    }
}

fn is_allowed(character: char) -> bool {
    character.is_ascii_alphanumeric() || "._-".contains(character)
}

impl FromStr for SiteId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if (1..=MAX_LENGTH).contains(&text.len()) && text.chars().all(is_allowed) {
            return Ok(Self(text.into()));
        }
        Err(format!(
            "invalid site id \"{text:.80}\": expected 1 to {MAX_LENGTH} ASCII letters, digits, '.', '_' or '-'"
        ))
    }
}

impl TryFrom<String> for SiteId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl Display for SiteId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
