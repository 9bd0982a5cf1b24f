//! Tests of the error messages and fallbacks when the program cannot open its window.

use crate::desktop::TestDesktop;

fn get_startup_error(desktop: &TestDesktop, environment: &[(&str, &str)]) -> String {
    let mut command = desktop.build_command(env!("CARGO_BIN_EXE_luamino"), "");
    let output = command.envs(environment.iter().copied()).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
#[ignore = "needs Xvfb"]
fn library_load_error_names_library_and_package() {
    for (library, package) in [
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
        ("libXcursor.so.1", "libxcursor1"),
        ("libXi.so.6", "libxi6"),
    ] {
        let desktop = TestDesktop::new();
        // The dynamic loader stops at an invalid copy, and therefore never finds the system's library.
        desktop.write_file(&format!("broken/{library}"), "");
        let stderr = get_startup_error(&desktop, &[("LD_LIBRARY_PATH", "broken")]);
        assert!(
            stderr.contains(library) && stderr.contains(package),
            "{stderr}"
        );
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn stale_wayland_display_falls_back_to_x11_or_is_reported() {
    let desktop = TestDesktop::new();
    let stderr = get_startup_error(&desktop, &[("WAYLAND_DISPLAY", "gone"), ("DISPLAY", "")]);
    assert!(stderr.contains("WAYLAND_DISPLAY=\"gone\""), "{stderr}");
    let stderr = get_startup_error(&desktop, &[("DISPLAY", "nonsense")]);
    assert!(stderr.contains("DISPLAY=\"nonsense\""), "{stderr}");
    desktop
        .open_window("", &[("WAYLAND_DISPLAY", "gone")])
        .quit_with("q");
}
