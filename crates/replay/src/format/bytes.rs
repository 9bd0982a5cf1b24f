//! Encodes and decodes the primitive values of the replay format: varints, floats, byte strings and optionals.

use std::hash::Hasher;

use fnv::FnvHasher;

use crate::error::ReplayError;

/// The result of encoding or decoding.
pub(super) type FormatResult<T> = Result<T, ReplayError>;

/// Returns the FNV-1a hash of `bytes`, which is stable across machines and versions.
pub fn hash_bytes(bytes: &[u8]) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(bytes);
    hasher.finish()
}

/// Appends `number` as an unsigned LEB128 varint: seven bits per byte, least significant first.
pub(super) fn write_varint(output: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        output.push(number as u8 | 0x80);
        number >>= 7;
    }
    output.push(number as u8);
}

/// Appends the length of `bytes` as a varint, and then `bytes`.
pub fn write_bytes(output: &mut Vec<u8>, bytes: impl AsRef<[u8]>) {
    write_varint(output, bytes.as_ref().len() as u64);
    output.extend(bytes.as_ref());
}

pub(super) fn write_optional<T>(
    output: &mut Vec<u8>,
    value: Option<T>,
    write_value: fn(&mut Vec<u8>, T),
) {
    output.push(value.is_some().into());
    if let Some(value) = value {
        write_value(output, value);
    }
}

pub(super) fn write_float(output: &mut Vec<u8>, float: f64) {
    output.extend(float.to_le_bytes());
}

/// A cursor over the unread bytes of a block.
pub(super) struct ByteReader<'a>(&'a [u8]);

impl<'a> ByteReader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn read_slice(&mut self, count: u64) -> FormatResult<&'a [u8]> {
        let slice = usize::try_from(count)
            .ok()
            .and_then(|count| self.0.split_off(..count));
        slice.ok_or_else(|| ReplayError::corrupt("a block claims more bytes than it holds"))
    }

    pub(super) fn read_array<const N: usize>(&mut self) -> FormatResult<[u8; N]> {
        self.read_slice(N as u64)
            .map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    pub(super) fn read_byte(&mut self) -> FormatResult<u8> {
        self.read_array().map(|[byte]| byte)
    }

    pub(super) fn read_bool(&mut self) -> FormatResult<bool> {
        bool::try_from(self.read_byte()?)
            .map_err(|_| ReplayError::corrupt("a flag is neither 0 nor 1"))
    }

    pub(super) fn read_float(&mut self) -> FormatResult<f64> {
        self.read_array().map(f64::from_le_bytes)
    }

    pub(super) fn read_varint(&mut self) -> FormatResult<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.read_byte()?;
            number |= u128::from(byte & 0x7f) << shift;
            if let (..0x80, Ok(number)) = (byte, u64::try_from(number)) {
                return Ok(number);
            }
        }
        Err(ReplayError::corrupt("a number has more than 64 bits"))
    }

    pub(super) fn read_bytes(&mut self) -> FormatResult<&'a [u8]> {
        let count = self.read_varint()?;
        self.read_slice(count)
    }

    pub(super) fn read_string(&mut self) -> FormatResult<String> {
        String::from_utf8(self.read_bytes()?.into())
            .map_err(|_| ReplayError::corrupt("a text is not UTF-8"))
    }

    pub(super) fn read_optional<T>(
        &mut self,
        read_value: fn(&mut Self) -> FormatResult<T>,
    ) -> FormatResult<Option<T>> {
        self.read_bool()?.then(|| read_value(self)).transpose()
    }
}
