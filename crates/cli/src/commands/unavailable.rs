//! Replaces the commands that need the feature `desktop` in a build without it. Each accepts any arguments, and fails
//! with a message that names the feature.

use std::ffi::OsString;

use luamino_tools::CommandError;

/// The note that ends `luamino --help`.
pub(crate) const BUILD_NOTE: &str = "This build has no window or network (--no-default-features), so play, match, host, join and tbp are unavailable, and replay needs --json or --gif.";

#[derive(clap::Args)]
pub(crate) struct IgnoredArgs {
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    _arguments: Vec<OsString>,
}

/// Returns the error for an `operation` that this build cannot perform.
pub(super) fn create_error(operation: &str) -> CommandError {
    CommandError::Usage(format!(
        "{operation} is unavailable: this luamino was built without the feature `desktop`; install it without --no-default-features"
    ))
}

/// Defines a module with the same items as that of the real command.
macro_rules! define_unavailable_command {
    ($module:ident, $args:ident, $operation:literal) => {
        pub(crate) mod $module {
            pub(crate) type $args = super::IgnoredArgs;

            pub(crate) fn run(_args: &$args) -> luamino_tools::CommandResult {
                Err(super::create_error($operation))
            }
        }
    };
}

define_unavailable_command!(host, HostArgs, "`luamino host`");
define_unavailable_command!(join, JoinArgs, "`luamino join`");
define_unavailable_command!(matches, MatchArgs, "`luamino match`");
define_unavailable_command!(play, PlayArgs, "playing in a window");
define_unavailable_command!(tbp, TbpArgs, "`luamino tbp`");
