//! A lossless binary encoding of plain Lua data. Unlike JSON, it preserves key types, NaN and non-UTF-8 strings.

use luamino_script::{Data, OrderedFloat};

use super::bytes::{ByteReader, FormatResult, write_bytes, write_float, write_varint};
use crate::error::ReplayError;

/// The maximum encoded size of a ruleset's progress, in a progress file or in a replay header.
pub const MAX_SAVE_BYTES: usize = 1 << 20;
/// The nesting limit for decoding, which exceeds the limit for a game's snapshots.
const MAX_DEPTH: usize = 128;

/// Appends the encoding of `data` to `output`.
pub fn write_data(output: &mut Vec<u8>, data: &Data) {
    match data {
        Data::Nil => output.push(0),
        Data::Boolean(flag) => output.push(1 + u8::from(*flag)),
        Data::Integer(number) => {
            output.push(3);
            write_varint(output, *number as u64);
        }
        // The bit pattern of a NaN differs between processors, so it is not stored.
        Data::Float(number) if number.0.is_nan() => output.push(4),
        Data::Float(number) => {
            output.push(5);
            write_float(output, number.0);
        }
        Data::Text(text) => {
            output.push(6);
            write_bytes(output, text);
        }
        Data::Table(entries) => {
            output.push(7);
            write_varint(output, entries.len() as u64);
            for (key, value) in entries.iter() {
                write_data(output, key);
                write_data(output, value);
            }
        }
    }
}

/// Decodes a `game.save` table, which must occupy all of `bytes`.
pub fn read_save(bytes: &[u8]) -> FormatResult<Data> {
    if bytes.len() > MAX_SAVE_BYTES {
        return Err(ReplayError::corrupt("its progress is too large"));
    }
    let mut reader = ByteReader::new(bytes);
    match read_data(&mut reader, 0)? {
        table @ Data::Table(_) if reader.is_empty() => Ok(table),
        _ => Err(ReplayError::corrupt("its progress is not one table")),
    }
}

fn read_data(reader: &mut ByteReader, depth: usize) -> FormatResult<Data> {
    Ok(match reader.read_byte()? {
        1 => Data::Boolean(false),
        2 => Data::Boolean(true),
        3 => Data::Integer(reader.read_varint()? as i64),
        4 => Data::Float(OrderedFloat(f64::NAN)),
        5 => Data::Float(OrderedFloat(reader.read_float()?)),
        6 => Data::Text(reader.read_bytes()?.into()),
        7 if depth < MAX_DEPTH => {
            let entries = (0..reader.read_varint()?).map(|_| read_entry(reader, depth + 1));
            Data::from_entries(entries.collect::<FormatResult<Vec<_>>>()?)
        }
        _ => {
            return Err(ReplayError::corrupt(
                "its progress has a value that no game can hold",
            ));
        }
    })
}

fn read_entry(reader: &mut ByteReader, depth: usize) -> FormatResult<(Data, Data)> {
    let key = read_data(reader, depth)?;
    if matches!(key, Data::Table(_)) || key.as_number().is_some_and(f64::is_nan) {
        return Err(ReplayError::corrupt(
            "its progress has a key that no game can hold",
        ));
    }
    Ok((key, read_data(reader, depth)?))
}
