//! The desktop implementation of the app's `Platform` trait.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use luamino_app::{BotChannel, Platform, PlatformError, UserFiles};
use luamino_storage::{DiskStorage, UserData};
use luamino_versus::{BotCommand, ClientTransport, Controller, Transport};

use crate::bot_thread::BotThread;
use crate::external_bot::ExternalBotConfig;

pub struct DesktopPlatform {
    /// The user's data directory. If it is `None`, nothing is saved.
    pub data_directory: Option<PathBuf>,
    /// The user's locale, such as `ja-JP`.
    pub locale: String,
    pub files: Box<dyn UserFiles>,
    /// The think time and speed limit of external bots.
    pub external_bot_config: ExternalBotConfig,
}

impl Platform for DesktopPlatform {
    fn locale(&self) -> String {
        self.locale.clone()
    }

    fn open_user_data(&self) -> Option<UserData> {
        let storage = DiskStorage::new(self.data_directory.as_ref()?);
        Some(UserData::new(Arc::new(storage)))
    }

    fn user_files(&self) -> &dyn UserFiles {
        &*self.files
    }

    fn listen(&self) -> Result<(Box<dyn Transport>, String), PlatformError> {
        luamino_net::listen(None).map_err(|error| PlatformError::System(error.into()))
    }

    fn create_client_transport(&self, url: &str) -> Box<dyn ClientTransport> {
        luamino_net::create_client(url)
    }

    fn create_bot_channel(&self) -> Box<dyn BotChannel> {
        Box::new(BotThread::spawn())
    }

    fn start_external_bot(
        &self,
        command: &BotCommand,
    ) -> Result<Box<dyn Controller>, PlatformError> {
        let result = self.external_bot_config.start_threaded(command);
        let bot = result.map_err(|error| PlatformError::System(error.into()))?;
        Ok(Box::new(bot))
    }

    fn generate_random_u64(&self) -> u64 {
        luamino_net::generate_secret()
    }

    fn uptime(&self) -> Duration {
        static START_TIME: LazyLock<Instant> = LazyLock::new(Instant::now);
        START_TIME.elapsed()
    }
}
