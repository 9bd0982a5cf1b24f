//! Opens the window for the commands that need one.

use luamino_app::{App, MappingFile};
use luamino_frontend::{DesktopPlatform, Display, ExternalBotConfig};
use luamino_mods::data_directory;
use luamino_tools::{CommandError, CommandResult};
use luamino_user_files::DiskUserFiles;

/// Runs the app that `create_app` returns until the player quits. `no_display_hint` is appended to the error if
/// there is no display.
pub(crate) fn run_app(
    no_display_hint: &str,
    create_app: impl FnOnce(DesktopPlatform) -> CommandResult<App>,
) -> CommandResult {
    let renderer_name = std::env::var("LUAMINO_RENDERER")
        .ok()
        .filter(|name| !name.is_empty());
    let renderer = renderer_name.map(|name| name.parse()).transpose();
    let renderer =
        renderer.map_err(|message| CommandError::Usage(format!("LUAMINO_RENDERER: {message}")))?;
    let display = Display::connect()
        .map_err(|error| CommandError::Runtime(format!("{error}; {no_display_hint}")))?;
    display
        .run(
            create_app(create_platform())?,
            renderer,
            MappingFile::from_user_files(&DiskUserFiles::from_environment()),
        )
        .map_err(|error| CommandError::Runtime(error.to_string()))
}

fn create_platform() -> DesktopPlatform {
    DesktopPlatform {
        data_directory: data_directory::get_path(),
        locale: sys_locale::get_locale().unwrap_or_default(),
        files: Box::new(DiskUserFiles::from_environment()),
        external_bot_config: ExternalBotConfig::DEFAULT,
    }
}
