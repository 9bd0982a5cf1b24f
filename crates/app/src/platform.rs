//! The traits through which the app reaches the host system: files, network, bots, randomness and time.

pub(crate) mod codec;
mod request;

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use luamino_replay::FileError;
use luamino_script::Sources;
use luamino_storage::UserData;
use luamino_versus::{BotCommand, ClientTransport, Controller, RulesetPackage, Transport};

use crate::bot_worker::BotChannel;

pub use request::PlatformRequest;

/// A ruleset that the menu offers.
#[derive(Clone)]
pub struct ListedRuleset {
    /// The name that selects this ruleset on the command line.
    pub name: String,
    /// Whether the ruleset is the user's, as opposed to built in.
    pub is_user_ruleset: bool,
    pub sources: Arc<dyn Sources>,
}

/// The result of installing a mod. Each title is a mod's name, followed by its version if it has one.
pub enum InstallResult {
    Installed {
        title: String,
        sources: Arc<dyn Sources>,
    },
    /// Nothing was written, because a mod with the same name is already installed.
    WouldReplace {
        old_title: String,
        new_title: String,
    },
}

/// A text file in the user data directory, such as the settings file.
pub trait TextFile {
    /// Returns the name that identifies the file in error messages.
    fn name(&self) -> String;

    /// Reads at most the first `max_bytes` bytes. Returns `None` if the file does not exist.
    fn read(&self, max_bytes: usize) -> io::Result<Option<Vec<u8>>>;

    /// Replaces the contents with `text` atomically: a reader sees either all of the old text or all of the new.
    fn replace(&self, text: &str) -> io::Result<()>;
}

/// Access to the user's rulesets and settings. The app treats paths as opaque, and never opens them itself.
pub trait UserFiles {
    /// Opens the user's text file `name`, such as `settings.toml`. If this returns `None`, changes are not saved.
    fn open_text_file(&self, name: &str) -> Option<Box<dyn TextFile>>;

    fn list_rulesets(&self) -> Vec<ListedRuleset>;

    /// Returns the sources of the ruleset whose main script is the `.lua` file at `path`.
    fn open_ruleset_file(&self, path: &Path) -> Arc<dyn Sources>;

    /// Returns a canonical name for the file at `path`, which is the same however the path is spelled.
    fn get_canonical_path(&self, path: &Path) -> String;

    /// Installs the zipped mod at `zip_path` among the user's rulesets. An error message includes the file's name.
    fn install_mod(&self, zip_path: &Path, may_replace: bool) -> Result<InstallResult, String>;

    /// Installs the ruleset `package` that a room's host sent, and returns its title.
    fn install_room_ruleset(&self, package: &RulesetPackage) -> Result<String, String>;

    /// Reads the replay at `path`. It is used only when there is no user data store to read it through.
    fn read_replay(&self, path: &Path) -> Result<Vec<u8>, FileError>;

    /// Returns the directory for exported tests of the built-in ruleset `builtin_name`, or `None` if there is none.
    fn get_test_directory(&self, builtin_name: &str) -> Option<PathBuf>;

    /// Creates the file `path` and its parent directory, leaving no partial file on error. Returns false if it exists.
    fn create_file(&self, path: &Path, text: &str) -> io::Result<bool>;
}

/// The reason why a [`Platform`] cannot provide a service.
#[derive(Debug, thiserror::Error)]
pub enum PlatformError {
    #[error(
        "A browser can join a room, but cannot open one. On a desktop, `luamino host --web` gives a link for browsers."
    )]
    HostingUnsupported,
    #[error("a browser cannot start an external bot")]
    ExternalBotsUnsupported,
    /// The operating system rejected the request. The error's type belongs to the shell.
    #[error(transparent)]
    System(Box<dyn Error + Send + Sync>),
}

/// The services that a shell (the desktop window or the web page) provides to the app.
pub trait Platform {
    /// Returns the system locale, such as `ja-JP`.
    fn locale(&self) -> String;

    /// Opens the store of replays, scores and progress. It is called once. If it returns `None`, no game is saved.
    fn open_user_data(&self) -> Option<UserData>;

    fn user_files(&self) -> &dyn UserFiles;

    /// Listens for a room's guests on every network interface. Returns the transport and the `HOST:PORT` to invite to.
    fn listen(&self) -> Result<(Box<dyn Transport>, String), PlatformError>;

    /// Creates a guest's transport, which connects only to the `ws://` or `wss://` address `url`.
    fn create_client_transport(&self, url: &str) -> Box<dyn ClientTransport>;

    /// Creates a channel to a new background worker for one bot.
    fn create_bot_channel(&self) -> Box<dyn BotChannel>;

    /// Starts the external bot `command`. Polling it never blocks the UI thread. The platform supplies the controller,
    /// so that a build without external bots links neither the TBP frontend nor its placement search.
    fn start_external_bot(
        &self,
        command: &BotCommand,
    ) -> Result<Box<dyn Controller>, PlatformError>;

    /// Returns a new random number, which must be unpredictable because room invitations are derived from it.
    fn generate_random_u64(&self) -> u64;

    /// Returns the time since an arbitrary fixed origin. It is used only for timeouts on loading rulesets for a menu.
    fn uptime(&self) -> Duration;
}
