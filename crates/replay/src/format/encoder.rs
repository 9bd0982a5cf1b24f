//! Encodes and decodes the input log in play blocks: one byte for most inputs, and one for a run of ticks.

use std::sync::Arc;

use luamino_engine::{Engine, Handling, MAX_ACTIONS};
use luamino_script::{ScriptBundle, Snapshot};

use super::block_summary::{BlockSummary, compute_digest};
use super::blocks::{RunningChecksum, VERSION};
use super::bytes::{ByteReader, FormatResult, write_float, write_optional, write_varint};
use super::header::ReplayHeader;
use super::limits::FileTotals;
use super::scripts::{read_scripts, write_scripts};
use crate::error::ReplayError;
use crate::input_log::{InputLog, LogEvent, LogPosition};

const PRESS: u8 = 0x00;
const RELEASE: u8 = 0x40;
/// The opcode `SHORT_WAIT + n`, below `WAIT`, encodes a wait of `n + 1` ticks.
const SHORT_WAIT: u8 = 0x80;
const WAIT: u8 = 0xe0;
const RELEASE_ALL: u8 = 0xe1;
const CHOOSE: u8 = 0xe2;
const HANDLING: u8 = 0xe3;
const UNDO: u8 = 0xe4;
const EDIT: u8 = 0xe5;
const PRACTICE: u8 = 0xe6;
const DISABLE_PROGRESS_SAVING: u8 = 0xe7;
const CHARGE: u8 = 0xe8;
/// Like [`HANDLING`], followed by `repeat_pause` and `soft_drop_carries`.
const FULL_HANDLING: u8 = 0xe9;
const _: () = assert!(MAX_ACTIONS <= (RELEASE - PRESS) as usize);

/// The state at the end of a replay file: everything that encoding the next block depends on.
#[derive(Clone)]
pub struct ReplayEncoder {
    version: u16,
    checksum: RunningChecksum,
    totals: FileTotals,
    is_practice: bool,
    /// The scripts that were written last. An edit stores the text of only those scripts that differ.
    scripts: Arc<ScriptBundle>,
    /// The position in the input log up to which the file is written.
    pub end_position: LogPosition,
}

impl ReplayEncoder {
    /// Writes the signature and the header block to `output`, and returns the encoder for the play blocks.
    pub fn begin(
        header: &ReplayHeader,
        input_log: &InputLog,
        output: &mut Vec<u8>,
    ) -> FormatResult<Self> {
        let mut encoder = Self::new(VERSION, RunningChecksum::write_signature(output), input_log)?;
        encoder
            .checksum
            .append_block(&header.encode(input_log), output)?;
        Ok(encoder)
    }

    pub(super) fn new(
        version: u16,
        checksum: RunningChecksum,
        input_log: &InputLog,
    ) -> FormatResult<Self> {
        let mut totals = FileTotals::default();
        totals.add_scripts(&input_log.scripts)?;
        Ok(Self {
            version,
            checksum,
            totals,
            is_practice: input_log.start.is_prepared(),
            scripts: input_log.scripts.clone(),
            end_position: LogPosition::default(),
        })
    }

    /// Appends a block with the input log up to `end`, summarised from `engine`. The block has a digest if `snapshot`
    /// is given. Fails if the file would exceed a limit of the format; the encoder must then be discarded.
    pub fn append_play_block(
        &mut self,
        input_log: &InputLog,
        end: LogPosition,
        engine: &Engine,
        snapshot: Option<&Snapshot>,
        output: &mut Vec<u8>,
    ) -> FormatResult<()> {
        let play_bytes = self.encode_play(input_log, end)?;
        let digest =
            snapshot.map(|snapshot| compute_digest(snapshot, input_log.load_options.edition));
        let mut summary = BlockSummary::new(engine, digest, self.is_practice);
        if let Some(snapshot) = snapshot.filter(|_| self.version > 1) {
            summary = summary.with_stat_from(snapshot);
        }
        let mut block = summary.encode();
        block.extend(play_bytes);
        self.checksum.append_block(&block, output)
    }

    /// Returns the number of bytes encoded so far.
    pub fn file_size(&self) -> usize {
        self.checksum.file_size
    }

    /// Returns whether every block needs a digest, as in format version 1. A resumed file keeps its version.
    pub fn needs_every_digest(&self) -> bool {
        self.version == 1
    }

    fn track_event(&mut self, event: &LogEvent) -> FormatResult<()> {
        self.is_practice |= matches!(
            event,
            LogEvent::Undo
                | LogEvent::Edit(_)
                | LogEvent::Practice
                | LogEvent::DisableProgressSaving
        );
        self.totals.add_event(event)
    }

    fn encode_play(&mut self, input_log: &InputLog, end: LogPosition) -> FormatResult<Vec<u8>> {
        let mut output = Vec::new();
        for timed_event in &input_log.events[self.end_position.event_count..end.event_count] {
            self.write_wait(&mut output, timed_event.ticks)?;
            self.track_event(&timed_event.event)?;
            self.write_event(&mut output, &timed_event.event);
        }
        self.write_wait(&mut output, end.ticks)?;
        self.end_position = end;
        Ok(output)
    }

    fn write_wait(&mut self, output: &mut Vec<u8>, end_tick: u64) -> FormatResult<()> {
        let ticks = end_tick - self.end_position.ticks;
        self.end_position.ticks = end_tick;
        if ticks > u64::from(WAIT - SHORT_WAIT) {
            output.push(WAIT);
            write_varint(output, ticks);
        } else if ticks > 0 {
            output.push(SHORT_WAIT + (ticks - 1) as u8);
        }
        self.totals.add_ticks(ticks)
    }

    fn write_event(&mut self, output: &mut Vec<u8>, event: &LogEvent) {
        match event {
            LogEvent::Press(action) => output.push(PRESS + *action as u8),
            LogEvent::Release(action) => output.push(RELEASE + *action as u8),
            LogEvent::ReleaseAll => output.push(RELEASE_ALL),
            LogEvent::Choose(index) => {
                output.push(CHOOSE);
                write_varint(output, *index as u64);
            }
            LogEvent::Charge(ticks) => {
                output.push(CHARGE);
                write_varint(output, u64::from(*ticks));
            }
            LogEvent::Handling(handling) => write_handling(output, handling),
            LogEvent::Undo => output.push(UNDO),
            LogEvent::Edit(scripts) => {
                output.push(EDIT);
                write_scripts(output, scripts, Some(&self.scripts));
                self.scripts = scripts.clone();
            }
            LogEvent::Practice => output.push(PRACTICE),
            LogEvent::DisableProgressSaving => output.push(DISABLE_PROGRESS_SAVING),
        }
    }

    /// Appends the events of `block` to `input_log`, and updates the encoder as if it had written that block.
    pub(super) fn decode_play(
        &mut self,
        mut block: ByteReader,
        input_log: &mut InputLog,
    ) -> FormatResult<()> {
        while !block.is_empty() {
            let ticks = match block.read_byte()? {
                opcode @ SHORT_WAIT..WAIT => u64::from(opcode - SHORT_WAIT) + 1,
                WAIT => block.read_varint()?,
                opcode => {
                    let event = self.read_event(opcode, &mut block)?;
                    self.track_event(&event)?;
                    input_log.push(event);
                    continue;
                }
            };
            self.totals.add_ticks(ticks)?;
            input_log.ticks += ticks;
        }
        self.end_position = input_log.end();
        Ok(())
    }

    fn read_event(&mut self, opcode: u8, block: &mut ByteReader) -> FormatResult<LogEvent> {
        Ok(match opcode {
            PRESS..RELEASE => LogEvent::Press(usize::from(opcode - PRESS)),
            RELEASE..SHORT_WAIT => LogEvent::Release(usize::from(opcode - RELEASE)),
            RELEASE_ALL => LogEvent::ReleaseAll,
            CHOOSE => LogEvent::Choose(block.read_varint()?.try_into().unwrap_or(usize::MAX)),
            CHARGE => LogEvent::Charge(block.read_varint()?.try_into().unwrap_or(u32::MAX)),
            HANDLING | FULL_HANDLING => LogEvent::Handling(Box::new(read_handling(opcode, block)?)),
            UNDO => LogEvent::Undo,
            EDIT => {
                self.scripts = Arc::new(read_scripts(block, Some(&self.scripts))?);
                LogEvent::Edit(self.scripts.clone())
            }
            PRACTICE => LogEvent::Practice,
            DISABLE_PROGRESS_SAVING => LogEvent::DisableProgressSaving,
            _ => {
                return Err(ReplayError::NewerVersion(format!(
                    "it has a record of the unknown kind {opcode}"
                )));
            }
        })
    }
}

fn write_handling(output: &mut Vec<u8>, handling: &Handling) {
    let is_full = handling.repeat_pause.is_some() || handling.soft_drop_carries.is_some();
    output.push(if is_full { FULL_HANDLING } else { HANDLING });
    for value in [handling.das, handling.arr, handling.soft_drop_rate] {
        write_optional(output, value, write_float);
    }
    write_float(output, handling.drop_guard);
    if is_full {
        write_optional(output, handling.repeat_pause, write_float);
        write_optional(output, handling.soft_drop_carries.map(u8::from), Vec::push);
    }
}

fn read_handling(opcode: u8, block: &mut ByteReader) -> FormatResult<Handling> {
    let mut handling = Handling {
        das: block.read_optional(ByteReader::read_float)?,
        arr: block.read_optional(ByteReader::read_float)?,
        soft_drop_rate: block.read_optional(ByteReader::read_float)?,
        drop_guard: block.read_float()?,
        ..Handling::default()
    };
    if opcode == FULL_HANDLING {
        handling.repeat_pause = block.read_optional(ByteReader::read_float)?;
        handling.soft_drop_carries = block
            .read_optional(ByteReader::read_byte)?
            .map(|byte| byte != 0);
    }
    Ok(handling)
}
