//! Parses and formats the move notation of `--moves` and `game:play`.

use luamino_engine::{Rules, escape_control_characters, find_closest_name};

use crate::Input;
use crate::game::find_ignoring_case;

/// The maximum number of moves and ticks in one list, including repetitions. It allows over 46 hours of ticks.
const MAX_MOVE_COUNT: u64 = 10_000_000;

/// One move. An action is identified by its index in the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Tap(usize),
    Press(usize),
    Release(usize),
    Wait(u32),
    Charge(u32),
    /// Selects an option of the open choice by its 0-based index.
    Choose(usize),
    Undo,
}

/// The reason why [`parse_moves`] rejected `token`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveParseError {
    #[error("too many moves and ticks at \"{token}\": the limit is {MAX_MOVE_COUNT}")]
    TooMany { token: String },
    #[error("the move \"{}\" needs a whole number from {min} to {MAX_MOVE_COUNT}", format_token(.token))]
    InvalidCount { token: String, min: u32 },
    #[error(
        "unknown move \"{}\"{}; this ruleset has: {}",
        format_token(.token),
        format_suggestion(.suggestion.as_deref()),
        escape_control_characters(&.valid_moves.join(", "))
    )]
    Unknown {
        token: String,
        suggestion: Option<String>,
        valid_moves: Vec<String>,
    },
}

/// Truncates and escapes `token` for an error message.
fn format_token(token: &str) -> String {
    escape_control_characters(&format!("{token:.60}"))
}

fn format_suggestion(suggestion: Option<&str>) -> String {
    suggestion.map_or_else(String::new, |name| {
        format!(" (did you mean \"{}\"?)", escape_control_characters(name))
    })
}

/// Parses the whitespace-separated moves in `text`, expanding repetitions such as `left*3`.
pub fn parse_moves(
    rules: &Rules,
    text: &str,
) -> Result<impl Iterator<Item = Move> + use<>, MoveParseError> {
    let (mut moves, mut move_count) = (Vec::new(), 0);
    for token in text.trim_start_matches('\u{feff}').split_whitespace() {
        let (move_text, repeat_count) = match token.split_once('*') {
            Some((move_text, repeat_count)) => (move_text, parse_count(token, repeat_count, 0)?),
            None => (token, 1),
        };
        let parsed = parse_move(rules, move_text)?;
        let ticks = if let Move::Wait(ticks) = parsed {
            ticks
        } else {
            1
        };
        move_count += u64::from(repeat_count) * u64::from(ticks.max(1));
        if move_count > MAX_MOVE_COUNT {
            return Err(MoveParseError::TooMany {
                token: token.into(),
            });
        }
        moves.push(std::iter::repeat_n(parsed, repeat_count as usize));
    }
    Ok(moves.into_iter().flatten())
}

fn parse_count(token: &str, digits: &str, min: u32) -> Result<u32, MoveParseError> {
    let number = digits
        .parse()
        .ok()
        .filter(|number| (min..=MAX_MOVE_COUNT as u32).contains(number));
    number.ok_or_else(|| MoveParseError::InvalidCount {
        token: token.into(),
        min,
    })
}

fn parse_move(rules: &Rules, token: &str) -> Result<Move, MoveParseError> {
    let lowercase = token.to_lowercase();
    match lowercase.split_once(':') {
        Some(("wait", ticks)) => return parse_count(token, ticks, 0).map(Move::Wait),
        Some(("charge", ticks)) => return parse_count(token, ticks, 0).map(Move::Charge),
        Some(("choose", index)) => {
            return Ok(Move::Choose(parse_count(token, index, 1)? as usize - 1));
        }
        None if lowercase == "undo" => return Ok(Move::Undo),
        _ => {}
    }
    let (constructor, name): (fn(usize) -> Move, _) = match token.split_at_checked(1) {
        Some(("+", name)) => (Move::Press, name),
        Some(("-", name)) => (Move::Release, name),
        _ => (Move::Tap, token),
    };
    let names = rules.actions.iter().map(|action| action.name.as_str());
    find_ignoring_case(name, names.clone())
        .and_then(|name| rules.find_action(name))
        .map(constructor)
        .ok_or_else(|| {
            let valid_moves = names.chain(["wait:N", "choose:N", "undo"]);
            let valid_moves = Vec::from_iter(valid_moves.map(String::from));
            MoveParseError::Unknown {
                token: token.into(),
                suggestion: find_closest_name(name, &valid_moves).cloned(),
                valid_moves,
            }
        })
}

impl Move {
    /// Formats this move in the notation that [`parse_moves`] accepts.
    pub fn to_notation(self, rules: &Rules) -> String {
        match self {
            Self::Tap(action) => rules.actions[action].name.clone(),
            Self::Press(action) => format!("+{}", rules.actions[action].name),
            Self::Release(action) => format!("-{}", rules.actions[action].name),
            Self::Wait(ticks) => format!("wait:{ticks}"),
            Self::Charge(ticks) => format!("charge:{ticks}"),
            Self::Choose(index) => format!("choose:{}", index + 1),
            Self::Undo => "undo".into(),
        }
    }

    /// Returns the inputs that perform this move. [`Move::Undo`] has none, as the `history` crate implements it.
    pub fn to_inputs(self) -> impl Iterator<Item = Input> {
        let (input, repeat_count, final_input) = match self {
            Self::Tap(action) => (Input::Press(action), 1, Some(Input::Release(action))),
            Self::Press(action) => (Input::Press(action), 1, None),
            Self::Release(action) => (Input::Release(action), 1, None),
            Self::Wait(ticks) => (Input::Tick, ticks as usize, None),
            Self::Charge(ticks) => (Input::Charge(ticks), 1, None),
            Self::Choose(index) => (Input::Choose(index), 1, None),
            Self::Undo => (Input::Tick, 0, None),
        };
        std::iter::repeat_n(input, repeat_count).chain(final_input)
    }
}
