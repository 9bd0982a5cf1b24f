//! The framing of a replay file: the signature, and the checksummed blocks that follow it.
//!
//! A block's length has its own checksum; otherwise a corrupt length would look like a truncated file.
//! Each block's CRC-32 continues from the previous one, so dropped or reordered blocks are detected.

use super::bytes::FormatResult;
use crate::error::ReplayError;

pub const MAX_FILE_BYTES: usize = 64 << 20;
/// The format version of newly written files.
pub(super) const VERSION: u16 = 2;
const MAGIC: &[u8; 8] = b"luamino\x1a";
const SIGNATURE_BYTES: usize = MAGIC.len() + 2;
const LENGTH_PREFIX_BYTES: usize = 6;
const CHECKSUM_BYTES: usize = 4;

/// The CRC-32 of all block bodies so far, and the file size up to the end of the last block.
#[derive(Clone, Copy)]
pub(super) struct RunningChecksum {
    crc: u32,
    pub file_size: usize,
}

/// Encodes `length` in 4 bytes, followed by the low 2 bytes of their CRC-32.
fn encode_length_prefix(length: u32) -> [u8; LENGTH_PREFIX_BYTES] {
    let [a, b, c, d] = length.to_le_bytes();
    let [e, f, ..] = crc32fast::hash(&[a, b, c, d]).to_le_bytes();
    [a, b, c, d, e, f]
}

impl RunningChecksum {
    const EMPTY: Self = Self {
        crc: 0,
        file_size: SIGNATURE_BYTES,
    };

    pub(super) fn write_signature(output: &mut Vec<u8>) -> Self {
        output.extend(MAGIC.iter().chain(&VERSION.to_le_bytes()));
        Self::EMPTY
    }

    fn with_block(self, body: &[u8]) -> Self {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.crc);
        hasher.update(body);
        Self {
            crc: hasher.finalize(),
            file_size: self.file_size + LENGTH_PREFIX_BYTES + body.len() + CHECKSUM_BYTES,
        }
    }

    pub(super) fn append_block(&mut self, body: &[u8], output: &mut Vec<u8>) -> FormatResult<()> {
        *self = self.with_block(body);
        if self.file_size > MAX_FILE_BYTES {
            return Err(ReplayError::FileTooLarge);
        }
        output.extend(
            encode_length_prefix(body.len() as u32)
                .iter()
                .chain(body)
                .chain(&self.crc.to_le_bytes()),
        );
        Ok(())
    }
}

/// The bodies of a file's complete blocks.
pub(super) struct Blocks<'a> {
    pub version: u16,
    pub header: &'a [u8],
    pub play_blocks: Vec<&'a [u8]>,
    pub checksum: RunningChecksum,
    /// The file has bytes after its last complete block.
    pub is_truncated: bool,
}

impl<'a> Blocks<'a> {
    pub(super) fn split(file: &'a [u8]) -> FormatResult<Self> {
        // After a power failure, some file systems return zeros for data that was not flushed.
        let trailing_zero_count = file.iter().rev().take_while(|byte| **byte == 0).count();
        let unpadded = &file[..file.len() - trailing_zero_count];
        let version = read_version(file, unpadded)?;
        let mut checksum = RunningChecksum::EMPTY;
        let header = read_next_body(file, unpadded, &mut checksum)?
            .ok_or(ReplayError::TruncatedBeforePlay)?;
        let mut play_blocks = Vec::new();
        while let Some(body) = read_next_body(file, unpadded, &mut checksum)? {
            play_blocks.push(body);
        }
        Ok(Self {
            version,
            header,
            play_blocks,
            checksum,
            is_truncated: checksum.file_size < file.len(),
        })
    }
}

fn read_version(file: &[u8], unpadded: &[u8]) -> FormatResult<u16> {
    if file.is_empty() {
        return Err(ReplayError::EmptyFile);
    }
    if MAGIC.starts_with(unpadded) {
        return Err(ReplayError::TruncatedBeforePlay);
    }
    let rest = file.strip_prefix(MAGIC);
    let rest = rest.ok_or(ReplayError::InvalidSignature)?;
    match u16::from_le_bytes(*rest.first_chunk().ok_or(ReplayError::TruncatedBeforePlay)?) {
        0 => Err(ReplayError::corrupt("its version is 0")),
        version @ ..=VERSION => Ok(version),
        version => Err(ReplayError::NewerVersion(format!(
            "its format is {version}, and this one reads up to {VERSION}"
        ))),
    }
}

/// Returns the body of the block at `checksum.file_size` and advances `checksum`. Returns `None` if the file ends
/// or its trailing zeros begin before the block is complete. `unpadded` is `file` without its trailing zeros.
fn read_next_body<'a>(
    file: &'a [u8],
    unpadded: &[u8],
    checksum: &mut RunningChecksum,
) -> FormatResult<Option<&'a [u8]>> {
    let start = checksum.file_size;
    // A checksum mismatch is truncation, not corruption, if the bytes before the trailing zeros are correct.
    let classify_mismatch = |offset: usize, expected: &[u8]| {
        if expected.starts_with(unpadded.get(offset..).unwrap_or_default()) {
            return Ok(None);
        }
        let detail = format!("the checksum of the block at byte {start} is wrong");
        Err(ReplayError::Corrupt(detail))
    };
    let Some((prefix @ [a, b, c, d, ..], rest)) =
        file[start..].split_first_chunk::<LENGTH_PREFIX_BYTES>()
    else {
        return Ok(None);
    };
    let length = u32::from_le_bytes([*a, *b, *c, *d]);
    if *prefix != encode_length_prefix(length) {
        return classify_mismatch(start, &encode_length_prefix(length));
    }
    if length == 0 || length as usize > MAX_FILE_BYTES {
        return Err(ReplayError::Corrupt(format!(
            "the block at byte {start} claims {length} bytes"
        )));
    }
    let Some((body, rest)) = rest.split_at_checked(length as usize) else {
        return Ok(None);
    };
    let next = checksum.with_block(body);
    let crc = next.crc.to_le_bytes();
    if !rest.starts_with(&crc) {
        return classify_mismatch(next.file_size - CHECKSUM_BYTES, &crc);
    }
    *checksum = next;
    Ok(Some(body))
}
