//! Tests with shell scripts that act as faulty external bots.

use serde_json::{Value, json};

use crate::support::Sandbox;

/// The bot's side of the protocol, up to and including reading the first `suggest`.
const HANDSHAKE_SCRIPT: &str = r#"echo '{"type":"info","name":"mock"}'; read rules; echo '{"type":"ready"}'
read start; read suggest
"#;

fn create_sandbox_with_bot(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("My Bot.sh", script);
    sandbox
}

const MATCH_ARGUMENTS: [&str; 9] = [
    "match",
    "versus",
    "--seat",
    "tbp:sh 'My Bot.sh' $HOME",
    "--seat",
    "bot",
    "--games",
    "1",
    "--json",
];

#[track_caller]
fn assert_forfeits(script: &str, expected_text: &str) -> Sandbox {
    let sandbox = create_sandbox_with_bot(script);
    let output = sandbox
        .run(&MATCH_ARGUMENTS)
        .assert_exit(0, &["seat 1, tbp:sh, forfeits", expected_text]);
    let report: Value = output.parse_json();
    assert_eq!(
        [&report["wins"], &report["forfeits"]],
        [&json!([0, 1]), &json!([1, 0])]
    );
    sandbox
}

#[test]
fn crashed_bot_forfeits_with_exit_status_and_stderr() {
    assert_forfeits(
        r#"printf 'no %s \033[2J\n' "$1" >&2; exit 3"#,
        r#"crashed: the process ended with exit status: 3; stderr: "no $HOME \u{1b}[2J""#,
    );
    assert_forfeits(
        &format!("{HANDSHAKE_SCRIPT}kill -s KILL $$"),
        "crashed: the process ended with signal: 9",
    );
}

#[test]
fn bot_forfeits_on_flood_malformed_output_or_error() {
    let flood_script = r#"while :; do echo '{"type":"note"}'; done"#;
    assert_forfeits(
        flood_script,
        "output exceeds the limit of 10000 lines per move",
    );
    assert_forfeits("cat /dev/zero", "a line exceeds the limit of 256 KiB");
    assert_forfeits(
        &format!("{HANDSHAKE_SCRIPT}echo Thinking"),
        "this is not JSON: Thinking",
    );
    assert_forfeits(
        r#"echo '{"type":"info"}'; echo '{"type":"error","reason":"unsupported_rules"}'"#,
        r#"the bot rejected the rules: "unsupported_rules""#,
    );
}

#[test]
fn empty_suggestion_is_retried_and_invalid_move_forfeits() {
    let empty_suggestion = r#"echo '{"type":"suggestion","moves":[]}'; read suggest"#;
    let floating_suggestion = r#"echo '{"type":"suggestion","moves":[
        {"location":{"type":"T","orientation":"north","x":4,"y":9},"spin":"none"}]}' | tr -d '\n'; echo"#;
    assert_forfeits(
        &format!("{HANDSHAKE_SCRIPT}{empty_suggestion}\n{floating_suggestion}"),
        "T facing north at x 4, y 9",
    );
    let no_move_script = format!("{HANDSHAKE_SCRIPT}while :; do {empty_suggestion}; done");
    assert_forfeits(&no_move_script, "had no valid move: it suggested none");
}

#[cfg(target_os = "linux")]
mod process_cleanup {
    use std::fs::read_to_string;

    use super::{HANDSHAKE_SCRIPT, MATCH_ARGUMENTS, assert_forfeits, create_sandbox_with_bot};
    use crate::process::{BackgroundProcess, wait_until};
    use crate::support::Sandbox;

    /// This script starts a child process. Both ignore SIGHUP, SIGINT, SIGTERM and SIGPIPE.
    const IGNORE_SIGNALS_SCRIPT: &str =
        "trap '' HUP INT TERM PIPE; sleep 200 & echo $$ $! > new; mv new ids; wait";

    /// Returns the `/proc` state character of each process in the file `ids` that exists and is not a zombie.
    fn get_process_states(sandbox: &Sandbox) -> String {
        let process_ids = read_to_string(sandbox.path("ids")).unwrap_or_default();
        let get_state = |id| {
            let stat = read_to_string(format!("/proc/{id}/stat")).ok()?;
            stat.rsplit_once(") ")?
                .1
                .chars()
                .next()
                .filter(|state| *state != 'Z')
        };
        process_ids
            .split_whitespace()
            .filter_map(get_state)
            .collect()
    }

    #[test]
    fn timed_out_bot_forfeits_and_is_killed_with_its_children() {
        let expected_text =
            r#"did not answer in time: no "suggestion" message was received within 5 seconds"#;
        let sandbox = assert_forfeits(
            &format!("{HANDSHAKE_SCRIPT}{IGNORE_SIGNALS_SCRIPT}"),
            expected_text,
        );
        assert!(sandbox.path("ids").is_file());
        wait_until("the processes to exit", || {
            get_process_states(&sandbox).is_empty()
        });
    }

    #[test]
    fn bot_terminates_when_host_is_killed() {
        let sandbox =
            create_sandbox_with_bot(&format!("{HANDSHAKE_SCRIPT}{IGNORE_SIGNALS_SCRIPT}"));
        let host = BackgroundProcess::spawn(&mut sandbox.build_command(&MATCH_ARGUMENTS));
        wait_until("the bot", || sandbox.path("ids").is_file());
        drop(host);
        wait_until("the processes to exit", || {
            get_process_states(&sandbox).is_empty()
        });
    }

    #[test]
    fn bot_is_suspended_during_other_bots_turn() {
        let program = env!("CARGO_BIN_EXE_luamino");
        let sandbox =
            create_sandbox_with_bot(&format!("echo $$ > ids; exec '{program}' tbp --think-ms 1"));
        sandbox.write("slow.sh", format!("{HANDSHAKE_SCRIPT}sleep 200"));
        let mut command = sandbox.build_command(&MATCH_ARGUMENTS[..4]);
        let _host =
            BackgroundProcess::spawn(command.args(["--seat", "tbp:sh slow.sh", "--games", "1"]));
        wait_until("the bot to be stopped", || {
            get_process_states(&sandbox) == "T"
        });
    }
}
