//! Tests of a ruleset's custom sounds and music.

use std::io::Cursor;
use std::sync::Arc;

use hound::{SampleFormat, WavSpec, WavWriter};
use luamino_testkit::with_assets;

use super::{EditableSources, TestApp, variant_sources};
use crate::{AppEvent, Clip, DecodeJob, Mixer, MusicTrack, PlatformRequest};

/// 0.25 s at 22,050 Hz: a 440 Hz sine wave of amplitude 0.5 on the left channel, and silence on the right.
const OGG_TONE: &[u8] = include_bytes!("tone.ogg");

fn encode_wav(
    channel_count: u16,
    bits_per_sample: u16,
    format: SampleFormat,
    samples: &[f32],
) -> Vec<u8> {
    let spec = WavSpec {
        channels: channel_count,
        sample_rate: 8000,
        bits_per_sample,
        sample_format: format,
    };
    let mut buffer = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut buffer, spec).unwrap();
    for sample in samples {
        match format {
            SampleFormat::Float => writer.write_sample(*sample),
            SampleFormat::Int => {
                writer.write_sample((sample * 2f32.powi(i32::from(bits_per_sample) - 1)) as i32)
            }
        }
        .unwrap();
    }
    writer.finalize().unwrap();
    buffer.into_inner()
}

fn create_mono_wav(frame_count: usize) -> Vec<u8> {
    encode_wav(1, 16, SampleFormat::Int, &vec![0.5; frame_count])
}

fn decode_clip(bytes: &[u8]) -> Arc<Clip> {
    Arc::new(Clip::decode(bytes, usize::MAX).unwrap())
}

/// Decodes `bytes`, and returns the first `frame_count` stereo frames that the mixer outputs at `sample_rate`.
fn mix_frames(bytes: &[u8], sample_rate: u32, frame_count: usize) -> Vec<[f32; 2]> {
    let mut mixer = Mixer::new(sample_rate, 100);
    mixer.start_clip(decode_clip(bytes));
    (0..frame_count).map(|_| mixer.render_frame(100)).collect()
}

impl TestApp {
    /// Sends `keys`, runs any decode jobs immediately, and returns a description of each sound and music request.
    fn collect_audio_after_keys(&mut self, keys: &str) -> Vec<String> {
        self.send_keys(keys);
        let mut played_audio = Vec::new();
        for _ in 0..2 {
            for request in self.app.take_requests() {
                match request {
                    PlatformRequest::DecodeAudio(decode_job) => decode_job.run(),
                    PlatformRequest::PlaySound(name) => played_audio.push(name),
                    PlatformRequest::PlayClip(clip) => played_audio.push(format!("{clip:?}")),
                    PlatformRequest::SetMusic(Some(track)) => {
                        played_audio.push(format!("{:?}, {}%", track.clip, track.volume))
                    }
                    PlatformRequest::SetMusic(None) => played_audio.push("no music".into()),
                    _ => {}
                }
            }
        }
        played_audio
    }
}

#[test]
fn ruleset_sounds_override_game_sounds_but_not_menu_sounds() {
    let edits = r#"
        rules.sounds = { move = "a.wav", rotate = false, Coin = "b.ogg", clear = "a.wav", clear_4 = false }
        rules:on("lock", "ring", function(game)
          for _, name in ipairs({ "coin", "clear_2", "clear_4" }) do game:sound(name) end
        end)"#;
    let mut test_app = TestApp::new(with_assets(
        variant_sources("default", edits),
        &[("a.wav", &create_mono_wav(80)), ("b.ogg", OGG_TONE)],
    ));
    assert_eq!(
        test_app.collect_audio_after_keys("a"),
        ["move"],
        "the built-in sound plays until the file is decoded"
    );
    assert_eq!(
        test_app.collect_audio_after_keys("a r"),
        ["80 frames at 8000 Hz"]
    );
    assert_eq!(
        test_app.collect_audio_after_keys("space"),
        ["drop", "5512 frames at 22050 Hz", "80 frames at 8000 Hz"]
    );
    assert_eq!(test_app.collect_audio_after_keys("escape down"), ["move"]);
}

#[test]
fn decode_job_round_trips_through_serialization() {
    let edits = r#"rules.sounds = { move = "tone.ogg", drop = "cut.wav" }"#;
    let files: [(&str, &[u8]); 2] = [
        ("tone.ogg", OGG_TONE),
        ("cut.wav", &create_mono_wav(80)[..100]),
    ];
    let mut test_app = TestApp::new(with_assets(variant_sources("default", edits), &files));
    for request in test_app.app.take_requests() {
        if let PlatformRequest::DecodeAudio(decode_job) = request {
            decode_job.complete(&DecodeJob::run_serialized(&decode_job.to_bytes()));
        }
    }
    test_app.collect_audio_after_keys("");
    assert!(
        test_app
            .toast_text()
            .contains("cut.wav: the sound cannot be")
    );
    test_app.send_keys("a");
    let Some(PlatformRequest::PlayClip(clip)) = test_app.app.take_requests().pop() else {
        panic!("expected the custom clip of the move sound");
    };
    let mut mixer = Mixer::new(22_050, 100);
    mixer.start_clip(clip);
    let frames = Vec::from_iter((0..6000).map(|_| mixer.render_frame(100)));
    assert!(frames == mix_frames(OGG_TONE, 22_050, 6000));
}

#[test]
fn missing_or_corrupt_file_is_reported_once_and_falls_back_to_the_builtin_sound() {
    let edits =
        r#"rules.sounds = { move = "gone.wav", drop = "cut.wav" } rules.music = "song.ogg""#;
    let files: [(&str, &[u8]); 2] = [
        ("cut.wav", &create_mono_wav(80)[..100]),
        ("song.ogg", b"ID3"),
    ];
    let mut test_app = TestApp::new(with_assets(variant_sources("default", edits), &files));
    test_app.collect_audio_after_keys("");
    for expected_message in [
        "gone.wav: there is no such file",
        "cut.wav: the sound cannot be",
        "song.ogg: the file is not WAV",
    ] {
        assert!(
            test_app.toast_text().contains(expected_message),
            "{}",
            test_app.toast_text()
        );
    }
    test_app.advance_ticks(660);
    assert_eq!(
        test_app.collect_audio_after_keys("a space"),
        ["move", "drop"]
    );
    assert_eq!(test_app.toast_text(), "");
}

#[test]
fn music_tracks_game_state_undo_volume_and_focus() {
    let edits = r#"
        rules.music = "a.wav"
        rules:on("lock", "next", function(game)
          game:music(not game.state.has_changed and "b.wav")
          game.state.has_changed = true
        end)"#;
    let mut test_app = TestApp::new(with_assets(
        variant_sources("default", edits),
        &[
            ("a.wav", &create_mono_wav(80)),
            ("b.wav", &create_mono_wav(90)),
        ],
    ));
    let mut get_last_music_change = |keys| {
        test_app
            .collect_audio_after_keys(keys)
            .into_iter()
            .rfind(|description| description.contains(' '))
    };
    assert_eq!(
        get_last_music_change("").unwrap(),
        "80 frames at 8000 Hz, 70%"
    );
    assert_eq!(get_last_music_change("a"), None);
    assert_eq!(
        get_last_music_change("space").unwrap(),
        "90 frames at 8000 Hz, 70%"
    );
    assert_eq!(get_last_music_change("space").unwrap(), "no music");
    assert_eq!(
        get_last_music_change("backspace").unwrap(),
        "90 frames at 8000 Hz, 70%"
    );
    test_app.send_keys("escape");
    test_app.activate_row("Settings");
    test_app.select_row("Music volume");
    assert_eq!(
        test_app.collect_audio_after_keys("left")[0],
        "90 frames at 8000 Hz, 65%"
    );
    assert_eq!(
        (test_app.settings().volume, test_app.settings().music_volume),
        (70, 65)
    );
    test_app.app.handle_event(AppEvent::Focus(true));
    test_app.app.handle_event(AppEvent::Focus(false));
    assert_eq!(
        test_app.collect_audio_after_keys(""),
        ["90 frames at 8000 Hz, 0%"]
    );
}

#[test]
fn replay_plays_without_the_sound_files() {
    let edits = r#"rules.music = "a.wav" rules.sounds = { drop = "a.wav" }"#;
    let mut test_app = TestApp::new(with_assets(
        variant_sources("default", edits),
        &[("a.wav", &create_mono_wav(80))],
    ));
    test_app.advance_ticks(5);
    test_app.collect_audio_after_keys("space escape");
    test_app.activate_row("Replays");
    assert!(
        test_app
            .collect_audio_after_keys("enter")
            .contains(&"no music".into())
    );
    test_app.advance_ticks(30);
    assert_eq!(test_app.collect_audio_after_keys(""), ["drop"]);
    assert_eq!(test_app.toast_text(), "");
}

#[test]
fn changed_sound_file_is_reloaded_without_making_the_game_practice() {
    let sources = EditableSources::new(r#"rules.sounds = { move = "a.wav" }"#);
    sources.write_asset("a.wav", create_mono_wav(80));
    let mut test_app = TestApp::new(sources.clone());
    test_app.collect_audio_after_keys("");
    sources.write_asset("a.wav", create_mono_wav(90));
    test_app.advance_ticks(20);
    test_app.collect_audio_after_keys("");
    assert_eq!(
        test_app.collect_audio_after_keys("a"),
        ["90 frames at 8000 Hz"]
    );
    assert_eq!(test_app.app.build_view().game_view.badge, None);
}

#[test]
fn every_wav_sample_format_resamples_to_the_same_output() {
    use SampleFormat::{Float, Int};
    for (bits, format) in [(8, Int), (16, Int), (24, Int), (32, Int), (32, Float)] {
        let frames = mix_frames(
            &encode_wav(2, bits, format, &[0.5, -0.25, 0.25, 0.0]),
            16_000,
            5,
        );
        let expected = [
            [0.5, -0.25],
            [0.375, -0.125],
            [0.25, 0.0],
            [0.125, 0.0],
            [0.0, 0.0],
        ];
        assert_eq!(frames, expected, "{bits} bits");
    }
}

#[test]
fn ogg_file_decodes_to_the_expected_sine_wave() {
    for (index, [left, right]) in mix_frames(OGG_TONE, 22_050, 5000)
        .into_iter()
        .enumerate()
        .skip(500)
    {
        let tone = 0.5 * (index as f32 * 440.0 / 22_050.0 * std::f32::consts::TAU).sin();
        assert!(
            (left - tone).abs() < 0.05 && right.abs() < 0.05,
            "{index}: {left}, {right}"
        );
    }
}

#[test]
fn music_loops_gaplessly_with_effects_muted_and_fades_out() {
    let mut mixer = Mixer::new(48_000, 0);
    mixer.set_music(Some(MusicTrack {
        clip: decode_clip(&create_mono_wav(7)),
        volume: 100,
    }));
    let frames = Vec::from_iter((0..9000).map(|_| mixer.render_frame(0)[0]));
    assert!(
        frames[2000..]
            .iter()
            .all(|sample| (sample - 0.5).abs() < 1e-6)
    );
    mixer.set_music(None);
    let frames = Vec::from_iter((0..2000).map(|_| mixer.render_frame(0)[0]));
    assert!(frames[0] > 0.49 && frames[1999] == 0.0 && !mixer.is_busy());
}

#[test]
fn sound_outside_the_limits_is_rejected() {
    let get_decode_error =
        |bytes: &[u8], max_samples| Clip::decode(bytes, max_samples).unwrap_err();
    assert!(get_decode_error(OGG_TONE, 5000).contains("60 million samples"));
    assert!(get_decode_error(&create_mono_wav(80), 79).contains("60 million samples"));
    assert!(get_decode_error(&create_mono_wav(0), 80).contains("no samples"));
    assert!(
        get_decode_error(&encode_wav(3, 16, SampleFormat::Int, &[0.0; 3]), 80)
            .contains("3 channels")
    );
}

#[test]
fn truncated_or_corrupted_file_never_panics() {
    for original in [OGG_TONE, &create_mono_wav(40)] {
        let mut error_count = 0;
        for index in (0..original.len()).filter(|index| *index < 60 || index % 37 == 0) {
            let mut corrupted = original.to_vec();
            corrupted[index] ^= 0xff;
            for bytes in [&original[..index], &corrupted] {
                match Clip::decode(bytes, 10_000) {
                    Ok(_) => assert_eq!(mix_frames(bytes, 48_000, 100).len(), 100),
                    Err(_) => error_count += 1,
                }
            }
        }
        assert!(error_count > 60);
    }
}
