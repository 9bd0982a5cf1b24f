//! Parses a seat specification, such as `player`, `bot`, `bot:7`, `bot:5@versus_chains` or `tbp:./my-bot --quick`.

use std::fmt;
use std::str::FromStr;

use crate::bot_command::BotCommand;
use crate::error::ParseSeatError;

pub const MAX_BOT_LEVEL: usize = 10;
pub(crate) const EXTERNAL_PREFIX: &str = "tbp:";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlayerKind {
    Player,
    /// The built-in bot, with a level from 1 to [`MAX_BOT_LEVEL`].
    Bot(usize),
    /// An external program that implements the Tetris Bot Protocol.
    External(BotCommand),
}

impl PlayerKind {
    pub const DEFAULT_BOT: Self = Self::Bot(5);
}

/// The kind of player in a seat, and the ruleset that it plays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeatSpec {
    pub kind: PlayerKind,
    /// The name or path of the seat's ruleset, or `None` to use the ruleset of the match.
    pub ruleset: Option<String>,
}

/// Returns whether `text`, which follows the last `@` of a command, names a ruleset. It may instead be the rest of a
/// token such as `/opt/node@20/bot`, or of a command line such as `ssh me@host bot`.
fn is_ruleset(text: &str) -> bool {
    let is_single_token =
        !text.contains(|character: char| character.is_whitespace() || "'\"".contains(character));
    let is_file = [".lua", ".zip"]
        .iter()
        .any(|extension| text.to_lowercase().ends_with(extension));
    !text.is_empty() && is_single_token && (is_file || !text.contains(['/', '\\']))
}

impl SeatSpec {
    /// Parses `raw_value`, which is the text after `tbp:`.
    fn parse_external(raw_value: &str) -> Result<Self, ParseSeatError> {
        // If the `@` is escaped, the text before it ends in a backslash and does not parse as a command.
        let with_ruleset = raw_value.rsplit_once('@').and_then(|(command, ruleset)| {
            let command = command.parse().ok().filter(|_| is_ruleset(ruleset))?;
            Some((command, Some(ruleset.into())))
        });
        let (command, ruleset) = match with_ruleset {
            Some(parsed) => parsed,
            None => {
                let to_seat_error = |error| ParseSeatError::InvalidCommand {
                    command: raw_value.into(),
                    error,
                };
                (raw_value.parse().map_err(to_seat_error)?, None)
            }
        };
        Ok(Self {
            kind: PlayerKind::External(command),
            ruleset,
        })
    }
}

impl FromStr for SeatSpec {
    type Err = ParseSeatError;

    fn from_str(raw_value: &str) -> Result<Self, ParseSeatError> {
        if let Some((prefix, command)) = raw_value.trim().split_at_checked(EXTERNAL_PREFIX.len())
            && prefix.eq_ignore_ascii_case(EXTERNAL_PREFIX)
        {
            return Self::parse_external(command.trim());
        }
        let (kind, ruleset) = match raw_value.split_once('@') {
            Some((kind, ruleset)) => (kind, Some(ruleset.trim())),
            None => (raw_value, None),
        };
        let kind = kind.trim().to_lowercase();
        let level = kind
            .strip_prefix("bot:")
            .and_then(|level| level.trim().parse().ok());
        let kind = match (kind.as_str(), level) {
            ("player", _) => Some(PlayerKind::Player),
            ("bot", _) => Some(PlayerKind::DEFAULT_BOT),
            (_, Some(level @ 1..=MAX_BOT_LEVEL)) => Some(PlayerKind::Bot(level)),
            _ => None,
        };
        match kind.filter(|_| ruleset != Some("")) {
            Some(kind) => Ok(Self {
                kind,
                ruleset: ruleset.map(String::from),
            }),
            None => Err(ParseSeatError::InvalidSyntax(raw_value.into())),
        }
    }
}

impl fmt::Display for SeatSpec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            PlayerKind::Player => formatter.write_str("player")?,
            PlayerKind::Bot(level) => write!(formatter, "bot:{level}")?,
            PlayerKind::External(command) => write!(formatter, "{EXTERNAL_PREFIX}{command}")?,
        }
        match &self.ruleset {
            Some(ruleset) => write!(formatter, "@{ruleset}"),
            None => Ok(()),
        }
    }
}
