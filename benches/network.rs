//! Runs one real `versus` match between two processes, through a proxy that delays both directions.
//! It fails if the two results differ, or if a seat sends 2 kB per second or more.

#[path = "../tests/program/rooms/proxy.rs"]
mod proxy;

use std::io::{BufRead, BufReader, Lines};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use proxy::Proxy;

const DELAY: Duration = Duration::from_millis(150);
const MAX_BYTES_PER_SECOND: f64 = 2_000.0;
/// After this time the rules have been sent, and the countdown has almost ended.
const SETUP_DURATION: Duration = Duration::from_secs(4);

fn spawn_program(home: &Path, arguments: &[&str]) -> (Child, Lines<BufReader<ChildStdout>>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_luamino"));
    command
        .args(arguments)
        .arg("--json")
        .env("LUAMINO_HOME", home);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    (child, lines)
}

fn main() {
    let home = tempfile::tempdir().unwrap();
    let arguments = "host versus --listen 127.0.0.1:0 --seed 1 --as bot:8";
    let (mut host, mut host_lines) =
        spawn_program(home.path(), &Vec::from_iter(arguments.split(' ')));
    let proxy = Proxy::start(&host_lines.next().unwrap().unwrap(), DELAY, None);
    let arguments = ["join", &proxy.invitation, "--as", "bot:8"];
    let (mut guest, mut guest_lines) = spawn_program(home.path(), &arguments);

    let counters = [
        &proxy.counters.bytes_to_host,
        &proxy.counters.bytes_to_guest,
    ];
    std::thread::sleep(SETUP_DURATION);
    let before = counters.map(|counter| counter.load(Relaxed));
    let start_time = Instant::now();
    let result = host_lines.next().unwrap().unwrap();
    let seconds = start_time.elapsed().as_secs_f64();
    let after = counters.map(|counter| counter.load(Relaxed));
    assert_eq!(guest_lines.next().unwrap().unwrap(), result);
    assert!(host.wait().unwrap().success() && guest.wait().unwrap().success());

    let result: serde_json::Value = serde_json::from_str(&result).unwrap();
    let connection_count = proxy.counters.connection_count.load(Relaxed);
    println!(
        "seat {} won after {seconds:.0} s, with {connection_count} connection; both ends agree",
        result["winner"]
    );
    for (seat, direction) in [(1, 1), (2, 0)] {
        let board = &result["boards"][seat - 1];
        let rate = (after[direction] - before[direction]) as f64 / seconds;
        println!(
            "seat {seat}: {} pieces, {} lines of attack; sent {} bytes to set up, then {rate:.0} a second",
            board["placed"], board["state"]["attack_sent"], before[direction]
        );
        assert!(rate < MAX_BYTES_PER_SECOND);
    }
}
