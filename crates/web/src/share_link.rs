//! Encodes and decodes the URL fragment of a share link: `v`, the format version, `.`, and then postcard data that is
//! compressed with zlib and encoded as URL-safe Base64. `docs/formats.md` specifies it.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use luamino_script::OptionValues;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

const FORMAT_VERSION: u32 = 1;
/// The maximum length of a fragment. Browsers accept longer URLs, but few other programs that carry links do.
const MAX_CHARACTERS: usize = 64_000;
const MAX_DECOMPRESSED_BYTES: usize = 2 << 20;
const CORRUPT_LINK_MESSAGE: &str =
    "This link is damaged or cut short. Ask for it again, or for the mod as a pack.";

/// The contents of a share link. Postcard encodes variants and fields by position, so their order must not change.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ShareLink {
    BuiltIn {
        name: String,
        options: OptionValues,
    },
    Mod {
        main: String,
        files: BTreeMap<String, Vec<u8>>,
        options: OptionValues,
    },
    /// The bytes of a replay file.
    Replay(Vec<u8>),
}

impl ShareLink {
    /// Returns the URL fragment, without its `#`, or `None` if it exceeds `MAX_CHARACTERS` or `MAX_DECOMPRESSED_BYTES`.
    pub(crate) fn to_fragment(&self) -> Option<String> {
        let payload = postcard::to_vec(self).expect("a share link is always serializable");
        (payload.len() <= MAX_DECOMPRESSED_BYTES)
            .then(|| encode_payload(&payload))
            .filter(|text| text.len() <= MAX_CHARACTERS)
    }

    /// Decodes the URL fragment `text`. The error is a message for the player.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        if text.len() > MAX_CHARACTERS {
            return Err(format!(
                "This link is too long: the limit is {MAX_CHARACTERS} characters. Ask for the mod as a pack."
            ));
        }
        // A link that was copied from a sentence may include trailing punctuation.
        let text = text.trim_end_matches(['.', ',', ')', '!', '?']);
        let (version, data) = text.split_once('.').ok_or(CORRUPT_LINK_MESSAGE)?;
        let version = version
            .strip_prefix('v')
            .and_then(|number| number.parse::<u32>().ok());
        match version.ok_or(CORRUPT_LINK_MESSAGE)? {
            FORMAT_VERSION => {}
            0 => return Err(CORRUPT_LINK_MESSAGE.into()),
            newer_version => {
                return Err(format!(
                    "This link is of format {newer_version}, and this page reads up to {FORMAT_VERSION}. Open it on a newer page."
                ));
            }
        }
        let compressed = URL_SAFE_NO_PAD
            .decode(data)
            .map_err(|_| CORRUPT_LINK_MESSAGE)?;
        let payload = decompress_to_vec_zlib_with_limit(&compressed, MAX_DECOMPRESSED_BYTES);
        let payload = payload.map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => format!(
                "This link's decompressed data is too large: the limit is {} MB.",
                MAX_DECOMPRESSED_BYTES >> 20
            ),
            _ => CORRUPT_LINK_MESSAGE.into(),
        })?;
        postcard::from_bytes(&payload).map_err(|_| CORRUPT_LINK_MESSAGE.into())
    }
}

fn encode_payload(payload: &[u8]) -> String {
    let compressed = compress_to_vec_zlib(payload, 9);
    format!("v{FORMAT_VERSION}.{}", URL_SAFE_NO_PAD.encode(compressed))
}

#[cfg(test)]
mod tests;
