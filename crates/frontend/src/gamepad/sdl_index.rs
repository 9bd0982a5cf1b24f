//! Computes the GUID and the input indices that SDL would give an evdev device, so that SDL's mappings apply.

use evdevil::event::{Abs, EventKind, InputEvent, Key, KeyState};
use evdevil::{AbsInfo, InputId};
use luamino_app::{RawGamepadState, RawInput};

/// Returns SDL's GUID: the bus, vendor, product and version as little-endian words. If the vendor is 0, `name`
/// replaces the last three.
pub(super) fn compute_guid(id: InputId, name: &str) -> u128 {
    let mut bytes = [0; 16];
    let words = [id.bus().raw(), id.vendor(), id.product(), id.version()];
    for (chunk, word) in bytes.chunks_mut(4).zip(words) {
        chunk[..2].copy_from_slice(&word.to_le_bytes());
    }
    if id.vendor() == 0 {
        let name = &name.as_bytes()[..name.len().min(11)];
        bytes[4..].fill(0);
        bytes[4..][..name.len()].copy_from_slice(name);
    }
    u128::from_be_bytes(bytes)
}

/// A device's inputs. An input's position in its list is its SDL index.
pub(super) struct SdlIndexMap {
    buttons: Vec<Key>,
    axes: Vec<(Abs, AbsInfo)>,
    /// The indices of those of evdev's four hats that the device has.
    hats: Vec<u16>,
    hat_axes: Vec<(Abs, AbsInfo)>,
}

impl SdlIndexMap {
    pub(super) fn new(mut buttons: Vec<Key>, mut axes: Vec<(Abs, AbsInfo)>) -> Self {
        buttons.sort_by_key(|key| (*key < Key::BTN_TRIGGER, *key));
        axes.sort_by_key(|(axis, _)| *axis);
        let (hat_axes, axes): (Vec<_>, _) = axes
            .into_iter()
            .partition(|(axis, _)| get_hat_index(*axis).is_some());
        let mut hats: Vec<_> = hat_axes
            .iter()
            .filter_map(|(axis, _)| get_hat_index(*axis))
            .collect();
        hats.dedup();
        Self {
            buttons,
            axes,
            hats,
            hat_axes,
        }
    }

    pub(super) fn apply_event(&self, event: InputEvent, raw: &mut RawGamepadState) {
        match event.kind() {
            EventKind::Key(event) => {
                if let Some(index) = self.buttons.iter().position(|key| *key == event.key()) {
                    let is_down = event.state() != KeyState::RELEASED;
                    raw.insert(RawInput::Button(index as u32), is_down.into());
                }
            }
            EventKind::Abs(event) => self.apply_axis(event.abs(), event.value(), raw),
            _ => {}
        }
    }

    /// Returns a state with every axis except the hats at the value that `get_value` returns for it.
    pub(super) fn read_axes(&self, get_value: impl Fn(Abs) -> i32) -> RawGamepadState {
        let mut raw = RawGamepadState::new();
        for (axis, _) in &self.axes {
            self.apply_axis(*axis, get_value(*axis), &mut raw);
        }
        raw
    }

    fn apply_axis(&self, axis: Abs, value: i32, raw: &mut RawGamepadState) {
        let mut indexed_axes = self.axes.iter().chain(&self.hat_axes).zip(0..);
        let Some(((_, info), index)) = indexed_axes.find(|((candidate, _), _)| *candidate == axis)
        else {
            return;
        };
        let low = info.minimum() as f32;
        let high = info.maximum() as f32;
        if low >= high {
            return;
        }
        let bipolar = ((value as f32 - low) / (high - low)).clamp(0.0, 1.0) * 2.0 - 1.0;
        match self
            .hats
            .iter()
            .position(|hat| Some(*hat) == get_hat_index(axis))
        {
            Some(hat) => {
                let is_horizontal = axis.raw().is_multiple_of(2);
                let (negative_mask, positive_mask) = if is_horizontal { (8, 2) } else { (1, 4) };
                raw.insert(
                    RawInput::Hat(hat as u32, negative_mask),
                    (bipolar < -0.5).into(),
                );
                raw.insert(
                    RawInput::Hat(hat as u32, positive_mask),
                    (bipolar > 0.5).into(),
                );
            }
            None => {
                raw.insert(RawInput::Axis(index), bipolar);
            }
        }
    }
}

fn get_hat_index(axis: Abs) -> Option<u16> {
    let is_hat = (Abs::HAT0X..=Abs::HAT3Y).contains(&axis);
    is_hat.then(|| (axis.raw() - Abs::HAT0X.raw()) / 2)
}

#[cfg(test)]
mod tests {
    use evdevil::Bus;
    use evdevil::event::{AbsEvent, KeyEvent};

    use super::*;

    #[test]
    fn guid_uses_name_only_without_vendor_id() {
        let with_ids = compute_guid(InputId::new(Bus::USB, 0x1234, 0x5678, 0x0110), "Pad");
        assert_eq!(with_ids, 0x03000000_34120000_78560000_10010000);
        let named = compute_guid(InputId::new(Bus::BLUETOOTH, 0, 7, 1), "ABCDEFGHIJKLMN");
        assert_eq!(named, 0x05000000_41424344_45464748_494a4b00);
    }

    #[test]
    fn inputs_are_indexed_in_sdl_order() {
        let keys = vec![Key::KEY_BACK, Key::BTN_TRIGGER, Key::BTN_BASE];
        let sticks = [Abs::X, Abs::RZ, Abs::MISC].map(|axis| (axis, AbsInfo::new(0, 200)));
        let hats = [Abs::HAT1X, Abs::HAT1Y].map(|axis| (axis, AbsInfo::new(-1, 1)));
        let index_map = SdlIndexMap::new(keys, [&sticks[..], &hats].concat());
        let mut raw = index_map.read_axes(|_| 100);
        let events: [InputEvent; 5] = [
            KeyEvent::new(Key::KEY_BACK, KeyState::PRESSED).into(),
            KeyEvent::new(Key::BTN_BASE, KeyState::RELEASED).into(),
            AbsEvent::new(Abs::MISC, 0).into(),
            AbsEvent::new(Abs::HAT1X, 1).into(),
            AbsEvent::new(Abs::HAT1Y, -1).into(),
        ];
        for event in events {
            index_map.apply_event(event, &mut raw);
        }
        let expected = [
            (RawInput::Button(1), 0.0),
            (RawInput::Button(2), 1.0),
            (RawInput::Hat(0, 1), 1.0),
            (RawInput::Hat(0, 2), 1.0),
            (RawInput::Hat(0, 4), 0.0),
            (RawInput::Hat(0, 8), 0.0),
            (RawInput::Axis(0), 0.0),
            (RawInput::Axis(1), 0.0),
            (RawInput::Axis(2), -1.0),
        ];
        assert_eq!(raw, expected.into());
    }
}
