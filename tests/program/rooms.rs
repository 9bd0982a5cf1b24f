//! Tests of `host` and `join`, between real processes on the loopback interface.

mod proxy;

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rustls::ServerConfig;
use serde_json::Value;

use crate::process::{BackgroundProcess, wait_until};
use crate::support::{Sandbox, get_builtin_tbp_seat};
use proxy::Proxy;

/// A ruleset in which the boards exchange messages, and the last seat wins at tick `state.last`.
const DUEL_SCRIPT: &str = r#"local rules = require("modern")
rules.state.last = require("lib.length")
rules.state.greetings = 0
rules.state.picture = "art/flag.png"
rules:on("tick", function(game)
  if game.tick % 20 == 0 then game:send("duel:hello", {}) end
  if game.tick >= game.state.last and game.seat == game.seats then game:finish("won") end
end)
rules:on("duel:hello", function(game) game.state.greetings = game.state.greetings + 1 end)
return rules
"#;

/// One running program, with its own working directory and data directory.
struct Machine {
    sandbox: Sandbox,
    process: BackgroundProcess,
}

impl Machine {
    /// Starts a host with `flags`, and returns it with its invitation.
    fn start_host(flags: &[&str]) -> (Self, String) {
        let sandbox = Sandbox::new();
        sandbox.write("duel/duel.lua", DUEL_SCRIPT);
        sandbox.write("duel/lib/length.lua", "return 90");
        sandbox.write("duel/art/flag.png", "never drawn");
        let arguments = [
            "host",
            "duel",
            "--listen",
            "127.0.0.1:0",
            "--as",
            "bot:9",
            "--json",
        ];
        let mut process = BackgroundProcess::spawn(sandbox.build_command(&arguments).args(flags));
        let invitation = process.wait_for_first_line();
        assert!(invitation.starts_with("ws://127.0.0.1:"), "{invitation}");
        (Self { sandbox, process }, invitation)
    }

    fn start_guest(invitation: &str, flags: &[&str]) -> Self {
        Self::start_guest_in(Sandbox::new(), invitation, flags)
    }

    fn start_guest_in(sandbox: Sandbox, invitation: &str, flags: &[&str]) -> Self {
        let mut command = sandbox.build_command(&["join", invitation, "--json"]);
        if !flags.contains(&"--as") {
            command.args(["--as", "bot:9"]);
        }
        command.args(flags).env("SSL_CERT_FILE", "roots.pem");
        let process = BackgroundProcess::spawn(command.env_remove("SSL_CERT_DIR"));
        Self { sandbox, process }
    }
}

/// Waits until `guest`, which is connected through `proxy`, has simulated the first ticks of a match.
fn wait_until_countdown_ends(guest: &mut Machine, proxy: &Proxy) {
    // During the countdown a guest sends only a few pings, of under 10 bytes each. After it, it sends its input log.
    const MIN_LOG_BYTES: u64 = 100;
    guest.process.wait_for_stderr("Playing");
    let count_sent_bytes = || proxy.counters.bytes_to_host.load(Relaxed);
    let initial_byte_count = count_sent_bytes();
    wait_until("the guest's input log", || {
        count_sent_bytes() >= initial_byte_count + MIN_LOG_BYTES
    });
}

fn list_replays(sandbox: &Sandbox) -> Vec<String> {
    let entries = sandbox.path("home/replays").read_dir().unwrap();
    Vec::from_iter(entries.map(|entry| entry.unwrap().path().display().to_string()))
}

/// Asserts that every machine succeeds, prints the same results, and saves replays that reproduce those results.
fn collect_agreed_results<const N: usize>(machines: [Machine; N]) -> (Vec<Value>, [Sandbox; N]) {
    let mut agreed: Option<Vec<String>> = None;
    let sandboxes = machines.map(|Machine { sandbox, process }| {
        let stdout = process.wait_for_exit().assert_success().stdout;
        let lines = stdout.lines().filter(|line| !line.starts_with("ws://"));
        let mut results = Vec::from_iter(lines.map(|line| format!("{line}\n")));
        assert_eq!(*agreed.get_or_insert(results.clone()), results);
        let run_replay = |path: &String| {
            sandbox
                .run(&["replay", path, "--json"])
                .assert_success()
                .stdout
        };
        let mut replayed = Vec::from_iter(list_replays(&sandbox).iter().map(run_replay));
        replayed.sort();
        results.sort();
        assert_eq!(replayed, results);
        sandbox
    });
    let parse = |line: &String| serde_json::from_str(line).unwrap();
    (agreed.unwrap().iter().map(parse).collect(), sandboxes)
}

/// Asserts that `results` holds exactly one match, which ended by the ruleset's win condition.
#[track_caller]
fn assert_match_completed(results: &[Value]) {
    let [result] = results else {
        panic!("{results:?}")
    };
    let boards = result["boards"].as_array().unwrap();
    assert_eq!(result["winner"], boards.len(), "{result}");
    assert_eq!(boards[0]["result"], "lost");
    assert!(boards[0]["placed"].as_u64() > Some(0), "{result}");
    let winner = boards.last().unwrap();
    assert!(winner["tick"].as_u64() >= winner["state"]["last"].as_u64());
}

#[test]
fn guest_receives_plays_and_installs_hosts_mod() {
    let (host, invitation) = Machine::start_host(&["--set", "state.last=150"]);
    let guest = Machine::start_guest(&invitation, &["--keep", "--save", "last.replay"]);
    let (results, [_, guest]) = collect_agreed_results([host, guest]);
    assert_match_completed(&results);
    for board in results[0]["boards"].as_array().unwrap() {
        assert_eq!(board["state"]["last"], 150);
        assert!(board["state"]["greetings"].as_u64() > Some(0));
    }
    assert_eq!(
        guest.run(&["replay", "last.replay", "--json"]).parse_json(),
        results[0]
    );
    assert_eq!(
        guest.run(&["run", "duel", "--json"]).parse_json()["state"]["last"],
        90
    );
    assert!(guest.path("home/rules/duel/art/flag.png").is_file());
}

#[test]
fn external_bot_plays_in_room() {
    let (host, invitation) = Machine::start_host(&["--set", "state.last=300"]);
    let guest = Machine::start_guest(&invitation, &["--as", &get_builtin_tbp_seat()]);
    let (results, _) = collect_agreed_results([host, guest]);
    assert_match_completed(&results);
    assert!(results[0]["boards"][1]["placed"].as_u64() > Some(1));
}

#[test]
fn guest_fails_if_external_bot_crashes_or_is_incompatible() {
    let (host, invitation) = Machine::start_host(&["--set", "state.last=100000"]);
    let mut guest = Machine::start_guest(
        &invitation,
        &["--as", &format!("{} --oops", get_builtin_tbp_seat())],
    );
    guest
        .process
        .wait_for_stderr("warning: tbp:luamino crashed");
    assert_eq!(collect_agreed_results([host, guest]).0[0]["winner"], 1);

    let (_host, invitation) = Machine::start_host(&["--set", "collapse=cells"]);
    let guest = Machine::start_guest(&invitation, &["--as", &get_builtin_tbp_seat()]);
    guest
        .process
        .wait_for_exit()
        .assert_exit(2, &["does not collapse by rows"]);
}

#[test]
fn keep_flag_replaces_installed_mod_only_with_force() {
    let (host, invitation) = Machine::start_host(&["--seats", "3"]);
    let [without_force, with_force] = [&["--keep"][..], &["--keep", "--force"]].map(|flags| {
        let sandbox = Sandbox::new();
        sandbox.write("home/rules/duel.lua", "return require('default')");
        Machine::start_guest_in(sandbox, &invitation, flags)
    });
    let output = without_force
        .process
        .wait_for_exit()
        .assert_exit(1, &["already installed", "--force"]);
    assert!(!without_force.sandbox.path("home/rules/duel").exists());
    let (results, [_, with_force]) = collect_agreed_results([host, with_force]);
    assert_eq!(output.stdout, format!("{}\n", results[0]));
    assert!(with_force.path("home/replaced/duel-1/duel.lua").is_file());
}

#[test]
fn wrong_code_is_rejected_and_extra_guest_spectates() {
    let (mut host, invitation) = Machine::start_host(&["--set", "state.last=300"]);
    let wrong_code_output = Machine::start_guest(&format!("{invitation}x"), &[])
        .process
        .wait_for_exit();
    assert_eq!(
        wrong_code_output
            .assert_exit(1, &["not this room's code"])
            .stdout,
        ""
    );
    let guest = Machine::start_guest(&invitation, &["--name", "a\u{1b}[2J\nb"]);
    host.process.wait_for_stderr("Playing: bot:9, a");
    let mut spectator = Machine::start_guest(&invitation, &[]);
    spectator.process.wait_for_stderr("[2J b\n");
    spectator.process.wait_for_stderr("Watching");
    assert_match_completed(&collect_agreed_results([guest, spectator]).0);
    assert!(
        !host
            .process
            .wait_for_exit()
            .assert_success()
            .stderr
            .contains('\u{1b}')
    );
}

#[test]
fn series_runs_until_first_to_count_is_reached() {
    let (host, invitation) = Machine::start_host(&["--first-to", "2", "--seed", "5"]);
    let guest = Machine::start_guest(&invitation, &[]);
    let (results, _) = collect_agreed_results([host, guest]);
    assert_eq!(results.len(), 2);
    assert_match_completed(&results[1..]);
}

#[test]
fn guest_may_request_only_builtin_rulesets() {
    let (host, invitation) = Machine::start_host(&["--set", "state.last=30", "--seats", "3"]);
    let path_requester = Machine::start_guest(&invitation, &["--as", "bot@duel/duel.lua"]);
    path_requester
        .process
        .wait_for_exit()
        .assert_exit(1, &["no built-in ruleset"]);
    let mut other = Machine::start_guest(&invitation, &["--as", "bot@Default"]);
    other.process.wait_for_stderr("Waiting");
    let last = Machine::start_guest(&invitation, &[]);
    let (results, _) = collect_agreed_results([host, other, last]);
    assert_eq!(results[0]["winner"], 3);
    assert!(results[0]["boards"][1]["state"]["bombs"].is_number());
}

#[test]
fn malformed_data_and_idle_connections_do_not_disrupt_match() {
    let (mut host, invitation) = Machine::start_host(&["--set", "state.last=180"]);
    let (url, _) = invitation.rsplit_once('/').unwrap();
    let connect = || TcpStream::connect(&url["ws://".len()..]).unwrap();
    let connect_websocket = || tungstenite::client(url, connect()).unwrap().0;
    let mut idle_connections = Vec::from_iter((0..140).map(|_| connect()));
    let guest = Machine::start_guest(&invitation, &[]);
    host.process.wait_for_stderr("Playing");

    idle_connections.extend((0..40).map(|_| connect_websocket().into_inner()));
    let junk = Vec::from_iter(
        (0..300_000_u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 13) as u8),
    );
    let huge_frame = [&[0x82, 0xff, 0, 0, 1, 0, 0, 0, 0, 0][..], &junk].concat();
    // The host may close the connection before any of these writes completes.
    let _ = connect().write_all(&junk);
    let _ = connect_websocket().get_mut().write_all(&junk);
    let _ = connect_websocket().get_mut().write_all(&huge_frame);
    let _ = connect_websocket().send(junk[..900].into());
    assert_match_completed(&collect_agreed_results([host, guest]).0);
}

#[test]
fn disconnected_guest_reconnects() {
    let (host, invitation) = Machine::start_host(&["--set", "state.last=240"]);
    let proxy = Proxy::start(&invitation, Duration::from_millis(20), None);
    let mut guest = Machine::start_guest(&proxy.invitation, &[]);
    wait_until_countdown_ends(&mut guest, &proxy);
    proxy.counters.drop_through_connection.store(1, Relaxed);
    guest.process.wait_for_stderr("Cut off");
    assert_match_completed(&collect_agreed_results([host, guest]).0);
    assert!(proxy.counters.connection_count.load(Relaxed) > 1);
}

#[test]
fn guest_reports_killed_host_and_saves_replay() {
    let (host, invitation) = Machine::start_host(&["--set", "state.last=100000"]);
    let proxy = Proxy::start(&invitation, Duration::ZERO, None);
    let mut guest = Machine::start_guest(&proxy.invitation, &[]);
    wait_until_countdown_ends(&mut guest, &proxy);
    // The proxy now rejects the guest's connections, because another test may reuse the host's port.
    proxy
        .counters
        .drop_through_connection
        .store(u64::MAX, Relaxed);
    drop(host);
    let output = guest.process.wait_for_exit();
    let path = &list_replays(&guest.sandbox)[0];
    output.assert_exit(1, &["the host is unreachable", path]);
    let result = guest.sandbox.run(&["replay", path, "--json"]).parse_json();
    assert!(result["winner"].is_null() && result["boards"][1]["tick"].as_u64() > Some(0));
}

#[test]
fn wss_connects_only_with_trusted_certificate() {
    let generate_certificate = || rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    let (trusted, untrusted) = (generate_certificate(), generate_certificate());
    #[allow(deprecated, reason = "the provider is ring, as in the program")]
    let config = ServerConfig::builder()
        .with_no_client_auth()
        .with_single_cert(vec![trusted.cert.der().clone()], trusted.signing_key.into());
    let (host, invitation) = Machine::start_host(&[]);
    let proxy = Proxy::start(&invitation, Duration::ZERO, Some(Arc::new(config.unwrap())));
    let start_guest_with_roots = |roots: String| {
        let sandbox = Sandbox::new();
        sandbox.write("roots.pem", roots);
        Machine::start_guest_in(sandbox, &proxy.invitation, &[])
    };
    start_guest_with_roots(untrusted.cert.pem())
        .process
        .wait_for_exit()
        .assert_exit(1, &["certificate"]);
    assert_eq!(proxy.counters.bytes_to_host.load(Relaxed), 0);
    assert_match_completed(
        &collect_agreed_results([host, start_guest_with_roots(trusted.cert.pem())]).0,
    );
}

#[test]
fn proxy_environment_variables_are_ignored() {
    let unused_proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let (_host, invitation) = Machine::start_host(&[]);
    let proxy = Proxy::start(&invitation, Duration::ZERO, None);
    let sandbox = Sandbox::new();
    let mut command = sandbox.build_command(&["join", &proxy.invitation, "--as", "bot"]);
    for name in ["http_proxy", "HTTP_PROXY", "ALL_PROXY", "ws_proxy"] {
        command.env(
            name,
            format!("http://{}", unused_proxy.local_addr().unwrap()),
        );
    }
    let _guest = BackgroundProcess::spawn(command.env_remove("no_proxy").env_remove("NO_PROXY"));
    wait_until("an answer", || {
        proxy.counters.bytes_to_guest.load(Relaxed) > 0
    });
    unused_proxy.set_nonblocking(true).unwrap();
    assert!(unused_proxy.accept().is_err());
}

#[test]
fn usage_errors_are_reported_before_room_opens() {
    let sandbox = Sandbox::new();
    let occupied = TcpListener::bind("127.0.0.1:0").unwrap();
    let occupied = occupied.local_addr().unwrap().to_string();
    let assert_rejected = |line: &str, exit_code, expected_text| {
        let line = line.replace("HOST", &format!("host modern --listen {occupied}"));
        let output = sandbox.run(&Vec::from_iter(line.split(' ')));
        assert_eq!(output.assert_exit(exit_code, &[expected_text]).stdout, "");
    };
    assert_rejected("HOST --as bot", 1, "cannot listen on 127.0.0.1:");
    assert_rejected("HOST --as bot:11", 2, "bot:1 to bot:10");
    assert_rejected("HOST --as bot --seats 9", 2, "--seats");
    assert_rejected("HOST --as bot --save a.lua", 1, "overwrite a script");
    assert_rejected("HOST --json", 2, "--as bot");
    assert_rejected("HOST", 1, "--as bot");
    assert_rejected("join 127.0.0.1 --as bot", 2, "ws://HOST:PORT/CODE");
    assert_rejected("modern --rival bot@nowhere", 2, "nowhere");
    assert_rejected(&format!("modern{}", " --rival bot".repeat(8)), 2, "up to 7");
    assert_rejected("modern --first-to 2", 2, "--rival");
}
