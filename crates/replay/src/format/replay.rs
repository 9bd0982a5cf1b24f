//! Parses a replay file, up to its last complete block.

use luamino_script::OptionValues;

use super::block_summary::BlockSummary;
use super::blocks::Blocks;
use super::bytes::{ByteReader, FormatResult};
use super::encoder::ReplayEncoder;
use super::header::{HeaderBlock, ReplayHeader};
use crate::error::ReplayError;
use crate::input_log::{InputLog, LogPosition};

pub struct Replay {
    pub header: ReplayHeader,
    pub input_log: InputLog,
    pub blocks: Vec<BlockEnd>,
    /// The summary of the last block.
    pub last_block: BlockSummary,
    /// The file has bytes after its last complete block.
    pub is_truncated: bool,
    /// The encoder state after the last complete block, for appending to the file.
    pub encoder: ReplayEncoder,
}

/// The log position at which a play block ends, and the summary that the block records for it.
pub struct BlockEnd {
    pub position: LogPosition,
    pub summary: BlockSummary,
}

impl Replay {
    pub fn parse(file: &[u8]) -> FormatResult<Self> {
        let bodies = Blocks::split(file)?;
        let mut header_block = HeaderBlock::read(bodies.version, bodies.header)?;
        let mut input_log = header_block.read_input_log()?;
        let mut encoder = ReplayEncoder::new(bodies.version, bodies.checksum, &input_log)?;
        let mut blocks = Vec::with_capacity(bodies.play_blocks.len());
        for body in &bodies.play_blocks {
            let mut block = ByteReader::new(body);
            let summary = BlockSummary::decode(&mut block)?;
            encoder.decode_play(block, &mut input_log)?;
            let position = input_log.end();
            blocks.push(BlockEnd { position, summary });
        }
        Ok(Self {
            header: header_block.header,
            input_log,
            last_block: blocks
                .last()
                .ok_or(ReplayError::TruncatedBeforePlay)?
                .summary,
            blocks,
            is_truncated: bodies.is_truncated,
            encoder,
        })
    }

    /// Returns the header, the option values and the last block's summary, without decoding scripts or inputs.
    pub fn parse_metadata(file: &[u8]) -> FormatResult<(ReplayHeader, OptionValues, BlockSummary)> {
        let bodies = Blocks::split(file)?;
        let mut header_block = HeaderBlock::read(bodies.version, bodies.header)?;
        let last_body = bodies
            .play_blocks
            .last()
            .ok_or(ReplayError::TruncatedBeforePlay)?;
        let summary = BlockSummary::decode(&mut ByteReader::new(last_body))?;
        let options = header_block.read_option_values()?;
        Ok((header_block.header, options, summary))
    }

    /// Returns an input log with the game's initial scripts and start options, and no events.
    pub fn parse_initial_log(file: &[u8]) -> FormatResult<InputLog> {
        let bodies = Blocks::split(file)?;
        let mut header_block = HeaderBlock::read(bodies.version, bodies.header)?;
        header_block.read_input_log()
    }
}
