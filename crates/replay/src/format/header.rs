//! The header block of a replay: the ruleset, its scripts, and the game's start options.

use luamino_engine::Edition;
use luamino_script::{LoadOptions, OptionValues, ScriptId, StartOptions};

use super::bytes::{ByteReader, FormatResult, write_bytes, write_varint};
use super::data::{read_save, write_data};
use super::scripts::{read_script_id, read_scripts, write_script_id, write_scripts};
use crate::error::ReplayError;
use crate::input_log::InputLog;

const MAX_OPTION_BYTES: usize = 1 << 16;

/// Identifies the ruleset that a game belongs to, regardless of edits to its scripts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RulesetId {
    pub main: ScriptId,
    /// The hash of the mod's `ModLocation`. It distinguishes mods of the same name without revealing their paths.
    pub path_hash: u64,
}

impl RulesetId {
    /// The `path_hash` of scripts that came from a replay or a room. It matches no ruleset.
    pub const DETACHED_HASH: u64 = u64::MAX;

    pub fn is_detached(&self) -> bool {
        self.path_hash == Self::DETACHED_HASH
    }
}

#[derive(Clone, Debug)]
pub struct ReplayHeader {
    /// The start time in Unix seconds, or 0 if it is not recorded.
    pub started_at: u64,
    pub ruleset_id: RulesetId,
    /// The value of `rules.name`.
    pub name: String,
}

impl ReplayHeader {
    pub(super) fn encode(&self, input_log: &InputLog) -> Vec<u8> {
        let mut output = Vec::new();
        write_varint(&mut output, input_log.load_options.edition.number().into());
        write_varint(&mut output, self.started_at);
        write_script_id(&mut output, &self.ruleset_id.main);
        write_varint(&mut output, self.ruleset_id.path_hash);
        write_bytes(&mut output, &self.name);
        write_scripts(&mut output, &input_log.scripts, None);
        write_start_values(&mut output, input_log);
        output
    }
}

/// A header block that is parsed up to the scripts, which is all that a menu needs.
pub(super) struct HeaderBlock<'a> {
    pub header: ReplayHeader,
    version: u16,
    edition: Edition,
    reader: ByteReader<'a>,
}

impl<'a> HeaderBlock<'a> {
    pub(super) fn read(version: u16, body: &'a [u8]) -> FormatResult<Self> {
        let mut reader = ByteReader::new(body);
        let edition = match version {
            1 => Edition::FIRST,
            _ => read_edition(&mut reader)?,
        };
        let header = ReplayHeader {
            started_at: reader.read_varint()?,
            ruleset_id: RulesetId {
                main: read_script_id(&mut reader)?,
                path_hash: reader.read_varint()?,
            },
            name: reader.read_string()?,
        };
        Ok(Self {
            header,
            version,
            edition,
            reader,
        })
    }

    /// Parses the rest of the block into an input log that has no events yet.
    pub(super) fn read_input_log(&mut self) -> FormatResult<InputLog> {
        let block = &mut self.reader;
        let mut values = StartValues::default();
        if self.version == 1 {
            values.start.seed = block.read_varint()?;
            values.start.pieces = block.read_string()?;
            values.start.board = block.read_optional(ByteReader::read_string)?;
        }
        let scripts = read_scripts(block, None)?;
        if self.version > 1 {
            values = read_start_values(block)?;
        }
        if !block.is_empty() {
            return Err(ReplayError::corrupt("its header has bytes left over"));
        }
        let load_options = LoadOptions {
            edition: self.edition,
            options: values.options,
            ..LoadOptions::default()
        };
        Ok(InputLog::new(load_options, scripts.into(), values.start))
    }

    /// Reads the option values without decompressing the scripts. Call this instead of [`Self::read_input_log`].
    pub(super) fn read_option_values(&mut self) -> FormatResult<OptionValues> {
        if self.version == 1 {
            return Ok(OptionValues::new());
        }
        let _scripts = self.reader.read_bytes()?;
        while !self.reader.is_empty() {
            let name = self.reader.read_string()?;
            let value = self.reader.read_bytes()?;
            if name == "options" {
                return read_options(value);
            }
        }
        Ok(OptionValues::new())
    }
}

fn read_edition(block: &mut ByteReader) -> FormatResult<Edition> {
    let number = block.read_varint()?;
    let supported_edition = u32::try_from(number).ok().and_then(Edition::from_number);
    match supported_edition {
        Some(edition) => Ok(edition),
        None if number == 0 => Err(ReplayError::corrupt("its edition is 0")),
        None => Err(ReplayError::NewerVersion(format!(
            "it needs edition {number} of the engine, and this one has up to {}",
            Edition::CURRENT.number()
        ))),
    }
}

/// Writes the start options as name-value pairs. Unused ones are omitted, so that older readers can open the file.
fn write_start_values(output: &mut Vec<u8>, input_log: &InputLog) {
    let start = &input_log.start;
    let mut write_entry = |name: &str, value: &[u8]| {
        write_bytes(output, name);
        write_bytes(output, value);
    };
    write_entry("seed", &start.seed.to_le_bytes());
    if !start.pieces.is_empty() {
        write_entry("pieces", start.pieces.as_bytes());
    }
    if let Some(board) = &start.board {
        write_entry("board", board.as_bytes());
    }
    if !input_log.load_options.options.is_empty() {
        let mut options = Vec::new();
        for (name, value) in &input_log.load_options.options {
            write_bytes(&mut options, name);
            write_bytes(&mut options, value);
        }
        write_entry("options", &options);
    }
    if !start.save.entries().is_empty() {
        let mut save = Vec::new();
        write_data(&mut save, &start.save);
        write_entry("save", &save);
    }
}

#[derive(Default)]
struct StartValues {
    start: StartOptions,
    options: OptionValues,
}

fn read_start_values(block: &mut ByteReader) -> FormatResult<StartValues> {
    let mut values = StartValues::default();
    let start = &mut values.start;
    while !block.is_empty() {
        match block.read_string()?.as_str() {
            "seed" => {
                let bytes = block.read_bytes()?.try_into();
                let bytes = bytes.map_err(|_| ReplayError::corrupt("its seed is not 8 bytes"))?;
                start.seed = u64::from_le_bytes(bytes);
            }
            "pieces" => start.pieces = block.read_string()?,
            "board" => start.board = Some(block.read_string()?),
            "options" => values.options = read_options(block.read_bytes()?)?,
            "save" => start.save = read_save(block.read_bytes()?)?,
            name => {
                let detail = format!("it has the unknown start value \"{name:.40}\"");
                return Err(ReplayError::NewerVersion(detail));
            }
        }
    }
    Ok(values)
}

fn read_options(bytes: &[u8]) -> FormatResult<OptionValues> {
    if bytes.len() > MAX_OPTION_BYTES {
        return Err(ReplayError::corrupt("its options are too long"));
    }
    let mut reader = ByteReader::new(bytes);
    let mut options = OptionValues::new();
    while !reader.is_empty() {
        options.insert(reader.read_string()?, reader.read_string()?);
    }
    Ok(options)
}
