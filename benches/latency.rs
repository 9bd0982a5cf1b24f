//! Measures the latency from a key press to its frame, and the fraction of late frames, over a minute in a real window:
//! `xvfb-run -s "-screen 0 1280x1024x24" cargo bench --bench latency`.
//!
//! xdotool sends the keys, so each measurement includes its latency and the X server's.

use std::error::Error;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use luamino_app::{App, GameConfig, MappingFile, Platform};
use luamino_frontend::{DesktopPlatform, Display, FrameTiming, RenderBackend};
use luamino_testkit::variant_sources;
use luamino_user_files::DiskUserFiles;

/// The keys that place five O pieces and clear two rows. Every key changes the frame.
const ROUND_KEYS: &str = "Left Left Left Left space Left Left space space Right Right space Right Right Right Right space";
const ROUND_COUNT: usize = 50;
/// The number of restarts after the last round. One piece is dropped after each restart.
const RETRY_COUNT: usize = 20;
/// This is not a multiple of a tick, so that key presses occur at every phase of a tick.
const KEY_INTERVAL: Duration = Duration::from_millis(71);
const TICK_DURATION: Duration = Duration::from_nanos(1_000_000_000 / 60);
const MEDIAN_LIMIT: Duration = Duration::from_millis(5);

type BoxedError = Box<dyn Error + Send + Sync>;

fn main() -> Result<(), BoxedError> {
    let renderer = std::env::var("LUAMINO_RENDERER")
        .map_or(Ok(RenderBackend::Softbuffer), |name| name.parse())?;
    luamino::register_builtin_scripts();
    let home = tempfile::tempdir()?;
    let create_user_files = || DiskUserFiles {
        shared_mods_directory: None,
        data_directory: Some(home.path().into()),
    };
    let create_platform = || DesktopPlatform {
        data_directory: Some(home.path().into()),
        locale: "en".into(),
        files: Box::new(create_user_files()),
        external_bot_config: luamino_frontend::ExternalBotConfig::DEFAULT,
    };
    let config = GameConfig {
        pieces: "O".repeat(5 * ROUND_COUNT + 10),
        ..GameConfig::default()
    };
    let rules = variant_sources("modern", "rules.entry_delay = 0 rules.clear_delay = 0");
    let mut display = Display::connect()?;
    let app =
        App::from_ruleset(create_platform(), rules, config).map_err(|error| error.to_string())?;
    let (frame_sender, frames) = mpsc::channel();
    display.set_frame_log(frame_sender);
    let input_thread = thread::spawn(|| {
        send_keys().unwrap_or_else(|error| {
            eprintln!("cannot type with xdotool: {error}");
            std::process::exit(1)
        })
    });
    display.run(
        app,
        Some(renderer),
        MappingFile::from_user_files(&create_user_files()),
    )?;
    let key_times = input_thread
        .join()
        .map_err(|_| "the input thread panicked")?;

    let user_data = create_platform()
        .open_user_data()
        .ok_or("cannot open the user data directory")?;
    let games = user_data.list_replays().flatten();
    let path = games
        .max_by_key(|game| game.last_block.placed)
        .ok_or("no game was saved")?
        .path;
    let mut player = user_data.open_replay(&path)?;
    player.seek(player.length())?;
    let placed = player.game().engine().lock_count();
    if placed as usize != 5 * ROUND_COUNT {
        return Err(format!("{placed} pieces were placed, so keys were lost").into());
    }
    println!(
        "{renderer:?}: {} keys, {placed} pieces",
        key_times.len() - 2 * RETRY_COUNT
    );
    let median = print_report(&key_times, &frames.try_iter().collect::<Vec<_>>())?;
    if renderer == RenderBackend::Softbuffer && median >= MEDIAN_LIMIT {
        return Err(format!("the median must be under {MEDIAN_LIMIT:?}").into());
    }
    Ok(())
}

/// Sends the keys of the benchmark and then quits the game. Returns the time at which each measured key was sent.
fn send_keys() -> Result<Vec<Instant>, BoxedError> {
    let mut xdotool = Command::new("xdotool")
        .arg("-")
        .stdin(Stdio::piped())
        .spawn()?;
    let mut script = xdotool
        .stdin
        .take()
        .ok_or("xdotool has no standard input")?;
    let mut send = |line: String| script.write_all(line.as_bytes());
    // A separate xdotool process sets the focus, because one that has found a window may send it synthetic key events.
    let focus = format!(
        "search --sync --onlyvisible --all --pid {} --class luamino windowfocus --sync",
        std::process::id()
    );
    Command::new("xdotool").args(focus.split(' ')).status()?;
    thread::sleep(Duration::from_secs(2));
    let mut key_times = Vec::new();
    let game_keys = ROUND_KEYS
        .split(' ')
        .collect::<Vec<_>>()
        .repeat(ROUND_COUNT);
    for key in [game_keys, ["F4", "space"].repeat(RETRY_COUNT)].concat() {
        key_times.push(Instant::now());
        send(format!("keydown --delay 0 {key}\n"))?;
        thread::sleep(KEY_INTERVAL / 2);
        send(format!("keyup --delay 0 {key}\n"))?;
        thread::sleep(KEY_INTERVAL / 2);
    }
    send("key q\n".into())?;
    drop(script);
    xdotool.wait()?;
    Ok(key_times)
}

/// Prints the statistics, and returns the median latency.
fn print_report(
    key_times: &[Instant],
    frames: &[(FrameTiming, Instant)],
) -> Result<Duration, BoxedError> {
    let get_latency = |(key_index, sent_at): (usize, &Instant)| {
        let (_, shown_at) = frames
            .iter()
            .find(|(cause, _)| cause.press_count > key_index)?;
        shown_at.checked_duration_since(*sent_at)
    };
    let latencies: Option<Vec<_>> = key_times.iter().enumerate().map(get_latency).collect();
    let mut latencies = latencies.ok_or("the frames do not match the keys")?;
    let mut retry_latencies = Vec::from_iter(
        latencies
            .split_off(latencies.len() - 2 * RETRY_COUNT)
            .into_iter()
            .step_by(2),
    );
    retry_latencies.sort();
    println!(
        "retry to frame: median {:.2?}, worst {:.2?}",
        retry_latencies[RETRY_COUNT / 2],
        retry_latencies[RETRY_COUNT - 1]
    );
    latencies.sort();
    let [median, percentile_99, worst] =
        [50, 99, 100].map(|percent| latencies[(latencies.len() - 1) * percent / 100]);
    println!(
        "key to frame: median {median:.2?}, 99th percentile {percentile_99:.2?}, worst {worst:.2?}"
    );

    let game_frames = frames.iter().filter(|(cause, _)| cause.press_count > 0);
    let frame_count = game_frames.clone().count();
    let late_count = game_frames
        .filter(|(cause, shown_at)| *shown_at - cause.due_time > TICK_DURATION)
        .count();
    let late_percent = 100.0 * late_count as f64 / frame_count as f64;
    println!("late frames: {late_count} of {frame_count} ({late_percent:.2}%)");
    Ok(median)
}
