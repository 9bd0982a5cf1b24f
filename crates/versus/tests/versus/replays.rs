//! Tests of the match replay format and its playback.

use luamino_engine::{Handling, Random, RngStream};
use luamino_script::{Game, Input};
use luamino_versus::{ForfeitReason, Match, MatchReplay, MatchReplayPlayer, MatchSummary};

use crate::support::*;

/// Returns a match whose logs have every kind of entry, and its formatted state after each tick and that tick's inputs.
fn play_sample_match() -> (Match, Vec<String>) {
    let choice_script =
        "rules:on('lock', function(g) if g.placed == 2 then g:choose('?', { 'a', 'b' }) end end)";
    let mut match_state = start_test_match(3, choice_script);
    let handling = Handling {
        das: Some(3.5),
        soft_drop_carries: Some(true),
        ..Handling::default()
    };
    match_state.apply_input(0, Input::Handling(handling));
    let mut random = Random::new(7, RngStream::Rules);
    let mut states = Vec::new();
    while match_state.result().is_none() {
        let moves = [
            "left",
            "+right charge:9",
            "-right",
            "rotate_ccw",
            "choose:2",
            "hard_drop",
            "bomb",
        ];
        if let Some(step) = moves.get(random.next_integer_up_to(250) as usize) {
            play_moves(
                &mut match_state,
                random.next_integer_up_to(2) as usize,
                step,
            );
        }
        match match_state.clock() {
            100 => match_state.apply_input(0, Input::ReleaseAll),
            700 => assert_eq!(
                match_state.reload_rules(
                    1,
                    Game::load(build_test_rules("rules.name = 'Edited'")).unwrap()
                ),
                Ok(true)
            ),
            900 => match_state.forfeit(2, ForfeitReason::Left),
            _ => {}
        }
        states.truncate(match_state.clock() as usize);
        states.push(format_match_state(&match_state));
        match_state.tick();
    }
    states.truncate(match_state.clock() as usize);
    states.push(format_match_state(&match_state));
    (match_state, states)
}

#[test]
fn replay_reproduces_every_tick_when_stepping_and_seeking() {
    let (match_state, states) = play_sample_match();
    assert!(match_state.clock() > 1300, "{}", match_state.clock());
    let mut player =
        MatchReplayPlayer::from_bytes(&MatchReplay::from_match(&match_state).to_bytes().unwrap())
            .unwrap();
    assert_eq!(
        (player.mismatch(), player.length()),
        (None, match_state.clock())
    );
    for expected in &states {
        assert_eq!(format_match_state(player.match_state()), *expected);
        player.step();
    }
    let mut random = Random::new(1, RngStream::Rules);
    for _ in 0..40 {
        player.seek(random.next_integer_up_to(match_state.clock() + 100));
        assert_eq!(
            format_match_state(player.match_state()),
            states[player.position() as usize]
        );
        let name = &player.match_state().boards()[1].game().rules().name;
        assert_eq!(name == "Edited", player.position() >= 700);
    }
}

#[test]
fn unfinished_match_replays_to_its_last_tick() {
    let mut match_state = start_test_match(2, "");
    play_moves(&mut match_state, 0, "bomb");
    run_ticks(&mut match_state, 100);
    let bytes = MatchReplay::from_match(&match_state).to_bytes().unwrap();
    let summary = MatchSummary::from_bytes(&bytes).unwrap();
    assert_eq!((summary.ticks, summary.result), (100, None));
    let mut player = MatchReplayPlayer::from_bytes(&bytes).unwrap();
    player.seek(u64::MAX);
    assert_eq!(
        format_match_state(player.match_state()),
        format_match_state(&match_state)
    );
}

#[test]
fn replay_mismatch_reports_seat_and_tick() {
    let mut match_state = start_test_match(2, "");
    run_ticks(&mut match_state, 70);
    match_state
        .board_mut(1)
        .game_mut()
        .receive_message(0, &build_row_message())
        .unwrap();
    run_ticks(&mut match_state, 70);
    let player =
        MatchReplayPlayer::from_bytes(&MatchReplay::from_match(&match_state).to_bytes().unwrap())
            .unwrap();
    let mismatch = player.mismatch().unwrap();
    assert!(
        mismatch.contains("seat 2") && mismatch.contains("tick 120"),
        "{mismatch}"
    );
}

fn build_row_message() -> luamino_script::Message {
    use luamino_script::Data;
    luamino_script::Message {
        name: "test:row".into(),
        data: Data::from_entries([(Data::from_text("hole"), Data::Integer(1))]),
    }
}

#[test]
fn damaged_replay_is_rejected_or_parses_identically() {
    let mut match_state = start_test_match(2, "");
    play_moves(&mut match_state, 0, "hard_drop*30");
    run_ticks(&mut match_state, 1);
    let bytes = MatchReplay::from_match(&match_state).to_bytes().unwrap();
    let original = MatchReplay::parse(&bytes).unwrap();
    for offset in (0..60).chain((60..bytes.len()).step_by(37)) {
        assert!(
            MatchReplay::parse(&bytes[..offset]).is_err(),
            "truncated at {offset}"
        );
        let mut damaged = bytes.clone();
        damaged[offset] ^= 0x10;
        assert!(
            MatchReplay::parse(&damaged)
                .ok()
                .is_none_or(|replay| replay == original),
            "changed at {offset}"
        );
    }
    let mut newer = bytes;
    newer[14] = 2;
    assert!(
        MatchReplay::parse(&newer)
            .unwrap_err()
            .to_string()
            .contains("newer luamino")
    );
}

/// The sample was generated by `play_sample_match`, and must never be changed.
#[test]
fn frozen_format_1_replay_reaches_expected_state() {
    let directory = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen");
    let mut player =
        MatchReplayPlayer::from_bytes(&std::fs::read(directory.join("format-1.match")).unwrap())
            .unwrap();
    player.seek(u64::MAX);
    assert_eq!(player.mismatch(), None);
    let mut final_state = format!("{:?}\n", get_winner(player.match_state()));
    for (seat, board) in player.match_state().boards().iter().enumerate() {
        final_state += &format!(
            "{}\n{}\n",
            get_received_events(player.match_state(), seat),
            board.game().engine().field().to_picture_rows().join("\n")
        );
    }
    assert_eq!(
        final_state,
        std::fs::read_to_string(directory.join("format-1.txt")).unwrap()
    );
}
