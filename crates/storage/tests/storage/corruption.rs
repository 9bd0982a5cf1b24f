//! Tests truncated, corrupt and hand-built replays. The encoder here is written from `docs/formats.md` alone.

use std::fs;
use std::path::PathBuf;

use luamino_engine::Handling;
use luamino_replay::{FileError, GameReplayPlayer};
use luamino_script::Input;
use luamino_testkit::sources_from_files;
use miniz_oxide::deflate::compress_to_vec;

use crate::support::{
    TestRng, create_memory_user_data, open_replay_file, play_moves, start_recorded_session,
};

const SIGNATURE: &[u8] = b"luamino\x1a\x02\x00";
const TINY_RULESET: &str = "return require('luamino').ruleset({ field = { width = 4, height = 8 },
  pieces = { O = { color = '#ffffff', shape = '##' } },
  actions = { left = { keys = { 'a' } }, hard_drop = { keys = { 's' } },
    ask = { keys = { 'd' }, run = function(game) game:choose('?', { 'a', 'b' }) end } } })";

/// A small recorded game with every kind of record in it.
struct SampleReplay {
    bytes: Vec<u8>,
    path: PathBuf,
}

impl SampleReplay {
    fn replacement() -> Self {
        let (storage, user_data) = create_memory_user_data();
        let (mut session, path) = start_recorded_session(
            &user_data,
            sources_from_files(&[("tiny.lua", TINY_RULESET)]),
        );
        play_moves(
            &mut session,
            "wait:20 left hard_drop ask choose:2 +left wait:50",
        );
        session
            .apply(Input::Handling(Handling {
                das: Some(1.5),
                ..Handling::default()
            }))
            .unwrap();
        session.apply(Input::ReleaseAll).unwrap();
        session.mark_practice();
        session
            .reload(sources_from_files(&[(
                "tiny.lua",
                &TINY_RULESET.replace('8', "9"),
            )]))
            .unwrap();
        play_moves(&mut session, "hard_drop wait:35 undo wait:4");
        drop((session, user_data));
        Self {
            bytes: storage.get_file(&path).unwrap(),
            path,
        }
    }

    fn open(&self, bytes: &[u8]) -> Result<GameReplayPlayer, FileError> {
        GameReplayPlayer::from_bytes(&self.path, bytes)
    }

    fn get_open_error(&self, bytes: &[u8]) -> String {
        self.open(bytes).err().expect("it was opened").message
    }

    fn split_bodies(&self) -> Vec<Vec<u8>> {
        let mut rest = &self.bytes[SIGNATURE.len()..];
        let next = || {
            let length = u32::from_le_bytes(*rest.first_chunk()?) as usize;
            Some(rest.split_off(..length + 10)?[6..][..length].to_vec())
        };
        std::iter::from_fn(next).collect()
    }

    /// Returns the file with `play_bytes` appended to its last block.
    fn with_appended_play(&self, play_bytes: &[u8]) -> Vec<u8> {
        let mut bodies = self.split_bodies();
        bodies.last_mut().unwrap().extend(play_bytes);
        build_replay_file(&bodies)
    }
}

fn encode_length_prefix(length: u32) -> Vec<u8> {
    let length = length.to_le_bytes();
    [&length, &crc32fast::hash(&length).to_le_bytes()[..2]].concat()
}

fn build_replay_file(bodies: &[Vec<u8>]) -> Vec<u8> {
    let (mut file, mut hasher) = (SIGNATURE.to_vec(), crc32fast::Hasher::new());
    for body in bodies {
        hasher.update(body);
        let checksum = hasher.clone().finalize().to_le_bytes();
        file.extend(
            [
                &encode_length_prefix(body.len() as u32),
                body,
                &checksum[..],
            ]
            .concat(),
        );
    }
    file
}

fn encode_varint(value: u64) -> Vec<u8> {
    match value {
        ..128 => vec![value as u8],
        _ => [vec![value as u8 | 128], encode_varint(value >> 7)].concat(),
    }
}

fn encode_bytes(bytes: &[u8]) -> Vec<u8> {
    [&encode_varint(bytes.len() as u64), bytes].concat()
}

/// Encodes an edit record from an `uncompressed` script bundle.
fn encode_edit(uncompressed: &[u8]) -> Vec<u8> {
    [vec![0xe5], encode_bytes(&compress_to_vec(uncompressed, 1))].concat()
}

fn encode_single_script(text: &str) -> Vec<u8> {
    let id = [vec![0], encode_bytes(b"tiny.lua")].concat();
    [&id[..], &[1], &id, &[1], &encode_bytes(text.as_bytes())].concat()
}

#[test]
fn truncated_replay_opens_up_to_last_complete_block() {
    let sample = SampleReplay::replacement();
    let bodies = sample.split_bodies();
    let complete_prefixes: Vec<Vec<u8>> = (2..=bodies.len())
        .map(|count| build_replay_file(&bodies[..count]))
        .collect();
    assert!(complete_prefixes.len() > 5 && complete_prefixes.last() == Some(&sample.bytes));
    for size in 1..=sample.bytes.len() {
        let truncated = &sample.bytes[..size];
        let Some(complete_prefix) = complete_prefixes
            .iter()
            .rfind(|complete_prefix| complete_prefix.len() <= size)
        else {
            assert!(
                sample.get_open_error(truncated).contains("cut off"),
                "at {size}"
            );
            continue;
        };
        let (player, expected) = (
            sample.open(truncated).unwrap(),
            sample.open(complete_prefix).unwrap(),
        );
        assert_eq!(
            (player.summary(), player.length()),
            (expected.summary(), expected.length())
        );
        assert_eq!(
            (player.mismatch(), player.is_truncated()),
            (None, complete_prefix.len() < size)
        );
    }
    assert!(
        sample
            .open(&[&sample.bytes[..], &[0; 4096]].concat())
            .unwrap()
            .is_truncated()
    );
}

#[test]
fn zero_filled_tail_is_treated_as_truncation() {
    let sample = SampleReplay::replacement();
    let open_metadata = |bytes: &[u8]| {
        let player = sample.open(bytes)?;
        assert_eq!(player.mismatch(), None);
        Ok::<_, FileError>((
            player.summary().clone(),
            player.length(),
            player.is_truncated(),
        ))
    };
    let file_size = sample.bytes.len();
    for size in (1..file_size).filter(|size| sample.bytes[*size] != 0) {
        let truncated = open_metadata(&sample.bytes[..size])
            .map(|(summary, length, _)| (summary, length, true));
        for total in [size + 1, file_size, 8192] {
            let mut zeroed = sample.bytes[..size].to_vec();
            zeroed.resize(total, 0);
            assert_eq!(open_metadata(&zeroed), truncated, "from {size} to {total}");
        }
    }
    // Zeros in the middle of the file are corruption.
    let mut with_zeroed_gap = sample.bytes.clone();
    with_zeroed_gap[file_size - 40..file_size - 20].fill(0);
    assert!(sample.get_open_error(&with_zeroed_gap).contains("checksum"));
}

#[test]
fn mismatch_is_reported_at_first_differing_block() {
    let (storage, user_data) = create_memory_user_data();
    let (mut session, path) = start_recorded_session(
        &user_data,
        sources_from_files(&[("tiny.lua", TINY_RULESET)]),
    );
    play_moves(&mut session, "hard_drop wait:300");
    drop(session);
    let bytes = storage.get_file(&path).unwrap();
    let sample = SampleReplay { bytes, path };
    let get_mismatch = |change: &dyn Fn(&mut [Vec<u8>])| {
        let mut bodies = sample.split_bodies();
        change(&mut bodies);
        let player = sample.open(&build_replay_file(&bodies)).unwrap();
        assert_eq!(player.length(), 300);
        player.mismatch().unwrap().message.clone()
    };
    // Blocks end at ticks 0, 30, 60 and so on. The score is their second byte.
    let scores = get_mismatch(&|bodies| {
        bodies[4][1] = 5;
        bodies[7][1] = 6;
    });
    for expected_text in [
        "tick 90 (0:01.50)",
        "block 4 of 12",
        "score 5",
        "outside game.state",
    ] {
        assert!(scores.contains(expected_text), "{scores}");
    }
    // Only a digest covers the piece's position, and the second digest is four seconds after the first.
    let moved = get_mismatch(&|bodies| bodies[2].extend([0x00, 0x40]));
    assert!(
        moved.contains("tick 240") && moved.contains("digest"),
        "{moved}"
    );
}

#[test]
fn unknown_edition_or_start_value_is_rejected_by_name() {
    let sample = SampleReplay::replacement();
    let get_header_error = |change: fn(&mut Vec<u8>)| {
        let mut bodies = sample.split_bodies();
        change(&mut bodies[0]);
        sample.get_open_error(&build_replay_file(&bodies))
    };
    let edition = get_header_error(|header| header[0] = 99);
    assert!(edition.contains("newer version") && edition.contains("edition 99"));
    let value = get_header_error(|header| {
        header.extend([encode_bytes(b"weather"), encode_bytes(b"rain")].concat())
    });
    assert!(value.contains("newer version") && value.contains("\"weather\""));
}

#[test]
fn flipped_bit_or_dropped_block_is_rejected() {
    let sample = SampleReplay::replacement();
    for bit in 0..sample.bytes.len() * 8 {
        let mut altered = sample.bytes.clone();
        altered[bit / 8] ^= 1 << (bit % 8);
        // A last byte that has become zero counts as truncation.
        if altered.last() == Some(&0) && sample.bytes.last() != Some(&0) {
            continue;
        }
        let expected_messages = ["damaged", "not a luamino replay", "newer version"];
        let message = sample.get_open_error(&altered);
        assert!(
            expected_messages
                .iter()
                .any(|expected| message.contains(expected)),
            "bit {bit}: {message}"
        );
    }
    let [from, to] = [2, 3].map(|count| build_replay_file(&sample.split_bodies()[..count]).len());
    assert!(
        sample
            .get_open_error(&[&sample.bytes[..from], &sample.bytes[to..]].concat())
            .contains("checksum")
    );
}

#[test]
fn values_beyond_format_limits_are_rejected() {
    let sample = SampleReplay::replacement();
    let wait = |ticks| [vec![0xe0], encode_varint(ticks)].concat();
    let cases = [
        (wait(u64::MAX), "100 hours"),
        (wait(21_600_000), "100 hours"),
        (
            vec![0xe0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 2],
            "64 bits",
        ),
        (vec![0xe4; 100_001], "undos"),
        (
            encode_edit(&encode_single_script(TINY_RULESET)).repeat(2_001),
            "edits",
        ),
        (encode_edit(&[0, 0, 255, 255, 3]), "65535 scripts"),
        (encode_edit(&[0, 0, 0]), "list of scripts"),
        (
            [vec![0xe5], encode_varint(1 << 60)].concat(),
            "more bytes than it holds",
        ),
        (vec![0xff], "unknown kind"),
    ];
    for (play_bytes, expected) in cases {
        let message = sample.get_open_error(&sample.with_appended_play(&play_bytes));
        assert!(message.contains(expected), "{expected}: {message}");
    }
    let unchanged = [&[0, 8][..], b"tiny.lua", &[1, 0, 8], b"tiny.lua", &[0]].concat();
    let repeated = [
        encode_edit(&encode_single_script(&" ".repeat(1 << 20))),
        encode_edit(&unchanged).repeat(200),
    ]
    .concat();
    assert!(
        sample
            .get_open_error(&sample.with_appended_play(&repeated))
            .contains("MB of scripts")
    );
    assert!(
        sample
            .get_open_error(&[sample.bytes.clone(), encode_length_prefix(u32::MAX)].concat())
            .contains("claims")
    );
    let directory = tempfile::tempdir().unwrap();
    let huge = directory.path().join("huge");
    fs::File::create(&huge).unwrap().set_len(1 << 30).unwrap();
    assert!(
        open_replay_file(&huge)
            .err()
            .unwrap()
            .message
            .contains("too large")
    );
}

#[test]
fn diverging_replay_reports_mismatch_and_remains_playable() {
    let sample = SampleReplay::replacement();
    let cases = [
        (vec![0x80], "different result"),
        (vec![0x00], "different result"),
        (vec![0x3f], "cannot do"),
        (
            [vec![0xe0], encode_varint(20_000_000)].concat(),
            "cannot do",
        ),
        (
            encode_edit(&encode_single_script("return io.open('x')")),
            "tiny.lua:1",
        ),
        (
            encode_edit(&encode_single_script("while true do end")),
            "tiny.lua:1",
        ),
    ];
    let length = sample.open(&sample.bytes).unwrap().length();
    for (play_bytes, expected) in cases {
        let player = sample
            .open(&sample.with_appended_play(&play_bytes))
            .unwrap();
        let mismatch = &player.mismatch().expect(expected).message;
        assert!(
            mismatch.contains(expected) && player.length() >= length,
            "{expected}: {mismatch}"
        );
    }
}

fn mutate(rng: &mut TestRng, bytes: &mut Vec<u8>) {
    const SIGNIFICANT_BYTES: [u8; 12] = [
        0, 1, 2, 0x40, 0x7f, 0x80, 0xe0, 0xe2, 0xe3, 0xe4, 0xe5, 0xff,
    ];
    let offset = rng.next_below(bytes.len() + 1);
    let span = offset..bytes.len().min(offset + rng.next_below(4));
    let replacement: Vec<u8> = match rng.next_below(5) {
        0 => vec![rng.next_below(256) as u8; span.len()],
        1 => vec![SIGNIFICANT_BYTES[rng.next_below(SIGNIFICANT_BYTES.len())]; rng.next_below(3)],
        2 => encode_varint(u64::MAX >> rng.next_below(64)),
        3 => bytes[rng.next_below(bytes.len() + 1)..]
            .iter()
            .take(rng.next_below(20))
            .copied()
            .collect(),
        _ => return bytes.truncate(offset.max(bytes.len().saturating_sub(rng.next_below(8)))),
    };
    bytes.splice(span, replacement);
}

/// `LUAMINO_FUZZ` sets the number of rounds.
#[test]
fn fuzzed_replays_are_rejected_or_play_without_panic() {
    let sample = SampleReplay::replacement();
    let round_count = std::env::var("LUAMINO_FUZZ").map_or(1_000, |count| count.parse().unwrap());
    let (mut rejected_count, mut opened_count) = (0, 0);
    for seed in 0..round_count {
        let (mut rng, mut bodies) = (TestRng::new(seed), sample.split_bodies());
        for _ in 0..=rng.next_below(3) {
            let [first_index, second_index] = [0; 2].map(|_| rng.next_below(bodies.len()));
            match rng.next_below(10) {
                0 => bodies.swap(first_index, second_index),
                1 => bodies.insert(first_index, bodies[second_index].clone()),
                2 => {
                    let mut scripts = encode_single_script(TINY_RULESET);
                    mutate(&mut rng, &mut scripts);
                    bodies[first_index].extend(encode_edit(&scripts));
                }
                _ => mutate(&mut rng, &mut bodies[first_index]),
            }
        }
        let mut bytes = build_replay_file(&bodies);
        if rng.next_below(10) == 0 {
            mutate(&mut rng, &mut bytes);
        }
        match sample.open(&bytes) {
            Err(error) => rejected_count += u64::from(!error.message.contains("checksum")),
            Ok(mut player) => {
                opened_count += 1;
                player
                    .seek(rng.next_below(player.length() as usize + 1) as u64)
                    .unwrap();
                player.take_over(Handling::default()).unwrap().undo().ok();
                while player.step_input().unwrap() {}
            }
        }
    }
    println!("{opened_count} opened, and {rejected_count} were refused for more than a checksum");
    assert!(
        opened_count > round_count / 10 && rejected_count > round_count / 10,
        "the parser is hardly reached"
    );
}
