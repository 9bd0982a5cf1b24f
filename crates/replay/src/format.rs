//! The replay file format of `docs/formats.md`: a header block followed by play blocks. Every prefix that ends
//! with a play block is a valid replay, so a file is append-only and survives truncation.

mod block_summary;
mod blocks;
mod bytes;
mod data;
mod encoder;
mod header;
mod limits;
mod replay;
mod scripts;

pub use block_summary::{BlockSummary, compute_digest};
pub use blocks::MAX_FILE_BYTES;
pub use bytes::{hash_bytes, write_bytes};
pub use data::{MAX_SAVE_BYTES, read_save, write_data};
pub use encoder::ReplayEncoder;
pub use header::{ReplayHeader, RulesetId};
pub use replay::{BlockEnd, Replay};
pub(crate) use scripts::MAX_SCRIPT_BYTES;
pub use scripts::{compute_fingerprint, decompress_scripts};
