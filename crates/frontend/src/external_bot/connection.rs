//! A blocking TBP connection to an external bot, with its timeouts and limits. The bot is suspended between
//! requests, so it gets no CPU time while other players think or the match is paused.

use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use luamino_tbp::{BotConnection, BotMessage, FrontendMessage, InputLine, MAX_LINE_BYTES, Move};
use luamino_versus::{BotCommand, BotFailure, ForfeitReason};

use super::cpu_time::CpuUsage;
use super::output_reader::OutputReader;
use super::process::{BotSpawnError, Process};

/// The timeout for the `info` message, and again for the `ready` message.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(5);
/// A bot may have no move yet, so the request is repeated for this long.
const NO_MOVE_TIMEOUT: Duration = Duration::from_secs(1);
const RETRY_INTERVAL: Duration = Duration::from_millis(5);
/// The maximum number of lines that a bot may print during one request.
const MAX_LINES: usize = 10_000;

type SuggestionResult = Result<Vec<Move>, BotFailure>;

pub(super) struct BlockingConnection {
    pub process: Arc<Process>,
    output: OutputReader,
    think_time: Duration,
    line_count: usize,
    /// The bot's CPU time when it sent `ready`, and after its last move.
    cpu_time_at_ready: Duration,
    cpu_time: Option<Duration>,
    /// The CPU time that the bot should have used by now.
    cpu_budget: Duration,
    response: Option<SuggestionResult>,
}

impl BlockingConnection {
    pub(super) fn start(command: &BotCommand, think_time: Duration) -> Result<Self, BotSpawnError> {
        let (process, output) = Process::spawn(command)?;
        Ok(Self {
            process: Arc::new(process),
            output,
            think_time,
            line_count: 0,
            cpu_time_at_ready: Duration::ZERO,
            cpu_time: None,
            cpu_budget: Duration::ZERO,
            response: None,
        })
    }

    /// Resumes the bot, sends it `messages`, and returns its suggested moves. An error terminates the process.
    pub(super) fn request_moves(&mut self, messages: &[FrontendMessage]) -> SuggestionResult {
        self.line_count = 0;
        self.process.set_paused(false);
        let response = self.exchange_messages(messages);
        self.process.set_paused(true);
        if let Some(usage) = CpuUsage::from_pid(self.process.id) {
            self.cpu_time = Some(usage.time);
            // An idle bot cannot accumulate unused CPU time.
            self.cpu_budget = self
                .cpu_budget
                .min(usage.time + CpuUsage::MAX_ROUNDING_ERROR + self.think_time);
        }
        if response.is_err() {
            self.process.terminate();
        }
        response
    }

    fn exchange_messages(&mut self, mut messages: &[FrontendMessage]) -> SuggestionResult {
        if let [rules @ FrontendMessage::Rules { .. }, rest @ ..] = messages {
            self.perform_handshake(rules)?;
            messages = rest;
        }
        self.process.send(messages);
        self.wait_for_think_time()?;
        let start_time = Instant::now();
        loop {
            self.process.send(&[FrontendMessage::Suggest]);
            let moves =
                self.wait_for_message("suggestion", RESPONSE_TIMEOUT, |message| match message {
                    BotMessage::Suggestion { moves, .. } => Some(moves),
                    _ => None,
                })?;
            if !moves.is_empty() || start_time.elapsed() > NO_MOVE_TIMEOUT {
                return Ok(moves);
            }
            self.discard_messages(RETRY_INTERVAL)?;
        }
    }

    fn perform_handshake(&mut self, rules: &FrontendMessage) -> Result<(), BotFailure> {
        self.wait_for_message("info", HANDSHAKE_TIMEOUT, |message| {
            matches!(message, BotMessage::Info { .. }).then_some(())
        })?;
        self.process.send(std::slice::from_ref(rules));
        let rejection =
            self.wait_for_message("ready", HANDSHAKE_TIMEOUT, |message| match message {
                BotMessage::Ready => Some(None),
                BotMessage::Error { reason } => Some(Some(reason)),
                _ => None,
            })?;
        if let Some(reason) = rejection {
            let detail = format!("the bot rejected the rules: \"{reason:.100}\"");
            return Err(BotFailure::new(ForfeitReason::Left, detail));
        }
        self.cpu_time_at_ready =
            CpuUsage::from_pid(self.process.id).map_or(Duration::ZERO, |usage| usage.time);
        self.cpu_budget = self.cpu_time_at_ready;
        Ok(())
    }

    /// Lets the bot think for `think_time`. On a busy machine the bot may get less or more CPU time than that, so the
    /// wait is adjusted if its CPU time can be read.
    fn wait_for_think_time(&mut self) -> Result<(), BotFailure> {
        let overrun = self
            .cpu_time
            .unwrap_or_default()
            .saturating_sub(self.cpu_budget);
        self.cpu_budget += self.think_time;
        self.discard_messages(self.think_time - overrun.min(self.think_time / 2))?;
        let start_time = Instant::now();
        while let Some(usage) = CpuUsage::from_pid(self.process.id)
            && let shortfall = self
                .cpu_budget
                .saturating_sub(usage.time + CpuUsage::MAX_ROUNDING_ERROR)
            && usage.is_runnable
            && !shortfall.is_zero()
            && start_time.elapsed() < RESPONSE_TIMEOUT
        {
            self.discard_messages(shortfall)?;
        }
        Ok(())
    }

    /// Waits for `duration`, and discards the messages that the bot sends meanwhile.
    fn discard_messages(&mut self, duration: Duration) -> Result<(), BotFailure> {
        let deadline = Instant::now() + duration;
        while self.receive_message(deadline)?.is_some() {}
        Ok(())
    }

    /// Waits up to `timeout` for a message for which `extract` returns a value. `name` is used in the error message.
    fn wait_for_message<T>(
        &mut self,
        name: &str,
        timeout: Duration,
        extract: impl Fn(BotMessage) -> Option<T>,
    ) -> Result<T, BotFailure> {
        let deadline = Instant::now() + timeout;
        while let Some(message) = self.receive_message(deadline)? {
            if let Some(value) = extract(message) {
                return Ok(value);
            }
        }
        let detail = format!(
            "no \"{name}\" message was received within {} seconds",
            timeout.as_secs()
        );
        Err(BotFailure::new(ForfeitReason::TimedOut, detail))
    }

    /// Returns the next message, or `None` if none arrives before `deadline`.
    fn receive_message(&mut self, deadline: Instant) -> Result<Option<BotMessage>, BotFailure> {
        let Some(timeout) = deadline.checked_duration_since(Instant::now()) else {
            return Ok(None);
        };
        let flooding_error = |detail| Err(BotFailure::new(ForfeitReason::Flooding, detail));
        match self.output.lines.recv_timeout(timeout) {
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(self.build_crash_error()),
            Ok(InputLine::TooLong) => flooding_error(format!(
                "a line exceeds the limit of {} KiB",
                MAX_LINE_BYTES >> 10
            )),
            Ok(InputLine::Text(_)) if self.line_count == MAX_LINES => flooding_error(format!(
                "output exceeds the limit of {MAX_LINES} lines per move"
            )),
            Ok(InputLine::Text(line)) => {
                self.line_count += 1;
                let message = BotMessage::parse(&line).map(Some);
                message
                    .map_err(|error| BotFailure::new(ForfeitReason::Malformed, error.to_string()))
            }
        }
    }

    fn build_crash_error(&self) -> BotFailure {
        let exit_description = match self.process.terminate() {
            Some(status) => format!("the process ended with {status}"),
            None => "the process closed its standard output".into(),
        };
        let detail = match self.output.read_stderr_tail().as_str() {
            "" => exit_description,
            stderr_tail => format!("{exit_description}; stderr: \"{stderr_tail}\""),
        };
        BotFailure::new(ForfeitReason::Crashed, detail)
    }
}

/// Each request blocks until the bot responds, so the response is available immediately afterwards.
impl BotConnection for BlockingConnection {
    fn request_moves(&mut self, messages: Vec<FrontendMessage>) {
        self.response = Some(self.request_moves(&messages));
    }

    fn poll_moves(&mut self) -> Option<SuggestionResult> {
        self.response.take()
    }

    fn cpu_time(&self) -> Option<Duration> {
        Some(self.cpu_time?.saturating_sub(self.cpu_time_at_ready))
    }
}
