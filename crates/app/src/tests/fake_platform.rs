//! A fake `Platform` for tests. Its files and network are in memory, and it runs the bot on the test's thread.

use std::cell::{Cell, RefCell};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use luamino_replay::{FileError, GameReplayPlayer};
use luamino_script::Sources;
use luamino_storage::{MemoryStorage, UserData};
use luamino_testkit::{builtin_sources, list_builtin_names, variant_sources};

use luamino_tbp::{BotConnection, FrontendMessage, Move, TbpFrontend};
use luamino_versus::{
    BotCommand, BotFailure, ClientTransport, Controller, ForfeitReason, RulesetPackage,
    SimulatedNetwork, Transport,
};

use crate::platform::PlatformError;
use crate::{
    BotChannel, BotJob, BotWorker, InstallResult, ListedRuleset, Platform, TextFile, UserFiles,
};

/// Bot jobs that wait until the test runs them, each with the worker that it was sent to.
type JobQueue = Vec<(Rc<RefCell<BotWorker>>, BotJob)>;

/// A bot channel that runs each job immediately, or adds it to `job_queue` if that is `Some`.
struct FakeBotChannel {
    worker: Rc<RefCell<BotWorker>>,
    job_queue: Rc<RefCell<Option<JobQueue>>>,
}

impl BotChannel for FakeBotChannel {
    fn submit(&self, job: BotJob) {
        match &mut *self.job_queue.borrow_mut() {
            Some(job_queue) => job_queue.push((self.worker.clone(), job)),
            None => self.worker.borrow_mut().run_job(job),
        }
    }
}

/// A connection to an external bot that reports a crash in response to its first request.
struct CrashingBotConnection;

impl BotConnection for CrashingBotConnection {
    fn request_moves(&mut self, _messages: Vec<FrontendMessage>) {}

    fn poll_moves(&mut self) -> Option<Result<Vec<Move>, BotFailure>> {
        Some(Err(BotFailure::new(
            ForfeitReason::Crashed,
            "simulated failure",
        )))
    }
}

/// A text file in memory, used for the settings. Clones share its contents.
#[derive(Clone, Default)]
pub(crate) struct MemoryTextFile(Rc<RefCell<Option<Vec<u8>>>>);

impl MemoryTextFile {
    pub(crate) fn set_contents(&self, text: impl AsRef<[u8]>) {
        self.0.replace(Some(text.as_ref().into()));
    }

    pub(crate) fn bytes(&self) -> Option<Vec<u8>> {
        self.0.borrow().clone()
    }
}

impl TextFile for MemoryTextFile {
    fn name(&self) -> String {
        "settings.toml".into()
    }

    fn read(&self, max_bytes: usize) -> io::Result<Option<Vec<u8>>> {
        Ok(self
            .bytes()
            .map(|bytes| bytes.into_iter().take(max_bytes).collect()))
    }

    fn replace(&self, text: &str) -> io::Result<()> {
        self.set_contents(text);
        Ok(())
    }
}

/// The fake platform. Clones share the files, the network and the bot's job queue.
#[derive(Clone)]
pub(crate) struct FakePlatform {
    pub files: Arc<MemoryStorage>,
    pub settings: MemoryTextFile,
    /// The user's rulesets, with their names.
    pub user_rulesets: Vec<(&'static str, Arc<dyn Sources>)>,
    /// The title of the last installed pack.
    pub installed_title: Rc<RefCell<Option<String>>>,
    pub network: SimulatedNetwork,
    pub locale: &'static str,
    /// The last "random" number. The platform returns 1, 2, 3 and so on.
    pub random_counter: Rc<Cell<u64>>,
    /// The queued bot jobs, or `None` if jobs run immediately. `run_queued_bot_jobs` enables the queue.
    pub job_queue: Rc<RefCell<Option<JobQueue>>>,
}

impl Default for FakePlatform {
    fn default() -> Self {
        let files = Arc::new(MemoryStorage::default());
        // Set the clock, because a replay without a date is treated as the output of `luamino run`.
        files.set_time(1_800_000_000);
        Self {
            files,
            settings: MemoryTextFile::default(),
            user_rulesets: Vec::new(),
            installed_title: Rc::default(),
            network: SimulatedNetwork::default(),
            locale: "en-GB",
            random_counter: Rc::default(),
            job_queue: Rc::default(),
        }
    }
}

impl FakePlatform {
    /// Runs the queued bot jobs and returns their count. New jobs are then queued until the next call.
    pub(super) fn run_queued_bot_jobs(&self) -> usize {
        let job_queue = self.job_queue.replace(Some(Vec::new())).unwrap_or_default();
        let job_count = job_queue.len();
        for (worker, job) in job_queue {
            worker.borrow_mut().run_job(job);
        }
        job_count
    }

    pub(super) fn load_replay(&self, path: &Path) -> Result<GameReplayPlayer, FileError> {
        GameReplayPlayer::from_bytes(path, &self.read_replay(path)?)
    }

    pub(super) fn write_file(&self, name: &str, text: &str) -> PathBuf {
        let path = PathBuf::from(name);
        self.files.put_file(&path, text.as_bytes());
        path
    }
}

impl UserFiles for FakePlatform {
    fn open_text_file(&self, _name: &str) -> Option<Box<dyn TextFile>> {
        Some(Box::new(self.settings.clone()))
    }

    fn list_rulesets(&self) -> Vec<ListedRuleset> {
        let create_builtin_entry = |name: String| ListedRuleset {
            sources: builtin_sources(&name),
            name,
            is_user_ruleset: false,
        };
        let user_entries = self
            .user_rulesets
            .iter()
            .map(|(name, sources)| ListedRuleset {
                name: name.to_string(),
                is_user_ruleset: true,
                sources: sources.clone(),
            });
        list_builtin_names()
            .into_iter()
            .map(create_builtin_entry)
            .chain(user_entries)
            .collect()
    }

    fn open_ruleset_file(&self, path: &Path) -> Arc<dyn Sources> {
        variant_sources(
            "default",
            &String::from_utf8(self.files.get_file(path).unwrap()).unwrap(),
        )
    }

    fn get_canonical_path(&self, path: &Path) -> String {
        path.display().to_string()
    }

    /// Installs a fake pack. Its file holds only a title, which also becomes the ruleset's name.
    fn install_mod(&self, zip_path: &Path, may_replace: bool) -> Result<InstallResult, String> {
        let bytes = self.files.get_file(zip_path).ok_or("no such zip")?;
        let title = String::from_utf8(bytes).unwrap();
        if let Some(old_title) = self
            .installed_title
            .borrow()
            .clone()
            .filter(|_| !may_replace)
        {
            return Ok(InstallResult::WouldReplace {
                old_title,
                new_title: title,
            });
        }
        self.installed_title.replace(Some(title.clone()));
        let sources = variant_sources("default", &format!("rules.name = '{title}'"));
        Ok(InstallResult::Installed { title, sources })
    }

    fn read_replay(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        Ok(self.files.get_file(path).unwrap())
    }

    fn get_test_directory(&self, _builtin: &str) -> Option<PathBuf> {
        Some("rules".into())
    }

    fn create_file(&self, path: &Path, text: &str) -> io::Result<bool> {
        let is_new = self.files.get_file(path).is_none();
        if is_new {
            self.files.put_file(path, text.as_bytes());
        }
        Ok(is_new)
    }

    fn install_room_ruleset(&self, rules: &RulesetPackage) -> Result<String, String> {
        Ok(rules.snapshot.scripts.main.module_name())
    }
}

impl Platform for FakePlatform {
    fn locale(&self) -> String {
        self.locale.into()
    }

    fn open_user_data(&self) -> Option<UserData> {
        Some(UserData::new(self.files.clone()))
    }

    fn user_files(&self) -> &dyn UserFiles {
        self
    }

    fn listen(&self) -> Result<(Box<dyn Transport>, String), PlatformError> {
        Ok((self.network.create_host_transport(), "memory:1".into()))
    }

    fn create_client_transport(&self, _url: &str) -> Box<dyn ClientTransport> {
        self.network.create_client_transport()
    }

    fn create_bot_channel(&self) -> Box<dyn BotChannel> {
        Box::new(FakeBotChannel {
            worker: Rc::default(),
            job_queue: self.job_queue.clone(),
        })
    }

    fn start_external_bot(
        &self,
        _command: &BotCommand,
    ) -> Result<Box<dyn Controller>, PlatformError> {
        Ok(Box::new(TbpFrontend::new(
            Box::new(CrashingBotConnection),
            None,
        )))
    }

    fn generate_random_u64(&self) -> u64 {
        self.random_counter.update(|count| count + 1);
        self.random_counter.get()
    }

    fn uptime(&self) -> Duration {
        Duration::ZERO
    }
}
