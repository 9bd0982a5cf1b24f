//! Parses and formats the invitation to a room, `ws://HOST:PORT/CODE`.

use std::fmt;
use std::str::FromStr;

use crate::error::ParseInvitationError;

/// The characters of a code. Letters that are easily confused with digits are omitted.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// Each character encodes 5 bits, so a code has 60 bits.
const CODE_LENGTH: usize = 12;
const MAX_INVITATION_BYTES: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invitation {
    /// The text before the code, such as `ws://10.0.0.2:7777/`, or `wss://example.org/games/` behind a proxy.
    base_url: String,
    code: String,
}

impl Invitation {
    /// Creates an invitation to `address`, which is `HOST:PORT`. `random` must be unpredictable.
    pub fn new(address: &str, random: u64) -> Self {
        let code_character =
            |index| char::from(ALPHABET[(random >> (5 * index)) as usize % ALPHABET.len()]);
        Self {
            base_url: format!("ws://{address}/"),
            code: (0..CODE_LENGTH).map(code_character).collect(),
        }
    }

    /// Returns the URL to connect to. It omits the code, so that the code does not appear in a proxy's logs.
    pub fn url(&self) -> &str {
        &self.base_url
    }

    pub fn code(&self) -> &str {
        &self.code
    }
}

impl FromStr for Invitation {
    type Err = ParseInvitationError;

    /// Parses an invitation, ignoring the quotes, brackets and full stop that may surround it in a chat message.
    fn from_str(raw_value: &str) -> Result<Self, ParseInvitationError> {
        let is_delimiter =
            |character: char| character.is_whitespace() || "\u{feff}\"'<>`./".contains(character);
        let text = raw_value.trim_matches(is_delimiter);
        let invitation = text.split_once("://").and_then(|(scheme, rest)| {
            let (location, code) = rest.rsplit_once('/')?;
            let scheme = scheme.to_lowercase();
            let is_short_ascii = text.len() <= MAX_INVITATION_BYTES
                && text.chars().all(|character| character.is_ascii_graphic());
            // Two concatenated invitations would send the code of the second to the host of the first.
            let is_single_url = !location.is_empty() && !rest.contains("://");
            let is_valid =
                is_short_ascii && is_single_url && ["ws", "wss"].contains(&scheme.as_str());
            is_valid.then(|| Self {
                base_url: format!("{scheme}://{location}/"),
                code: code.to_lowercase(),
            })
        });
        invitation.ok_or_else(|| ParseInvitationError(raw_value.into()))
    }
}

impl fmt::Display for Invitation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.base_url, self.code)
    }
}
