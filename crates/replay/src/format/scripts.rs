//! Encodes a script bundle with DEFLATE. After an edit, only the text of changed scripts is stored.

use luamino_script::{Origin, ScriptBundle, ScriptId};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

use super::bytes::{
    ByteReader, FormatResult, hash_bytes, write_bytes, write_optional, write_varint,
};
use crate::error::ReplayError;

/// The limit on the total size of all bundles in a file. An unchanged script counts once per bundle.
pub(crate) const MAX_SCRIPT_BYTES: u64 = 128 << 20;
/// The maximum number of scripts in a bundle, which equals the limit for a ruleset.
const MAX_SCRIPTS: u64 = 256;
const COMPRESSION_LEVEL: u8 = 6;

pub(super) fn write_script_id(output: &mut Vec<u8>, id: &ScriptId) {
    output.push((id.origin == Origin::Builtin).into());
    write_bytes(output, &id.path);
}

pub(super) fn read_script_id(reader: &mut ByteReader) -> FormatResult<ScriptId> {
    let origin = if reader.read_bool()? {
        Origin::Builtin
    } else {
        Origin::User
    };
    Ok(ScriptId::new(origin, reader.read_string()?))
}

fn encode_uncompressed(bundle: &ScriptBundle, previous: Option<&ScriptBundle>) -> Vec<u8> {
    let mut output = Vec::new();
    write_script_id(&mut output, &bundle.main);
    write_varint(&mut output, bundle.scripts.len() as u64);
    for (id, text) in &bundle.scripts {
        write_script_id(&mut output, id);
        let is_new = previous.and_then(|previous| previous.scripts.get(id)) != Some(text);
        write_optional(&mut output, is_new.then_some(text), write_bytes);
    }
    output
}

/// Hashes the exact text of `bundle`. Version 1 of `scores.json` uses this as a leaderboard's key.
pub fn compute_fingerprint(bundle: &ScriptBundle) -> String {
    format!("{:016x}", hash_bytes(&encode_uncompressed(bundle, None)))
}

/// Decodes a bundle that was written without a previous bundle to refer to.
pub fn decompress_scripts(bytes: &[u8]) -> FormatResult<ScriptBundle> {
    read_scripts(&mut ByteReader::new(bytes), None)
}

pub(super) fn compute_bundle_size(bundle: &ScriptBundle) -> u64 {
    bundle
        .scripts
        .iter()
        .map(|(id, text)| (id.path.len() + text.len()) as u64)
        .sum()
}

pub(super) fn write_scripts(
    output: &mut Vec<u8>,
    bundle: &ScriptBundle,
    previous: Option<&ScriptBundle>,
) {
    write_bytes(
        output,
        compress_to_vec(&encode_uncompressed(bundle, previous), COMPRESSION_LEVEL),
    );
}

pub(super) fn read_scripts(
    reader: &mut ByteReader,
    previous: Option<&ScriptBundle>,
) -> FormatResult<ScriptBundle> {
    let uncompressed =
        decompress_to_vec_with_limit(reader.read_bytes()?, MAX_SCRIPT_BYTES as usize);
    let uncompressed = uncompressed.map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => ReplayError::ScriptsTooLarge,
        _ => ReplayError::corrupt("its scripts cannot be unpacked"),
    })?;
    let mut reader = ByteReader::new(&uncompressed);
    let mut bundle = ScriptBundle {
        main: read_script_id(&mut reader)?,
        scripts: Default::default(),
    };
    let script_count = reader.read_varint()?;
    if script_count > MAX_SCRIPTS {
        return Err(ReplayError::Corrupt(format!(
            "it claims {script_count} scripts"
        )));
    }
    for _ in 0..script_count {
        let id = read_script_id(&mut reader)?;
        if bundle.scripts.contains_key(&id) {
            return Err(ReplayError::corrupt("it has a script twice"));
        }
        let text = reader
            .read_optional(ByteReader::read_string)?
            .or_else(|| previous?.scripts.get(&id).cloned());
        bundle.scripts.insert(
            id,
            text.ok_or_else(|| ReplayError::corrupt("a script has no text"))?,
        );
    }
    if !reader.is_empty() || !bundle.scripts.contains_key(&bundle.main) {
        return Err(ReplayError::corrupt("its list of scripts is wrong"));
    }
    Ok(bundle)
}
