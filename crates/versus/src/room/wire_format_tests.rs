//! A snapshot of the bytes of every room message. A change to it needs a higher `PROTOCOL_VERSION`.

use std::sync::Arc;

use expect_test::expect_file;
use luamino_engine::Handling;
use luamino_script::{Origin, ScriptBundle, ScriptId};

use super::lobby::{Lobby, LobbyPlayer};
use super::messages::{ClientMessage, Hello, ServerMessage, VersionHeader, encode_message};
use crate::board_log::{BoardLog, LogEntry};
use crate::config::{MatchConfig, SeatConfig, SharedStart};
use crate::display_name::DisplayName;
use crate::elimination::ForfeitReason;
use crate::result::MatchResult;
use crate::rules::{RulesetPackage, RulesetSnapshot};

fn create_ruleset() -> RulesetSnapshot {
    let main = ScriptId::new(Origin::User, "a.lua");
    let builtin = ScriptId::new(Origin::Builtin, "b.lua");
    let scripts = [(main.clone(), "A".into()), (builtin, "B".into())].into();
    RulesetSnapshot {
        scripts: Arc::new(ScriptBundle { main, scripts }),
        options: [("level".into(), "5".into())].into(),
    }
}

/// Returns a log with one entry of each kind, and one forfeit for each reason.
fn create_log() -> BoardLog {
    let handling = Handling {
        das: Some(1.0),
        arr: Some(2.0),
        soft_drop_rate: Some(3.0),
        repeat_pause: Some(4.0),
        soft_drop_carries: Some(true),
        drop_guard: 5.0,
    };
    let entries = [
        LogEntry::Tick,
        LogEntry::Press(1),
        LogEntry::Release(2),
        LogEntry::ReleaseAll,
        LogEntry::Charge(3),
        LogEntry::Choose(4),
        LogEntry::Handling(handling),
        LogEntry::Receive(5),
        LogEntry::Digest(6),
        LogEntry::Edit(create_ruleset().scripts),
    ];
    let reasons = [
        ForfeitReason::Left,
        ForfeitReason::Disconnected,
        ForfeitReason::LateMessage,
        ForfeitReason::ClockAhead,
        ForfeitReason::Desync,
        ForfeitReason::ForgedMessage,
        ForfeitReason::Flooding,
        ForfeitReason::Malformed,
    ];
    let mut log = BoardLog::default();
    for entry in entries.into_iter().chain(reasons.map(LogEntry::Forfeit)) {
        log.push(&entry);
    }
    log
}

#[test]
fn message_bytes_match_their_snapshot() {
    let hello = Hello {
        header: VersionHeader {
            protocol: 1,
            edition: 2,
            version: DisplayName::new("0.3"),
            code: "code".into(),
        },
        name: DisplayName::new("Ann"),
        ruleset: Some(DisplayName::new("versus")),
        token: Some(4),
    };
    let rules = RulesetPackage {
        snapshot: create_ruleset(),
        optional_scripts: [(ScriptId::new(Origin::User, "c.lua"), "C".into())].into(),
        assets: [("d.png".into(), Arc::from([7]))].into(),
    };
    let player = LobbyPlayer {
        name: DisplayName::new("Ann"),
        ruleset: Some(DisplayName::new("versus")),
        is_ready: true,
        is_disconnected: false,
    };
    let lobby = Lobby {
        seats: vec![Some(player), None],
        wins: vec![1, 2],
        spectator_count: 3,
        first_to: 4,
    };
    let config = MatchConfig {
        edition: 2,
        shared_start: SharedStart {
            seed: 3,
            pieces: "T".into(),
            tick_limit: 4,
        },
        rulesets: vec![create_ruleset()],
        seats: vec![SeatConfig {
            name: DisplayName::new("Ann"),
            ruleset_index: 5,
            board: Some("#".into()),
        }],
    };
    let logs = vec![BoardLog::default()];
    let messages = [
        ("client hello", encode_message(&hello)),
        ("client ping", encode_message(&ClientMessage::Ping)),
        (
            "client play",
            encode_message(&ClientMessage::Play(create_log())),
        ),
        ("client ready", encode_message(&ClientMessage::Ready(true))),
        (
            "client acknowledge result",
            encode_message(&ClientMessage::AckResult),
        ),
        ("client leave", encode_message(&ClientMessage::Leave)),
        (
            "client request seat",
            encode_message(&ClientMessage::RequestSeat),
        ),
        (
            "server disconnect",
            encode_message(&ServerMessage::Disconnect("reason".into())),
        ),
        ("server ping", encode_message(&ServerMessage::Ping)),
        (
            "server welcome",
            encode_message(&ServerMessage::Welcome {
                token: 1,
                seat: Some(2),
                rules: Some(rules.into()),
            }),
        ),
        ("server lobby", encode_message(&ServerMessage::Lobby(lobby))),
        (
            "server begin",
            encode_message(&ServerMessage::Begin {
                round: 1,
                config,
                clock: -2,
                logs: logs.clone(),
            }),
        ),
        (
            "server play",
            encode_message(&ServerMessage::Play { clock: 3, logs }),
        ),
        (
            "server end",
            encode_message(&ServerMessage::End(MatchResult {
                winner: Some(1),
                tick: 2,
            })),
        ),
    ];
    let lines = messages.map(|(name, bytes)| format!("{name}: {}\n", bytes.escape_ascii()));
    expect_file!["wire_format.txt"].assert_eq(&lines.concat());
}
