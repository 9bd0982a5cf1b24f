//! Tests audio output from [`AudioOutput`] through libasound. ALSA reads its configuration from the environment,
//! so each test runs itself again in a child process.

use std::{env, fs, process::Command};

use luamino_app::{Mixer, create_sound_effect};

use super::AudioOutput;

const CHILD_VARIABLE: &str = "LUAMINO_TEST_PLAYS";

/// Plays a sound in a child process with the ALSA `configuration`, and returns the child's standard error.
/// Returns `None` in the child process itself.
fn play_bomb(configuration: &str) -> Option<String> {
    if env::var_os(CHILD_VARIABLE).is_some() {
        let (output, thread) = AudioOutput::with_thread();
        output.play_sound("lose");
        output.set_volume(80);
        output.play_sound("bomb");
        drop(output);
        thread.join().unwrap();
        return None;
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, configuration).unwrap();
    let child = Command::new(env::current_exe().unwrap())
        .args([
            std::thread::current().name().unwrap(),
            "--exact",
            "--nocapture",
        ])
        .env(CHILD_VARIABLE, "1")
        .env("ALSA_CONFIG_PATH", file.path())
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&child.stdout).contains("1 passed"),
        "{child:?}"
    );
    Some(String::from_utf8_lossy(&child.stderr).into())
}

#[test]
#[cfg_attr(not(has_alsa), ignore = "libasound is not installed")]
fn device_receives_exact_mixer_samples() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("out.raw");
    let device = format!("pcm.default {{ type file file {path:?} slave.pcm {{ type null }} }}");
    let Some(stderr) = play_bomb(&device) else {
        return;
    };
    assert_eq!(stderr, "");
    let mut mixer = Mixer::new(48_000, 80);
    mixer.start_effect(create_sound_effect("bomb"));
    let samples = (0..96_000).map(|_| (mixer.render_frame(80)[0] * 32767.0) as i16);
    let expected: Vec<u8> = samples
        .flat_map(|sample| [sample.to_le_bytes(); 2])
        .flatten()
        .collect();
    let written = fs::read(path).unwrap();
    assert!(written.starts_with(&expected));
    assert!(written[expected.len()..].iter().all(|byte| *byte == 0));
}

#[test]
fn missing_device_prints_nothing() {
    let Some(stderr) = play_bomb("") else { return };
    assert_eq!(stderr, "");
}
