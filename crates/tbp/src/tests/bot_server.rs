//! Tests of `TbpBotServer`, with a fake clock.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use serde_json::{Value, json};

use super::{T_SPIN_DOUBLE_SLOT, parse_move, start_versus_game};
use crate::{Reply, TbpBotServer};

const THINK_MS: u64 = 20;

/// Returns a server and its fake clock in milliseconds. The clock advances by one each time that it is read.
fn create_server() -> (TbpBotServer, Rc<Cell<u64>>) {
    let now = Rc::new(Cell::new(0));
    let counter = now.clone();
    let clock = move || Duration::from_millis(counter.replace(counter.get() + 1));
    let think_time = Duration::from_millis(THINK_MS);
    let server = TbpBotServer::new(&start_versus_game("", "", ""), think_time, Box::new(clock));
    (server.unwrap(), now)
}

fn build_start_message(queue: &str, picture: &str) -> Value {
    let cell = |character| (character == '#').then_some('G');
    let rows = picture.lines().rev().chain([".........."; 40]).take(40);
    json!({
        "type": "start",
        "hold": null,
        "queue": Vec::from_iter(queue.chars()),
        "combo": 0,
        "back_to_back": false,
        "board": Vec::from_iter(rows.map(|row| Vec::from_iter(row.chars().map(cell)))),
    })
}

#[track_caller]
fn send_message(server: &mut TbpBotServer, message: impl ToString) {
    assert_eq!(server.handle_line(&message.to_string()), Ok(Reply::Nothing));
}

#[track_caller]
fn request_suggestion(server: &mut TbpBotServer) -> Value {
    match server.handle_line(r#"{"type":"suggest"}"#) {
        Ok(Reply::Send(suggestion)) => json!(suggestion),
        other => panic!("{other:?}"),
    }
}

#[test]
fn server_suggests_t_spin_within_time_budget() {
    let (mut server, now) = create_server();
    send_message(
        &mut server,
        build_start_message("TTOIJL", T_SPIN_DOUBLE_SLOT),
    );
    let suggestion = request_suggestion(&mut server);
    assert_eq!(suggestion["moves"][0], parse_move("T south 4 1 full"));
    // The clock is read for the last time after the response is ready.
    assert!(
        (THINK_MS / 2..=THINK_MS + 1).contains(&now.get()),
        "{now:?}"
    );
    assert_eq!(request_suggestion(&mut server), suggestion);
}

#[test]
fn server_tracks_position_through_holds_and_clears() {
    let (mut server, _) = create_server();
    send_message(&mut server, build_start_message("", ""));
    assert_eq!(request_suggestion(&mut server)["moves"], json!([]));
    let mut pieces = "TIOSZLJ".chars().cycle();
    let mut send_new_piece = |server: &mut TbpBotServer| {
        send_message(
            server,
            json!({ "type": "new_piece", "piece": pieces.next() }),
        );
    };
    for _ in 0..6 {
        send_new_piece(&mut server);
    }
    // These pieces have more cells than the board, and the server validates each move that is played.
    for _ in 0..110 {
        let best = request_suggestion(&mut server)["moves"][0].take();
        send_message(&mut server, json!({ "type": "play", "move": best }));
        send_new_piece(&mut server);
    }
}

#[test]
fn protocol_dialects_and_irregular_lines_give_same_move() {
    let get_suggestion = |lines: &[String]| {
        let (mut server, _) = create_server();
        for line in lines {
            send_message(&mut server, line);
        }
        request_suggestion(&mut server)
    };
    let mut canonical = build_start_message("SZOIJL", T_SPIN_DOUBLE_SLOT);
    canonical["back_to_back"] = json!(true);
    let mut dialect = canonical.clone();
    dialect["back_to_back"] = json!(3);
    dialect["combo"] = json!(-1);
    dialect["randomizer"] = json!({ "type": "general_bag", "current_bag": { "T": 2 } });
    dialect["garbage"] = json!([4]);
    let irregular_lines = [
        build_start_message("III", "").to_string(),
        " \r\n".into(),
        r#"{"type":"hello","to":[1]}"#.into(),
        format!("\u{feff}{}\r\n", dialect.to_string().to_uppercase()),
    ];
    assert_eq!(
        get_suggestion(&irregular_lines),
        get_suggestion(&[canonical.to_string()])
    );
}

#[test]
fn invalid_message_returns_error_and_clears_position() {
    let start_with_field = |key: &str, value: Value| {
        let mut message = build_start_message("TIO", "");
        message[key] = value;
        message
    };
    let build_play_message = |text| json!({ "type": "play", "move": parse_move(text) });
    for (message, expected_text) in [
        (
            start_with_field("board", json!(vec![[0; 0]; 20])),
            "40 rows, not 20",
        ),
        (
            build_start_message("T", "#########"),
            "row 0 of the board must have 10 cells, not 9",
        ),
        (
            start_with_field("queue", json!(["X"])),
            "invalid \"start\" message: unknown variant `x`",
        ),
        (
            start_with_field("combo", json!("many")),
            "combo must be a number",
        ),
        (
            start_with_field("back_to_back", json!([])),
            "back_to_back must be",
        ),
        (
            build_start_message(&"T".repeat(10_001), ""),
            "10000 pieces at most",
        ),
        (json!({ "type": "play" }), "missing field `move`"),
        (
            build_play_message("Z north 4 0"),
            "Z is neither the falling piece",
        ),
        (
            build_play_message("T north 2147483647 0"),
            "no room for T facing north",
        ),
    ] {
        let (mut server, _) = create_server();
        send_message(&mut server, build_start_message("TIO", ""));
        let error = server.handle_line(&message.to_string()).unwrap_err();
        assert!(error.to_string().contains(expected_text), "{error}");
        assert_eq!(request_suggestion(&mut server)["moves"], json!([]));
    }
}

#[test]
fn server_suggests_move_only_if_board_has_space_after_removing_full_rows() {
    let (mut server, _) = create_server();
    send_message(
        &mut server,
        build_start_message("TI", &"#########.\n".repeat(40)),
    );
    assert_eq!(request_suggestion(&mut server)["moves"], json!([]));
    send_message(
        &mut server,
        build_start_message("TI", &"##########\n".repeat(9)),
    );
    assert_ne!(request_suggestion(&mut server)["moves"], json!([]));
}

#[test]
fn suggested_spin_matches_the_spin_that_the_rules_award() {
    use luamino_bot::MoveExecutor;
    use luamino_engine::Stat;
    use luamino_script::{Data, Input};

    use crate::{Move, PieceMapping};

    let boards = [
        // A T-spin double slot whose rows stay incomplete.
        "####......\n.##...####\n.###.#####",
        // A T-spin triple slot whose rows stay incomplete.
        "##........\n#.........\n#.#######.\n#..######.\n#.#######.",
        // The same wall kick ends with one front corner open.
        "##........\n#.........\n#.#######.\n#..######.\n#..######.\n##.######.",
        // Three corners are blocked, but the T can drop in.
        ".########.",
        T_SPIN_DOUBLE_SLOT,
    ];
    let mut zero_line_spin_count = 0;
    for board in boards {
        let (mut service, _) = create_server();
        send_message(&mut service, build_start_message("T", board));
        for suggested in request_suggestion(&mut service)["moves"]
            .as_array()
            .unwrap()
        {
            let tbp_move: Move =
                serde_json::from_str(&suggested.to_string().to_lowercase()).unwrap();
            let mut game = start_versus_game("", "T", board);
            let placement = PieceMapping::from_game(&game)
                .unwrap()
                .to_placement(tbp_move);
            let mut move_executor = MoveExecutor::new(None);
            move_executor.start_move(&game.engine(), placement);
            while game.engine().lock_count() == 0 {
                let inputs = move_executor.next_inputs(&game.engine());
                for input in inputs.into_iter().chain([Input::Tick]) {
                    game.apply_input(input).unwrap();
                }
            }
            let awarded = match game.get_stat(&Stat::State("spin".into())) {
                Data::Boolean(false) => "none".into(),
                spin => spin.to_string(),
            };
            assert_eq!(suggested["spin"], awarded, "{suggested} on\n{board}");
            zero_line_spin_count += u32::from(awarded != "none" && game.engine().lines() == 0);
        }
    }
    assert!(zero_line_spin_count >= 2, "{zero_line_spin_count}");
}
