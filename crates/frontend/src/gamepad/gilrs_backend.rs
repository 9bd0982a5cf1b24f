//! Reads gamepads through gilrs, on systems other than Linux.

use gilrs::{Axis, Button as GilrsButton, EventType, Gamepad, Gilrs, MappingSource};
use luamino_app::{Button, GamepadState, RawInput};

use super::sender::GamepadSender;

const BUTTONS: [(GilrsButton, Button); 16] = [
    (GilrsButton::DPadLeft, Button::Left),
    (GilrsButton::DPadRight, Button::Right),
    (GilrsButton::DPadUp, Button::Up),
    (GilrsButton::DPadDown, Button::Down),
    (GilrsButton::South, Button::South),
    (GilrsButton::East, Button::East),
    (GilrsButton::West, Button::West),
    (GilrsButton::North, Button::North),
    (GilrsButton::LeftTrigger, Button::L1),
    (GilrsButton::RightTrigger, Button::R1),
    (GilrsButton::LeftTrigger2, Button::L2),
    (GilrsButton::RightTrigger2, Button::R2),
    (GilrsButton::LeftThumb, Button::L3),
    (GilrsButton::RightThumb, Button::R3),
    (GilrsButton::Select, Button::Select),
    (GilrsButton::Start, Button::Start),
];
const STICKS: [[Axis; 2]; 2] = [
    [Axis::LeftStickX, Axis::LeftStickY],
    [Axis::RightStickX, Axis::RightStickY],
];

/// Sends each change of a gamepad's state to `sender`. Blocks until the event loop has exited.
/// Prints nothing if there is no gamepad or no permission to read one.
pub(crate) fn watch_gamepads(sender: &GamepadSender) {
    let Ok(mut gilrs) = Gilrs::new() else { return };
    // Gamepads that are connected at startup may send no `Connected` event.
    for (id, gamepad) in gilrs.gamepads() {
        sender.send(id.into(), Some(read_state(gamepad)));
    }
    loop {
        let Some(event) = gilrs.next_event_blocking(None) else {
            continue;
        };
        let gamepad =
            (event.event != EventType::Disconnected).then(|| read_state(gilrs.gamepad(event.id)));
        if !sender.send(event.id.into(), gamepad) {
            return;
        }
    }
}

fn read_state(gamepad: Gamepad) -> GamepadState {
    // gilrs does not expose SDL's indices, so its own codes are used.
    let buttons = gamepad.state().buttons().map(|(code, button)| {
        (
            RawInput::Button(code.into_u32()),
            button.is_pressed().into(),
        )
    });
    let axes = gamepad
        .state()
        .axes()
        .map(|(code, axis)| (RawInput::Axis(code.into_u32()), axis.value()));
    let guid = u128::from_be_bytes(gamepad.uuid());
    GamepadState {
        name: gamepad.name().into(),
        guid,
        // Windows gives no GUID to the gamepads for which it has a built-in mapping.
        is_unmapped: guid != 0 && gamepad.mapping_source() != MappingSource::SdlMappings,
        raw: buttons.chain(axes).collect(),
        buttons: BUTTONS
            .into_iter()
            .filter(|(gilrs_button, _)| gamepad.is_pressed(*gilrs_button))
            .map(|(_, button)| button)
            .collect(),
        sticks: STICKS.map(|stick| stick.map(|axis| gamepad.value(axis))),
        // gilrs reports the triggers as buttons.
        triggers: [0.0; 2],
    }
}
