//! The browser's implementation of the app's `Platform` trait.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use luamino_app::{BotChannel, Platform, PlatformError, UserFiles};
use luamino_storage::UserData;
use luamino_user_files::DiskUserFiles;
use luamino_versus::{BotCommand, ClientTransport, Controller, Transport};

use crate::bridge::{HostBridge, WebSocketTransport, WorkerBotChannel};
use crate::storage::TabStorage;

#[derive(Clone)]
pub(crate) struct WebPlatform {
    pub locale: String,
    pub files: Rc<DiskUserFiles>,
    pub storage: Arc<TabStorage>,
    pub bridge: Rc<HostBridge>,
}

impl Platform for WebPlatform {
    fn locale(&self) -> String {
        self.locale.clone()
    }

    fn open_user_data(&self) -> Option<UserData> {
        Some(UserData::new(self.storage.clone()))
    }

    fn user_files(&self) -> &dyn UserFiles {
        &*self.files
    }

    fn listen(&self) -> Result<(Box<dyn Transport>, String), PlatformError> {
        Err(PlatformError::HostingUnsupported)
    }

    fn create_client_transport(&self, url: &str) -> Box<dyn ClientTransport> {
        Box::new(WebSocketTransport::new(self.bridge.clone(), url))
    }

    fn create_bot_channel(&self) -> Box<dyn BotChannel> {
        Box::new(WorkerBotChannel::new(self.bridge.clone()))
    }

    fn start_external_bot(
        &self,
        _command: &BotCommand,
    ) -> Result<Box<dyn Controller>, PlatformError> {
        Err(PlatformError::ExternalBotsUnsupported)
    }

    fn generate_random_u64(&self) -> u64 {
        getrandom::u64().expect("every browser has a source of randomness")
    }

    fn uptime(&self) -> Duration {
        static FIRST_CALL_TIME: LazyLock<Instant> = LazyLock::new(Instant::now);
        FIRST_CALL_TIME.elapsed()
    }
}
