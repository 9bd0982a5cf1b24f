//! Finds the executable lines of a script, for coverage. Lua's debug API reports them only for closures that have
//! been created, so this parses the line tables of the bytecode, in the format of Lua 5.4's `ldump.c`.

use std::collections::BTreeSet;

use crate::parse::tokenize;

/// The size of the dump's header, including the main function's upvalue count.
const HEADER_BYTES: usize = 32;
/// The line delta which means that the line is in the table of absolute lines.
const ABSOLUTE_LINE_MARKER: i8 = -0x80;
const CLOSING_TOKENS: [&str; 6] = ["end", "else", ")", "}", ",", ";"];

/// Returns the lines of `text` that have instructions in `dump`. Lines with only `CLOSING_TOKENS` are omitted, as their
/// instructions may be unreachable.
pub(super) fn list_executable_lines(text: &str, dump: &[u8]) -> BTreeSet<usize> {
    let mut lines = BTreeSet::new();
    DumpReader(dump.get(HEADER_BYTES..).unwrap_or_default()).read_function(&mut lines);
    let newline_offsets: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let get_line_number =
        |offset: usize| newline_offsets.partition_point(|newline| *newline < offset) + 1;
    let significant_tokens = tokenize(text).filter(|(_, token)| !CLOSING_TOKENS.contains(token));
    &lines
        & &significant_tokens
            .map(|(offset, _)| get_line_number(offset))
            .collect()
}

struct DumpReader<'a>(&'a [u8]);

impl<'a> DumpReader<'a> {
    fn read_bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    /// Reads a big-endian varint of seven bits for each byte. The last byte has its top bit set.
    fn read_size(&mut self) -> Option<usize> {
        let bytes = self.read_bytes(self.0.iter().position(|byte| *byte >= 0x80)? + 1)?;
        Some(
            bytes
                .iter()
                .fold(0, |size, byte| size << 7 | usize::from(byte & 0x7f)),
        )
    }

    fn read_array(&mut self, item_bytes: usize) -> Option<&'a [u8]> {
        let count = self.read_size()?;
        self.read_bytes(count * item_bytes)
    }

    fn read_string(&mut self) -> Option<&'a [u8]> {
        let size = self.read_size()?;
        self.read_bytes(size.saturating_sub(1))
    }

    fn read_function(&mut self, lines: &mut BTreeSet<usize>) -> Option<()> {
        let _source = self.read_string()?;
        let mut line = self.read_size()?;
        let _last_line = self.read_size()?;
        let is_vararg = self.read_bytes(3)?[1] != 0;
        let _code = self.read_array(4)?;
        for _constant in 0..self.read_size()? {
            match self.read_bytes(1)?[0] & 0x0f {
                3 => self.read_bytes(8)?,
                4 => self.read_string()?,
                _ => &[],
            };
        }
        let _upvalues = self.read_array(3)?;
        for _ in 0..self.read_size()? {
            self.read_function(lines)?;
        }
        let line_deltas = self.read_array(1)?;
        let mut absolute_lines = Vec::new();
        for _ in 0..self.read_size()? {
            let _instruction = self.read_size()?;
            absolute_lines.push(self.read_size()?);
        }
        let mut absolute_lines = absolute_lines.into_iter();
        for (index, delta) in line_deltas.iter().enumerate() {
            line = match delta.cast_signed() {
                ABSOLUTE_LINE_MARKER => absolute_lines.next()?,
                delta => line.checked_add_signed(delta.into())?,
            };
            // The line hook never reports the instruction that prepares `...`.
            if index > 0 || !is_vararg {
                lines.insert(line);
            }
        }
        for _local in 0..self.read_size()? {
            let _name_and_scope = (self.read_string()?, self.read_size()?, self.read_size()?);
        }
        (0..self.read_size()?).try_for_each(|_upvalues| self.read_string().map(drop))
    }
}
