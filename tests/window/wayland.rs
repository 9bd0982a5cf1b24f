//! Tests of the window under a headless Weston, which has a small screen and no keyboard.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::desktop::{BORDER_COLOR, ChildGuard, Screenshot, wait_for};

const SCREEN_SIZE: (usize, usize) = (1024, 600);

fn build_command(program: &str, directory: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(directory).env_remove("DISPLAY");
    command
        .env("XDG_RUNTIME_DIR", directory)
        .env("WAYLAND_DISPLAY", "socket");
    command
        .env("LUAMINO_HOME", "home")
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

fn take_screenshot(directory: &Path) -> Option<Screenshot> {
    let output_directory = tempfile::tempdir().unwrap();
    let mut screenshot_command = build_command("weston-screenshooter", directory);
    screenshot_command
        .current_dir(&output_directory)
        .env("XDG_PICTURES_DIR", output_directory.path())
        .status()
        .unwrap();
    let file = fs::read_dir(&output_directory)
        .unwrap()
        .next()?
        .unwrap()
        .path();
    let mut reader = png::Decoder::new(BufReader::new(File::open(file).unwrap()))
        .read_info()
        .unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let samples = reader.next_frame(&mut bytes).unwrap().color_type.samples();
    let to_color = |pixel: &[u8]| u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]]);
    Some(Screenshot {
        size: SCREEN_SIZE,
        pixels: bytes.chunks(samples).map(to_color).collect(),
    })
}

/// Asserts that the window sets its app ID, fits the screen, and redraws after a hot reload.
fn assert_wayland_window_works(renderer: &str) {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    let mut weston = build_command("weston", directory);
    weston.args([
        "--backend=headless-backend.so",
        "--use-gl",
        "--no-config",
        "--idle-time=0",
        "--socket=socket",
    ]);
    // A client may take screenshots only with `--debug`. Without GL, softbuffer's surface is blank in them.
    weston.args([
        "--debug",
        &format!("--width={}", SCREEN_SIZE.0),
        &format!("--height={}", SCREEN_SIZE.1),
    ]);
    let _weston = ChildGuard(weston.spawn().expect("Weston is installed"));
    wait_for("Weston", || directory.join("socket").exists().then_some(()));

    let save_with_background = |background: &str| {
        let script = format!(
            "local rules = require('default')\nrules.theme = {{ background = '{background}' }}\nreturn rules"
        );
        fs::write(directory.join("game.lua"), script).unwrap();
    };
    save_with_background("#008000");
    fs::create_dir(directory.join("home")).unwrap();
    fs::write(directory.join("home/settings.toml"), "volume = 0").unwrap();
    let mut game = build_command(env!("CARGO_BIN_EXE_luamino"), directory);
    game.arg("game.lua")
        .env("LUAMINO_RENDERER", renderer)
        .env("WAYLAND_DEBUG", "client");
    let mut game = ChildGuard(
        game.stderr(File::create(directory.join("protocol")).unwrap())
            .spawn()
            .unwrap(),
    );
    // The background is a gradient, so it is identified by its only nonzero colour channel.
    let mut wait_for_background = |channel_mask: u32| {
        let is_background = |pixel: &&u32| **pixel != 0 && **pixel & !channel_mask == 0;
        wait_for("the field on its background", || {
            assert_eq!(game.0.try_wait().unwrap(), None, "the program ended");
            let screenshot = take_screenshot(directory)?;
            let background_pixel_count = screenshot.pixels.iter().filter(is_background).count();
            (background_pixel_count > 50_000 && screenshot.count_pixels(BORDER_COLOR) > 0)
                .then_some(())
        })
    };
    wait_for_background(0x00ff00);
    save_with_background("#800000");
    wait_for_background(0xff0000);

    let protocol_log = fs::read_to_string(directory.join("protocol")).unwrap();
    assert!(protocol_log.contains("set_app_id(\"luamino\")"));
    let (_, geometry) = protocol_log.rsplit_once("set_window_geometry(").unwrap();
    let height: usize = geometry
        .split([',', ')'])
        .nth(3)
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    assert!(
        (SCREEN_SIZE.1 - 100..SCREEN_SIZE.1).contains(&height),
        "{height}"
    );
}

#[test]
#[ignore = "needs Weston"]
fn softbuffer_window_has_app_id_fits_screen_and_redraws() {
    assert_wayland_window_works("softbuffer");
}

#[test]
#[ignore = "needs Weston and a Vulkan driver"]
fn pixels_window_has_app_id_fits_screen_and_redraws() {
    assert_wayland_window_works("pixels");
}
