//! The messages between a TBP frontend and a bot. Unknown message types and fields are ignored.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::bag::{Bag, PieceCounts, count_pieces};
use crate::error::ParseError;
use crate::framing::{deserialize_message, parse_object};
use crate::moves::{Move, PieceType};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FrontendMessage {
    Rules {
        /// The built-in bot accepts any randomizer, so this is not deserialised.
        #[serde(skip_deserializing)]
        randomizer: &'static str,
    },
    Start(StartMessage),
    Suggest,
    Play {
        #[serde(rename = "move")]
        tbp_move: Move,
    },
    NewPiece {
        piece: PieceType,
    },
    Stop,
    Quit,
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StartMessage {
    pub(crate) hold: Option<PieceType>,
    /// The piece queue, starting with the falling piece.
    pub(crate) queue: Vec<PieceType>,
    /// The number of consecutive clears so far.
    #[serde(default, deserialize_with = "deserialize_count")]
    pub(crate) combo: u32,
    #[serde(default, deserialize_with = "deserialize_flag")]
    pub(crate) back_to_back: bool,
    /// The rows of the board, from the bottom up.
    pub(crate) board: Vec<Vec<Option<char>>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) randomizer: Option<Randomizer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Randomizer {
    SevenBag {
        /// The pieces that remain in the bag after the queue.
        bag_state: BTreeSet<PieceType>,
    },
    /// Our bot makes no use of these fields, so it accepts any form of them.
    GeneralBag {
        #[serde(skip_deserializing)]
        current_bag: PieceCounts,
        #[serde(skip_deserializing)]
        filled_bag: PieceCounts,
    },
    #[serde(other)]
    Unknown,
}

impl Randomizer {
    pub(crate) fn to_bag(&self) -> Option<Bag> {
        match self {
            Self::SevenBag { bag_state } => Bag::new(
                count_pieces(bag_state.iter().copied()),
                count_pieces(PieceType::ALL),
            ),
            Self::GeneralBag {
                current_bag,
                filled_bag,
            } => Bag::new(current_bag.clone(), filled_bag.clone()),
            Self::Unknown => None,
        }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum BotMessage {
    /// A frontend does not use these fields, so they are not deserialised and any value is accepted.
    Info {
        #[serde(skip_deserializing)]
        name: &'static str,
        #[serde(skip_deserializing)]
        version: &'static str,
        #[serde(skip_deserializing)]
        author: &'static str,
        #[serde(skip_deserializing)]
        features: Vec<String>,
    },
    Ready,
    Error {
        #[serde(default)]
        reason: String,
    },
    Suggestion {
        /// The suggested moves, best first.
        moves: Vec<Move>,
        #[serde(skip_deserializing)]
        move_info: MoveInfo,
    },
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct MoveInfo {
    pub(crate) nodes: u64,
    pub(crate) nps: u64,
    pub(crate) depth: usize,
}

/// Deserialises a combo count. Some frontends count from -1, so a negative number becomes 0.
fn deserialize_count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match Value::deserialize(deserializer)?.as_f64() {
        Some(count) => Ok(count as u32),
        None => Err(Error::custom("combo must be a number")),
    }
}

/// Deserialises a boolean. Some frontends send a count instead, which is true if it is positive.
fn deserialize_flag<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    let value = Value::deserialize(deserializer)?;
    let flag = value.as_bool().or(value.as_f64().map(|count| count > 0.0));
    flag.ok_or_else(|| Error::custom("back_to_back must be true, false or a number"))
}

impl BotMessage {
    /// Parses one line of a bot's output. A blank line gives `Unknown`.
    pub fn parse(line: &str) -> Result<Self, ParseError> {
        parse_object(line)?.map_or(Ok(Self::Unknown), |object| deserialize_message(&object))
    }
}

fn write_json(message: &impl Serialize, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    formatter.write_str(&serde_json::to_string(message).map_err(|_| fmt::Error)?)
}

impl fmt::Display for FrontendMessage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_json(self, formatter)
    }
}

impl fmt::Display for BotMessage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_json(self, formatter)
    }
}
