//! Explains a script's defects to its author: errors with a source location and a suggested fix, coverage, and state leaks.

mod confusables;
mod error;
mod instrumentation;
mod locate_value;
mod lua_error;
mod state_leak;

pub use error::ScriptError;
pub use instrumentation::{Coverage, Instrumentation, LineCoverage};
pub(crate) use locate_value::locate_value_error;
pub(crate) use lua_error::{error_to_string, get_root_message, parse_variable_name};
pub use state_leak::LeakDetector;
