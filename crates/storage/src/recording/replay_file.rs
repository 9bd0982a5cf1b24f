//! Appends to a replay file.
//!
//! Bytes that fail to be written are buffered and retried with the next block. So the file is always a prefix of
//! the game, and becomes complete again once writes succeed.

use std::io;
use std::path::PathBuf;

use luamino_replay::FileError;

use crate::storage::{LockGuard, OpenFile, Storage};

pub(crate) struct ReplayFileWriter {
    pub path: PathBuf,
    is_new: bool,
    lock: Option<LockGuard>,
    file: Option<Box<dyn OpenFile>>,
    /// The length of the file's valid prefix. `pending_bytes` belong directly after it.
    valid_length: usize,
    pending_bytes: Vec<u8>,
    is_failing: bool,
}

impl ReplayFileWriter {
    pub(super) fn create(path: PathBuf) -> Self {
        Self {
            path,
            is_new: true,
            lock: None,
            file: None,
            valid_length: 0,
            pending_bytes: Vec::new(),
            is_failing: false,
        }
    }

    /// Continues an existing file after its complete blocks, which occupy `valid_length` bytes.
    pub(crate) fn reopen(path: PathBuf, lock: Option<LockGuard>, valid_length: usize) -> Self {
        Self {
            is_new: false,
            lock,
            valid_length,
            ..Self::create(path)
        }
    }

    pub(super) fn is_open(&self) -> bool {
        self.file.is_some()
    }

    /// Replaces everything from `offset` on with `bytes`. Returns a message for the player if writes fail or recover.
    pub(super) fn write_at(
        &mut self,
        storage: &dyn Storage,
        offset: usize,
        bytes: &[u8],
    ) -> Option<String> {
        self.valid_length = self.valid_length.min(offset);
        self.pending_bytes.truncate(offset - self.valid_length);
        self.pending_bytes.extend(bytes);
        self.flush_and_report(storage)
    }

    /// Retries pending bytes, syncs the file and releases its lock. Returns any message for the player.
    pub(super) fn close(&mut self, storage: &dyn Storage) -> Option<String> {
        let mut message = None;
        if self.is_failing {
            message = self.flush_and_report(storage);
        }
        if let Some(mut file) = self.file.take()
            && !self.is_failing
            && let Err(error) = file.sync()
        {
            let error = FileError::new(&self.path, error);
            message = Some(format!("The last game may not be saved. {error}"));
        }
        self.lock = None;
        message
    }

    /// Writes the pending bytes. Returns a message only when writes start or stop failing, not for every block.
    fn flush_and_report(&mut self, storage: &dyn Storage) -> Option<String> {
        let result = self.write_pending(storage);
        let was_failing = self.is_failing;
        self.is_failing = result.is_err();
        match result {
            Err(error) if !was_failing => {
                let error = FileError::new(&self.path, error);
                Some(format!("This game is not being saved. {error}"))
            }
            Ok(()) if was_failing => {
                Some("This game is being saved again, with nothing lost.".into())
            }
            _ => None,
        }
    }

    fn write_pending(&mut self, storage: &dyn Storage) -> io::Result<()> {
        let file = match self.file.take() {
            Some(file) => file,
            None => self.open(storage)?,
        };
        let file = self.file.insert(file);
        file.write_at(self.valid_length, &self.pending_bytes)?;
        self.valid_length += self.pending_bytes.len();
        self.pending_bytes.clear();
        Ok(())
    }

    fn open(&mut self, storage: &dyn Storage) -> io::Result<Box<dyn OpenFile>> {
        if self.is_new {
            if self.lock.is_none() {
                self.lock = Some(storage.try_lock_file(&self.path)?);
            }
            return storage.create(&self.path);
        }
        // If the lock was not held from the start, another window may have resumed the game meanwhile.
        if self.lock.is_none() {
            return Err(io::Error::other("it could not be locked"));
        }
        storage.reopen(&self.path)
    }
}
