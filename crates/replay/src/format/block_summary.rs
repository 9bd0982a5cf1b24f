//! The summary at the start of each play block: statistics for menus, and a digest that detects a desync on playback.

use std::fmt;

use luamino_engine::{Edition, Engine, Outcome, Stat};
use luamino_script::Snapshot;

use super::bytes::{
    ByteReader, FormatResult, write_bytes, write_float, write_optional, write_varint,
};
use super::data::write_data;
use crate::error::ReplayError;

const WON: u8 = 1;
const LOST: u8 = 2;
const PRACTICE: u8 = 4;
const NO_DIGEST: u8 = 8;
const HAS_STAT: u8 = 16;

/// The result and statistics of a game, finished or not, at the end of a play block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockSummary {
    pub outcome: Option<Outcome>,
    pub is_practice: bool,
    pub score: i64,
    pub lines: u64,
    /// The number of pieces placed.
    pub placed: u64,
    pub tick: u64,
    /// The result of `compute_digest`, which only some blocks have.
    digest: Option<u32>,
    /// The bit pattern of [`Self::stat`], so that the struct can implement `Eq`.
    stat_bits: Option<u64>,
}

impl BlockSummary {
    pub(super) fn new(engine: &Engine, digest: Option<u32>, is_practice: bool) -> Self {
        Self {
            outcome: engine.outcome(),
            is_practice,
            score: engine.score,
            lines: engine.lines(),
            placed: engine.placed_count(),
            tick: engine.ticks(),
            digest,
            stat_bits: None,
        }
    }

    /// Returns the game's headline stat, if that is a key of `game.state` and the block records it.
    pub fn stat(&self) -> Option<f64> {
        self.stat_bits.map(f64::from_bits)
    }

    pub(crate) fn with_stat_from(self, snapshot: &Snapshot) -> Self {
        let is_won = self.outcome == Some(Outcome::Won);
        let stat = match snapshot.engine().rules().summary_stats(is_won).next() {
            Some(Stat::State(key)) => snapshot.state().get(key).as_number(),
            _ => None,
        };
        Self {
            stat_bits: stat.filter(|stat| stat.is_finite()).map(f64::to_bits),
            ..self
        }
    }

    pub(crate) fn from_engine(engine: &Engine, is_practice: bool) -> Self {
        Self::new(engine, None, is_practice)
    }

    pub(crate) fn from_snapshot(snapshot: &Snapshot, edition: Edition, is_practice: bool) -> Self {
        Self::new(
            snapshot.engine(),
            Some(compute_digest(snapshot, edition)),
            is_practice,
        )
    }

    pub(crate) fn has_digest(&self) -> bool {
        self.digest.is_some()
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let mut flags = match self.outcome {
            None => 0,
            Some(Outcome::Won) => WON,
            Some(Outcome::Lost) => LOST,
        };
        if self.is_practice {
            flags |= PRACTICE;
        }
        if self.digest.is_none() {
            flags |= NO_DIGEST;
        }
        if self.stat_bits.is_some() {
            flags |= HAS_STAT;
        }
        let mut output = vec![flags];
        for number in [self.score as u64, self.lines, self.placed, self.tick] {
            write_varint(&mut output, number);
        }
        if let Some(digest) = self.digest {
            output.extend(digest.to_le_bytes());
        }
        if let Some(stat) = self.stat() {
            write_float(&mut output, stat);
        }
        output
    }

    pub(super) fn decode(block: &mut ByteReader) -> FormatResult<Self> {
        let flags = block.read_byte()?;
        let outcome = match flags & !(PRACTICE | NO_DIGEST | HAS_STAT) {
            0 => None,
            WON => Some(Outcome::Won),
            LOST => Some(Outcome::Lost),
            _ => return Err(ReplayError::corrupt("it has an unknown result")),
        };
        Ok(Self {
            outcome,
            is_practice: flags & PRACTICE != 0,
            score: block.read_varint()? as i64,
            lines: block.read_varint()?,
            placed: block.read_varint()?,
            tick: block.read_varint()?,
            digest: match flags & NO_DIGEST {
                0 => Some(u32::from_le_bytes(block.read_array()?)),
                _ => None,
            },
            stat_bits: match flags & HAS_STAT {
                0 => None,
                _ => Some(block.read_float()?.to_bits()),
            },
        })
    }
}

impl fmt::Display for BlockSummary {
    fn fmt(&self, output: &mut fmt::Formatter<'_>) -> fmt::Result {
        output.write_str(self.outcome.map_or("unfinished", |outcome| outcome.name()))?;
        if self.is_practice {
            output.write_str(", practice")?;
        }
        write!(output, ", score {}, lines {}", self.score, self.lines)?;
        write!(output, ", placed {}, tick {}", self.placed, self.tick)?;
        if let Some(stat) = self.stat() {
            write!(output, ", figure {stat}")?;
        }
        match self.digest {
            Some(digest) => write!(output, ", digest {digest:08x}"),
            None => Ok(()),
        }
    }
}

/// Returns the CRC-32 of the field, the pieces, `game.state` and `game.save`: the part of `run --json` that
/// [`BlockSummary`] lacks. Stored replays depend on every byte that is hashed here.
pub fn compute_digest(snapshot: &Snapshot, edition: Edition) -> u32 {
    let engine = snapshot.engine();
    let rules = engine.rules();
    let mut output = Vec::new();
    write_bytes(&mut output, engine.field().to_picture_rows().concat());
    let piece = engine.piece();
    write_optional(
        &mut output,
        piece.map(|piece| piece.queued_piece.to_notation(rules)),
        write_bytes,
    );
    output.extend(piece.map(|piece| piece.pose.rotation));
    let cells = piece.iter().flat_map(|piece| piece.cells(rules));
    output.extend(cells.flat_map(|cell| [cell.x as u8, cell.y as u8]));
    let queue: Vec<String> = engine
        .previews()
        .map(|queued_piece| queued_piece.to_notation(rules))
        .collect();
    write_bytes(&mut output, queue.join(" "));
    write_optional(
        &mut output,
        engine.held.as_ref().map(|held| held.to_notation(rules)),
        write_bytes,
    );
    write_data(&mut output, snapshot.state());
    // In the first edition, `rules.save` was an ordinary key with no meaning to the engine.
    if edition != Edition::FIRST && !snapshot.save().entries().is_empty() {
        write_data(&mut output, snapshot.save());
    }
    crc32fast::hash(&output)
}
