//! Runs external bots: programs that use the Tetris Bot Protocol (TBP) on their standard input and output.

mod connection;
mod cpu_time;
mod output_reader;
mod process;
mod process_group;
mod threaded;

use std::time::Duration;

use luamino_tbp::TbpFrontend;
use luamino_versus::BotCommand;

use connection::BlockingConnection;
pub use process::BotSpawnError;
use threaded::ThreadedConnection;

/// The think time and speed limit of an external bot.
#[derive(Clone, Copy, Debug)]
pub struct ExternalBotConfig {
    /// The time between sending the bot a new piece and requesting its move.
    pub think_time: Duration,
    /// The limit in pieces per second. `None` means one key press per tick.
    pub pps: Option<f64>,
}

impl ExternalBotConfig {
    pub const DEFAULT_THINK_MS: u64 = 20;

    pub const DEFAULT: Self = Self {
        think_time: Duration::from_millis(Self::DEFAULT_THINK_MS),
        pps: None,
    };

    /// Starts `command` for a match that is paused while the bot thinks.
    pub fn start_blocking(self, command: &BotCommand) -> Result<TbpFrontend, BotSpawnError> {
        let connection = BlockingConnection::start(command, self.think_time)?;
        Ok(TbpFrontend::new(Box::new(connection), self.pps))
    }

    /// Starts `command` for a match that continues while the bot thinks.
    pub fn start_threaded(self, command: &BotCommand) -> Result<TbpFrontend, BotSpawnError> {
        let connection = BlockingConnection::start(command, self.think_time)?;
        Ok(TbpFrontend::new(
            Box::new(ThreadedConnection::from_blocking(connection)),
            self.pps,
        ))
    }
}
