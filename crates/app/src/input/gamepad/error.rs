//! The errors of parsing, loading and saving gamepad mappings.

use std::io;

/// The reason why a line is not a valid SDL mapping.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MappingSyntaxError {
    #[error("a mapping must begin with a GUID of 32 hexadecimal digits")]
    InvalidGuid,
    /// The value of the entry `key` is not a raw input.
    #[error("\"{key}\" needs a button, axis or hat, such as b0, -a1 or h0.4")]
    InvalidInput { key: String },
    #[error("the mapping has no buttons; list them after the gamepad's name, as in a:b0")]
    NoButtons,
}

/// A failure to load or save mappings. `source_name` is the name of their file or environment variable.
#[derive(Debug, thiserror::Error)]
pub enum MappingError {
    #[error("{source_name}:{line_number}: {cause}")]
    Syntax {
        source_name: String,
        line_number: usize,
        cause: MappingSyntaxError,
    },
    #[error("cannot read {source_name}: {cause}")]
    Read {
        source_name: String,
        cause: io::Error,
    },
    #[error("cannot save {source_name}: {cause}")]
    Save {
        source_name: String,
        cause: io::Error,
    },
}
