//! Reads gamepads on Linux through evdev, with one thread per device.

use std::{io, thread};

use evdevil::event::{Abs, EventKind, InputEvent, Key, KeyState};
use evdevil::{AbsInfo, Evdev};
use luamino_app::{Button, GamepadState};

use super::sdl_index::{SdlIndexMap, compute_guid};
use super::sender::GamepadSender;

const MICROSOFT: u16 = 0x045e;
const SONY: u16 = 0x054c;
const NINTENDO: u16 = 0x057e;

/// Starts a reader thread for each gamepad that is or becomes connected. Blocks while hotplug events can arrive.
/// Prints nothing if there is no gamepad or no permission to read one.
pub(crate) fn watch_gamepads(sender: &GamepadSender) {
    let Ok(devices) = evdevil::enumerate_hotplug() else {
        return;
    };
    // Most devices are not gamepads, and opening them may be denied.
    for (device_index, (_, device)) in devices.flatten().enumerate() {
        if let Ok(Some(profile)) = DeviceProfile::from_device(&device) {
            let sender = sender.clone();
            thread::spawn(move || {
                // An error means that the device was unplugged.
                let _ = read_events(device, &profile, |gamepad| {
                    sender.send(device_index, Some(gamepad.clone()))
                });
                sender.send(device_index, None);
            });
        }
    }
}

fn read_events(
    device: Evdev,
    profile: &DeviceProfile,
    send: impl Fn(&GamepadState) -> bool,
) -> io::Result<()> {
    let name = device.name().unwrap_or_default();
    let keys: Vec<Key> = device.supported_keys()?.into_iter().collect();
    let mut gamepad = GamepadState {
        guid: compute_guid(device.input_id()?, &name),
        name,
        is_unmapped: has_generic_codes(profile.vendor, &keys),
        ..GamepadState::default()
    };
    send(&gamepad);
    let index_map = SdlIndexMap::new(keys, profile.axes.clone());
    let mut reader = device.into_reader()?;
    // Before a gamepad's first report, its axes may read as fully deflected.
    reader.update()?;
    gamepad.raw = index_map.read_axes(|axis| reader.abs_state(axis));
    for report in reader.reports() {
        let previous = gamepad.clone();
        for event in report?.iter() {
            profile.apply_event(event, &mut gamepad);
            index_map.apply_event(event, &mut gamepad.raw);
        }
        if gamepad != previous && !send(&gamepad) {
            break;
        }
    }
    Ok(())
}

/// Returns whether `keys` are assigned sequentially, as for a device with no specific driver. Such a device gets the
/// joystick codes, or the gamepad codes including C and Z. Xbox controllers are designed to map correctly that way.
fn has_generic_codes(vendor: u16, keys: &[Key]) -> bool {
    let has = |key| keys.contains(&key);
    !has(Key::BTN_SOUTH) || (has(Key::BTN_C) && has(Key::BTN_Z) && vendor != MICROSOFT)
}

/// The meaning of one device's event codes, as far as it can be inferred without an SDL mapping.
struct DeviceProfile {
    vendor: u16,
    /// Whether the device is a gamepad. Otherwise it is a joystick, whose buttons are only numbered.
    is_gamepad: bool,
    axes: Vec<(Abs, AbsInfo)>,
}

impl DeviceProfile {
    fn from_device(device: &Evdev) -> io::Result<Option<Self>> {
        let keys = device.supported_keys()?;
        let is_gamepad = keys.contains(Key::BTN_SOUTH);
        if !is_gamepad && !keys.contains(Key::BTN_TRIGGER) {
            return Ok(None);
        }
        let axes = device.supported_abs_axes()?.into_iter();
        let axes = axes
            .map(|axis| Ok((axis, device.abs_info(axis)?)))
            .collect::<io::Result<_>>()?;
        Ok(Some(Self {
            vendor: device.input_id()?.vendor(),
            is_gamepad,
            axes,
        }))
    }

    fn apply_event(&self, event: InputEvent, gamepad: &mut GamepadState) {
        match event.kind() {
            EventKind::Key(event) => {
                if let Some(button) = self.map_button(event.key()) {
                    set_button(gamepad, button, event.state() != KeyState::RELEASED);
                }
            }
            EventKind::Abs(event) => self.apply_axis(event.abs(), event.value(), gamepad),
            _ => {}
        }
    }

    fn map_button(&self, key: Key) -> Option<Button> {
        // Xbox-style gamepads send the "north" code for X, which is the west button.
        let is_by_position = [SONY, NINTENDO].contains(&self.vendor);
        Some(match key {
            Key::BTN_NORTH if !is_by_position => Button::West,
            Key::BTN_WEST if !is_by_position => Button::North,
            Key::BTN_SOUTH | Key::BTN_TRIGGER => Button::South,
            Key::BTN_EAST | Key::BTN_THUMB => Button::East,
            Key::BTN_WEST | Key::BTN_THUMB2 => Button::West,
            Key::BTN_NORTH | Key::BTN_TOP => Button::North,
            Key::BTN_TL | Key::BTN_TOP2 => Button::L1,
            Key::BTN_TR | Key::BTN_PINKIE => Button::R1,
            Key::BTN_TL2 | Key::BTN_BASE => Button::L2,
            Key::BTN_TR2 | Key::BTN_BASE2 => Button::R2,
            Key::BTN_SELECT | Key::BTN_BASE3 => Button::Select,
            Key::BTN_START | Key::BTN_BASE4 => Button::Start,
            Key::BTN_THUMBL | Key::BTN_C | Key::BTN_BASE5 => Button::L3,
            Key::BTN_THUMBR | Key::BTN_Z | Key::BTN_BASE6 => Button::R3,
            Key::BTN_DPAD_LEFT | Key::BTN_TRIGGER_HAPPY1 => Button::Left,
            Key::BTN_DPAD_RIGHT | Key::BTN_TRIGGER_HAPPY2 => Button::Right,
            Key::BTN_DPAD_UP | Key::BTN_TRIGGER_HAPPY3 => Button::Up,
            Key::BTN_DPAD_DOWN | Key::BTN_TRIGGER_HAPPY4 => Button::Down,
            _ => return None,
        })
    }

    fn apply_axis(&self, axis: Abs, value: i32, gamepad: &mut GamepadState) {
        let find_axis_info = |axis| {
            let found = self.axes.iter().find(|(candidate, _)| *candidate == axis);
            found.map(|(_, info)| *info)
        };
        let Some(info) = find_axis_info(axis).filter(|info| info.minimum() < info.maximum()) else {
            return;
        };
        let low = info.minimum() as f32;
        let high = info.maximum() as f32;
        let unipolar = ((value as f32 - low) / (high - low)).clamp(0.0, 1.0);
        let bipolar = unipolar * 2.0 - 1.0;
        let mut set_hat = |negative, positive| {
            set_button(gamepad, negative, bipolar < -0.5);
            set_button(gamepad, positive, bipolar > 0.5);
        };
        // A gamepad with no RX axis has its right stick on Z and RZ, which other gamepads use for triggers.
        let has_rx = find_axis_info(Abs::RX).is_some();
        match axis {
            Abs::HAT0X => set_hat(Button::Left, Button::Right),
            Abs::HAT0Y => set_hat(Button::Up, Button::Down),
            Abs::X => gamepad.sticks[0][0] = bipolar,
            Abs::Y => gamepad.sticks[0][1] = -bipolar,
            // A joystick's other axes are throttles and similar controls, which have no fixed rest position.
            _ if !self.is_gamepad => {}
            Abs::Z if !has_rx => gamepad.sticks[1][0] = bipolar,
            Abs::RZ if !has_rx => gamepad.sticks[1][1] = -bipolar,
            Abs::RX => gamepad.sticks[1][0] = bipolar,
            Abs::RY => gamepad.sticks[1][1] = -bipolar,
            Abs::Z | Abs::BRAKE => gamepad.triggers[0] = unipolar,
            Abs::RZ | Abs::GAS => gamepad.triggers[1] = unipolar,
            _ => {}
        }
    }
}

fn set_button(gamepad: &mut GamepadState, button: Button, is_down: bool) {
    if is_down {
        gamepad.buttons.insert(button);
    } else {
        gamepad.buttons.remove(&button);
    }
}

#[cfg(test)]
mod tests {
    use evdevil::event::{AbsEvent, KeyEvent};

    use super::*;

    fn create_profile(
        vendor: u16,
        is_gamepad: bool,
        axes: &[Abs],
        low: i32,
        high: i32,
    ) -> DeviceProfile {
        let hats = [Abs::HAT0X, Abs::HAT0Y].map(|set_hat| (set_hat, AbsInfo::new(-1, 1)));
        let axes = axes.iter().map(|axis| (*axis, AbsInfo::new(low, high)));
        DeviceProfile {
            vendor,
            is_gamepad,
            axes: axes.chain(hats).collect(),
        }
    }

    fn list_pressed_buttons(profile: &DeviceProfile, events: &[InputEvent]) -> String {
        let mut gamepad = GamepadState::default();
        for event in events {
            profile.apply_event(*event, &mut gamepad);
        }
        gamepad
            .compute_held_buttons(&[].into())
            .iter()
            .map(|button| button.name())
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn key_event(key: Key) -> InputEvent {
        KeyEvent::new(key, KeyState::PRESSED).into()
    }

    fn axis_event(axis: Abs, value: i32) -> InputEvent {
        AbsEvent::new(axis, value).into()
    }

    #[test]
    fn sequential_button_codes_are_detected_as_generic() {
        let sequential_keys = [Key::BTN_SOUTH, Key::BTN_EAST, Key::BTN_C, Key::BTN_Z];
        assert!(has_generic_codes(1, &sequential_keys));
        assert!(has_generic_codes(1, &[Key::BTN_TRIGGER, Key::BTN_THUMB]));
        assert!(!has_generic_codes(MICROSOFT, &sequential_keys));
        assert!(!has_generic_codes(1, &sequential_keys[..2]));
    }

    #[test]
    fn xbox_events_map_to_standard_buttons() {
        let profile = create_profile(
            0x045e,
            true,
            &[Abs::X, Abs::Y, Abs::RX, Abs::RY],
            -32768,
            32767,
        );
        assert_eq!(
            list_pressed_buttons(&profile, &[key_event(Key::BTN_A), key_event(Key::BTN_X)]),
            "south west"
        );
        assert_eq!(
            list_pressed_buttons(
                &profile,
                &[axis_event(Abs::HAT0X, 1), axis_event(Abs::HAT0Y, -1)]
            ),
            "right up"
        );
        assert_eq!(
            list_pressed_buttons(
                &profile,
                &[axis_event(Abs::HAT0X, 1), axis_event(Abs::HAT0X, -1)]
            ),
            "left"
        );
        assert_eq!(
            list_pressed_buttons(
                &profile,
                &[axis_event(Abs::Y, 30000), axis_event(Abs::RY, -30000)]
            ),
            "down rstick_up"
        );
        assert_eq!(
            list_pressed_buttons(&profile, &[axis_event(Abs::X, 4000)]),
            ""
        );
    }

    #[test]
    fn playstation_events_map_to_standard_buttons() {
        let profile = create_profile(SONY, true, &[Abs::X, Abs::Z, Abs::RX, Abs::RZ], 0, 255);
        let released = KeyEvent::new(Key::BTN_TL, KeyState::RELEASED).into();
        assert_eq!(
            list_pressed_buttons(
                &profile,
                &[key_event(Key::BTN_NORTH), key_event(Key::BTN_TL), released]
            ),
            "north"
        );
        assert_eq!(
            list_pressed_buttons(
                &profile,
                &[
                    axis_event(Abs::X, 128),
                    axis_event(Abs::Z, 0),
                    axis_event(Abs::RZ, 255)
                ]
            ),
            "r2"
        );
    }

    #[test]
    fn z_axis_maps_to_right_stick_without_rx_axis() {
        let profile = create_profile(0, true, &[Abs::Z, Abs::RZ, Abs::BRAKE], 0, 255);
        assert_eq!(
            list_pressed_buttons(
                &profile,
                &[axis_event(Abs::Z, 0), axis_event(Abs::BRAKE, 255)]
            ),
            "l2 rstick_left"
        );
    }

    #[test]
    fn joystick_buttons_map_in_numeric_order() {
        let joystick = create_profile(0, false, &[Abs::X, Abs::Z], 0, 255);
        let events = [
            axis_event(Abs::X, 0),
            axis_event(Abs::Z, 0),
            key_event(Key::BTN_THUMB),
            key_event(Key::BTN_BASE4),
        ];
        assert_eq!(list_pressed_buttons(&joystick, &events), "left east start");
    }
}
