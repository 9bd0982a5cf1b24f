//! `luamino tbp`: serves the built-in bot over the Tetris Bot Protocol on standard input and output.

use std::io::{Write, stdin};
use std::time::Duration;

use clap::value_parser;
use cpu_time::ThreadTime;
use luamino_engine::escape_control_characters;
use luamino_frontend::ExternalBotConfig;
use luamino_mods::rulesets;
use luamino_script::{LoadOptions, StartOptions};
use luamino_tbp::{InputLine, MAX_LINE_BYTES, Reply, TbpBotServer, read_line};
use luamino_tools::set_args::SetArgs;
use luamino_tools::stdio::{stderr, stdout};
use luamino_tools::{CommandError, CommandResult};

use super::bot_args::MAX_THINK_MS;

#[derive(clap::Args)]
pub(crate) struct TbpArgs {
    /// The rules that the bot assumes the frontend has
    #[arg(default_value = "versus")]
    ruleset: String,
    /// The maximum processor time per piece, in milliseconds
    #[arg(long = "think-ms", value_name = "N", default_value_t = ExternalBotConfig::DEFAULT_THINK_MS, value_parser = value_parser!(u64).range(1..=MAX_THINK_MS))]
    think_ms: u64,
    #[command(flatten)]
    options: SetArgs,
}

pub(crate) fn run(args: &TbpArgs) -> CommandResult {
    let mut server = args.create_server()?;
    let (mut input, mut output) = (stdin().lock(), stdout());
    writeln!(output, "{}", TbpBotServer::build_info_message())?;
    for line_number in 1u64.. {
        output.flush()?;
        let line = read_line(&mut input)
            .map_err(|error| CommandError::Runtime(format!("cannot read the input: {error}")))?;
        let reply = match line {
            None => break,
            Some(InputLine::Text(line)) => server.handle_line(&line),
            Some(InputLine::TooLong) => {
                let reason = format!(
                    "line {line_number} is over {} KiB long",
                    MAX_LINE_BYTES >> 10
                );
                return Err(CommandError::Runtime(reason));
            }
        };
        match reply {
            Ok(Reply::Send(message)) => output.write_all(format!("{message}\n").as_bytes())?,
            Ok(Reply::Nothing) => {}
            Ok(Reply::Quit) => break,
            Err(reason) => writeln!(
                stderr(),
                "line {line_number}: {}",
                escape_control_characters(&reason.to_string())
            )?,
        }
    }
    Ok(())
}

impl TbpArgs {
    fn create_server(&self) -> CommandResult<TbpBotServer> {
        let sources = rulesets::resolve_argument(&self.ruleset)?;
        let mut game = self
            .options
            .load_game(sources, LoadOptions::default().with_print_disabled())?;
        game.set_print_disabled(true);
        game.begin(&StartOptions::default())
            .map_err(|error| CommandError::Runtime(error.to_string()))?;
        let start_time = ThreadTime::now();
        let think_time = Duration::from_millis(self.think_ms);
        TbpBotServer::new(&game, think_time, Box::new(move || start_time.elapsed()))
            .map_err(|error| CommandError::Usage(error.to_string()))
    }
}
