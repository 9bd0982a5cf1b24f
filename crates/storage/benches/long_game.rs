//! Benchmarks recording, undo and seeking in a long game: five random inputs per second under an endless `modern`.
//!
//! `cargo bench -p luamino-storage --bench long_game` measures one hour and ten. Numbers after `--`
//! choose other hours. Memory is the growth of the resident set, and is measured on Linux only.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use cpu_time::ThreadTime;
use luamino_engine::{Random, RngStream, TICKS_PER_SECOND};
use luamino_replay::{GameReplayPlayer, Session};
use luamino_script::{Input, StartOptions};
use luamino_storage::{DiskStorage, UserData};
use luamino_testkit::variant_sources;

const ENDLESS_RULES: &str = "rules.state.target = false
rules:off('lock', 'lock_out')
rules:on('top_out', function(game) game.field:clear() end)";
const TICKS_PER_INPUT: u64 = TICKS_PER_SECOND as u64 / 5;

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    if let [phase, hours, data_directory] = &arguments[..] {
        match phase.as_str() {
            "--play" => {
                return measure_recording(hours.parse().unwrap(), Path::new(data_directory));
            }
            "--watch" => return measure_playback(Path::new(data_directory)),
            _ => {}
        }
    }
    let mut durations = Vec::from_iter(
        arguments
            .iter()
            .map(String::as_str)
            .filter(|argument| !argument.starts_with('-')),
    );
    if durations.is_empty() {
        // `cargo test --benches` does not pass `--bench`, and should only see that this runs.
        let is_measuring = arguments.iter().any(|argument| argument == "--bench");
        durations.extend(if is_measuring {
            &["1", "10"][..]
        } else {
            &["0.02"]
        });
    }
    for hours in durations {
        println!("{hours} h");
        let data_directory = tempfile::tempdir().unwrap();
        // Each phase runs in its own process, so that it cannot reuse the other's memory.
        for phase in ["--play", "--watch"] {
            let mut command = Command::new(std::env::current_exe().unwrap());
            assert!(
                command
                    .args([phase, hours])
                    .arg(data_directory.path())
                    .status()
                    .unwrap()
                    .success()
            );
        }
    }
}

fn measure_recording(hours: f64, data_directory: &Path) {
    let ticks = (hours * 3600.0) as u64 * u64::from(TICKS_PER_SECOND);
    let mut frame_times = vec![1.0; ticks as usize];
    let user_data = UserData::new(Arc::new(DiskStorage::new(data_directory)));
    let mut random = Random::new(1, RngStream::Rules);
    let initial_memory = read_resident_megabytes();
    let mut session = Session::start(
        variant_sources("modern", ENDLESS_RULES),
        &StartOptions::from_seed(1),
    )
    .unwrap();
    user_data.record(&mut session);
    let (action_count, mut action) = (session.game().rules().actions.len() as u64, 0);
    for (frame_time, tick) in frame_times.iter_mut().zip(0..) {
        *frame_time = measure_milliseconds(|| {
            if tick % TICKS_PER_INPUT == 0 {
                action = random.next_integer_up_to(action_count - 1) as usize;
                session.apply(Input::Press(action)).unwrap();
            } else if tick % TICKS_PER_INPUT == TICKS_PER_INPUT / 2 {
                session.apply(Input::Release(action)).unwrap();
            }
            session.apply(Input::Tick).unwrap();
        });
    }
    session.flush().unwrap();
    user_data.wait_for_writes();
    assert_eq!(
        (
            session.game().engine().ticks(),
            user_data.take_write_error()
        ),
        (ticks, None)
    );
    let (placed, path) = (
        session.game().engine().placed_count(),
        session.replay_path().unwrap(),
    );
    println!(
        "  {placed} pieces, file {:.0} kB",
        path.metadata().unwrap().len() as f64 / 1e3
    );
    report_memory("playing", initial_memory);
    std::fs::copy(path, data_directory.join("game")).unwrap();
    report_timings("frame, recorded", frame_times);
    let undo_times =
        (0..placed.min(500)).map(|_| measure_milliseconds(|| assert!(session.undo().unwrap())));
    report_timings("undo, to 500 deep", undo_times.collect());
}

fn measure_playback(data_directory: &Path) {
    let (initial_memory, start_time, cpu_time) =
        (read_resident_megabytes(), Instant::now(), ThreadTime::now());
    let path = data_directory.join("game");
    let mut player =
        GameReplayPlayer::from_bytes(&path, &DiskStorage::read_replay(&path).unwrap()).unwrap();
    let [wall_time, cpu_time] =
        [start_time.elapsed(), cpu_time.elapsed()].map(|time| time.as_secs_f64());
    println!(
        "  {:<18} {wall_time:.3} s, {cpu_time:.3} s of processor time",
        "open"
    );
    assert_eq!(player.mismatch(), None);
    report_memory("watching", initial_memory);
    let (length, mut random) = (player.length(), Random::new(2, RngStream::Rules));
    report_timings(
        "seek",
        (0..500)
            .map(|_| {
                measure_milliseconds(|| player.seek(random.next_integer_up_to(length)).unwrap())
            })
            .collect(),
    );
}

/// Runs `operation`, and returns its wall-clock time in milliseconds.
fn measure_milliseconds(operation: impl FnOnce()) -> f64 {
    let start_time = Instant::now();
    operation();
    start_time.elapsed().as_secs_f64() * 1e3
}

fn report_timings(label: &str, mut times: Vec<f64>) {
    times.sort_by(f64::total_cmp);
    let [median, p99, worst] =
        [50, 99, 100].map(|percentile| times[(times.len() - 1) * percentile / 100]);
    println!("  {label:<18} median {median:.4} ms, 99% {p99:.4} ms, worst {worst:.3} ms");
}

/// Returns the anonymous resident set size, which excludes the program's own pages. Works on Linux only.
fn read_resident_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("RssAnon:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0 / 1e6)
}

fn report_memory(label: &str, before: Option<f64>) {
    if let Some((after, before)) = read_resident_megabytes().zip(before) {
        println!(
            "  {:<18} {:.1} MB",
            format!("memory, {label}"),
            after - before
        );
    }
}
