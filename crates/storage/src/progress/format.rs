//! The format of a progress file: a signature, a version, one ruleset's `game.save`, and a CRC-32.

use std::io::{self, ErrorKind};

use luamino_replay::{MAX_SAVE_BYTES, read_save, write_data};
use luamino_script::Data;

const MAGIC: &[u8] = b"luamino progress\x1a";
const VERSION: u16 = 1;

pub(super) fn encode_progress(save: &Data) -> io::Result<Vec<u8>> {
    let mut body = Vec::new();
    write_data(&mut body, save);
    if body.len() > MAX_SAVE_BYTES {
        let message = format!("too large: the limit is {} MB", MAX_SAVE_BYTES >> 20);
        return Err(io::Error::new(ErrorKind::FileTooLarge, message));
    }
    let checksum = crc32fast::hash(&body).to_le_bytes();
    Ok([MAGIC, &VERSION.to_le_bytes(), &body, &checksum].concat())
}

/// Decodes a progress file. A corrupt file gives an error of kind `InvalidData`.
pub fn decode_progress(file: &[u8]) -> io::Result<Data> {
    let create_corruption_error =
        || io::Error::new(ErrorKind::InvalidData, "this progress is damaged");
    let rest = file
        .strip_prefix(MAGIC)
        .ok_or_else(create_corruption_error)?;
    let (version, rest) = rest
        .split_first_chunk()
        .ok_or_else(create_corruption_error)?;
    let version = u16::from_le_bytes(*version);
    if version > VERSION {
        return Err(io::Error::other(format!(
            "this progress is from a newer version of luamino: its format is {version}, and this one reads up to {VERSION}"
        )));
    }
    let (body, checksum) = rest
        .split_last_chunk()
        .ok_or_else(create_corruption_error)?;
    if version == 0 || crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
        return Err(create_corruption_error());
    }
    read_save(body).map_err(|_| create_corruption_error())
}
