//! Tests of parsing, looking up and saving SDL gamepad mappings.

use super::*;
use crate::input::gamepad::raw::AxisRange;
use crate::input::gamepad::raw::RawInput::{self, Axis, Button, Hat};

const FORMAT_1_SAMPLE: &str = include_str!("format-1.txt");
const GUID: &str = "03000000341200007856000010010000";

fn load_mappings(text: &str) -> MappingDb {
    let mut mappings = MappingDb::default();
    mappings.load_from_text("pads", text).unwrap();
    mappings
}

/// Applies `mappings` to a gamepad in the `raw` state. Returns the pressed buttons' names, or "unknown" if unmapped.
fn list_pressed_buttons(guid: &str, mappings: &MappingDb, raw: &[(RawInput, f32)]) -> String {
    let mut gamepad = GamepadState {
        guid: u128::from_str_radix(guid, 16).unwrap(),
        is_unmapped: true,
        buttons: [crate::Button::Select].into(),
        raw: raw.iter().copied().collect(),
        ..GamepadState::default()
    };
    mappings.apply(&mut gamepad);
    if gamepad.is_unmapped {
        return "unknown".into();
    }
    let names: Vec<_> = gamepad
        .compute_held_buttons(&[].into())
        .iter()
        .map(|button| button.name())
        .collect();
    names.join(" ")
}

#[test]
fn format_1_parses_despite_case_whitespace_crlf_and_bom() {
    let reformatted = FORMAT_1_SAMPLE
        .replace('\n', "\r\n\r\n")
        .replace(',', " , ")
        .replace(':', ": ");
    for text in [
        FORMAT_1_SAMPLE.to_string(),
        format!("\u{feff}{}", reformatted.to_uppercase()),
    ] {
        let mappings = load_mappings(&text);
        let list_pressed = |raw: &[_]| list_pressed_buttons(GUID, &mappings, raw);
        assert_eq!(list_pressed(&[]), "");
        assert_eq!(
            list_pressed(&[
                (Axis(0), 0.1),
                (Axis(2), -1.0),
                (Axis(5), 1.0),
                (Axis(3), 0.0)
            ]),
            ""
        );
        assert_eq!(
            list_pressed(&[(Button(2), 1.0), (Button(1), 0.0), (Button(9), 1.0)]),
            "south start"
        );
        assert_eq!(
            list_pressed(&[(Hat(0, 1), 1.0), (Axis(0), -1.0)]),
            "left up"
        );
        assert_eq!(list_pressed(&[(Axis(2), 0.9), (Axis(5), -0.9)]), "l2 r2");
        assert_eq!(
            list_pressed(&[(Axis(3), 0.7), (Axis(4), 0.7)]),
            "rstick_right rstick_up"
        );
    }
}

#[test]
fn buttons_can_map_to_stick_half_axes() {
    let mappings = load_mappings(&format!(
        "{GUID},Pad,-leftx:b0,+leftx:b1,-lefty:h0.1,guide:b7,x:,hint:!A:=1"
    ));
    let raw = [(Button(0), 1.0), (Button(1), 0.0), (Hat(0, 1), 1.0)];
    assert_eq!(list_pressed_buttons(GUID, &mappings, &raw), "left up");
}

#[test]
fn axis_range_notation_round_trips() {
    for text in ["b12", "h1.8", "a3", "a3~", "+a3", "-a3", "+a3~", "-a3~"] {
        assert_eq!(AxisRange::parse(text).unwrap().to_string(), text);
    }
    for text in [
        "",
        "~",
        "+",
        "b",
        "h0",
        "é1",
        "a-1",
        "b99999999999",
        "h0.256",
    ] {
        assert_eq!(AxisRange::parse(text), None, "{text}");
    }
}

#[test]
fn lookup_prefers_last_exact_version_then_same_model() {
    let mappings = load_mappings(&format!(
        "{GUID},Old,y:b0
         0300abcd341200007856000010010000,With a checksum,a:b0
         03000000341200007856000001000000,Another version,b:b0
         {GUID},Another system,x:b0,platform:Amiga
         xinput,For SDL alone,x:b0"
    ));
    let list_pressed = |guid| list_pressed_buttons(guid, &mappings, &[(Button(0), 1.0)]);
    assert_eq!(list_pressed(GUID), "south");
    assert_eq!(list_pressed("03000000341200007856000099990000"), "east");
    assert_eq!(list_pressed("03000000341200007956000010010000"), "unknown");
    assert_eq!(list_pressed("03000000341200007856000010016800"), "unknown");
}

#[test]
fn invalid_line_is_reported_and_other_lines_load() {
    for (line, expected_message) in [
        ("0300,Short,a:b0".to_string(), "GUID"),
        (format!("{GUID},Pad,start:button9"), "\"start\" needs"),
        (format!("{GUID},a:b0"), "no button"),
    ] {
        let mut mappings = MappingDb::default();
        let error = mappings
            .load_from_text("pads", &format!("\n{line}\n{GUID},Pad,a:b0"))
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("pads:2: ") && error.contains(expected_message),
            "{error}"
        );
        assert_eq!(
            list_pressed_buttons(GUID, &mappings, &[(Button(0), 1.0)]),
            "south"
        );
    }
}

#[test]
fn saving_a_mapping_replaces_only_its_line() {
    let mut mapping = load_mappings(FORMAT_1_SAMPLE)
        .by_model
        .pop_first()
        .unwrap()
        .1;
    let new_text = MappingDb::upsert_mapping_line(None, &mapping);
    assert_eq!(new_text.lines().count(), 2);
    assert!(new_text.lines().all(|line| {
        FORMAT_1_SAMPLE
            .lines()
            .any(|sample_line| sample_line == line)
    }));

    mapping.name = "Odd,\nname".into();
    let text =
        MappingDb::upsert_mapping_line(Some(&format!("{FORMAT_1_SAMPLE}not a layout")), &mapping);
    assert_eq!(text.matches("Test Pad").count(), 2);
    assert!(text.contains(&format!("\nnot a layout\n{GUID},Odd  name,a:b2,")));
}
