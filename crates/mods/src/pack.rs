//! A pack: a mod in one zip file. `docs/sharing.md` describes the format.

mod archive;
mod from_directory;
mod from_memory;
mod selection;
mod verification;
mod zip_file;

pub use archive::Pack;
pub use from_directory::{BuiltPack, PackBuilder};
pub use selection::FileSelection;
