//! `luamino replay`: plays a replay in the window, verifies it headlessly, or exports it as a GIF.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use luamino_engine::TICKS_PER_SECOND;
use luamino_render::{GifError, Playback, write_gif};
use luamino_replay::format_ticks;
use luamino_tools::output_guard::OutputGuard;
use luamino_tools::replay::{load_playback, print_result};
use luamino_tools::{CommandError, CommandResult};

#[derive(clap::Args)]
pub(crate) struct ReplayArgs {
    /// A file from your replays directory, or from `run --save` or `match --save`
    file: PathBuf,
    /// Play it without a window, and print the result of the game, as `run --json` would, or of the match
    #[arg(long = "json", conflicts_with_all = ["gif", "from", "to"])]
    json: bool,
    /// Save it as an animation, without a window
    #[arg(long = "gif", value_name = "FILE.gif")]
    gif: Option<PathBuf>,
    /// Where the animation begins, in seconds or as 1:02.5 [default: the start]
    #[arg(long = "from", value_name = "TIME", requires = "gif", value_parser = parse_time)]
    from: Option<u64>,
    /// Where it ends [default: the end]
    #[arg(long = "to", value_name = "TIME", requires = "gif", value_parser = parse_time)]
    to: Option<u64>,
}

/// Parses `time`, in the viewer's format `1:02.5` or as plain seconds, into ticks.
fn parse_time(time: &str) -> Result<u64, String> {
    let parse_component = |text: &str| {
        text.trim()
            .parse::<f64>()
            .ok()
            .filter(|number| (0.0..1e9).contains(number))
    };
    let seconds = time
        .split(':')
        .try_fold(0.0, |sum, text| Some(sum * 60.0 + parse_component(text)?));
    let ticks = seconds.map(|seconds| (seconds * f64::from(TICKS_PER_SECOND)).round() as u64);
    ticks.ok_or_else(|| {
        "a time is seconds, such as 12.5, or minutes and seconds, such as 1:02".into()
    })
}

pub(crate) fn run(args: &ReplayArgs) -> CommandResult {
    let playback = load_playback(&args.file)?;
    match &args.gif {
        Some(path) => save_gif(playback, path, args),
        None if args.json => print_result(playback),
        #[cfg(feature = "desktop")]
        None => crate::window::run_app(
            "`luamino replay --json` and `--gif` need none",
            |platform| Ok(luamino_app::App::from_replay(platform, playback)?),
        ),
        #[cfg(not(feature = "desktop"))]
        None => Err(super::unavailable::create_error(
            "`luamino replay` with neither --json nor --gif",
        )),
    }
}

fn save_gif(playback: Playback, path: &Path, args: &ReplayArgs) -> CommandResult {
    let length = playback.length();
    let from = args.from.unwrap_or(0);
    let to = args.to.unwrap_or(length).min(length);
    if from >= to && (args.from, args.to) != (None, None) {
        let length = format_ticks(length);
        let message =
            format!("--from must be before --to, and before the replay's end at {length}");
        return Err(CommandError::Usage(message));
    }
    let mut output_guard = OutputGuard::default();
    output_guard.protect_input(&args.file, "the replay itself");
    let file = output_guard.reserve("--gif", path)?;
    let mismatch = playback.mismatch();
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left");
    let bar = ProgressBar::new(to - from).with_style(style.expect("the template is valid"));
    let mut gif = Vec::new();
    let result = write_gif(playback, from..to, &mut gif, |tick| {
        bar.set_position(tick - from)
    });
    bar.finish_and_clear();
    result.map_err(|error| match error {
        GifError::Script(script_error) => script_error.into(),
        GifError::Output(message) => file.to_command_error(message),
    })?;
    file.write(&gif)?;
    mismatch.map_or(Ok(()), |mismatch| Err(mismatch.into()))
}
