//! A gamepad's buttons, axes and hats as its driver numbers them, and SDL's notation for them.

use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RawInput {
    Button(u32),
    /// A hat switch's number and one of its directions: 1 is up, 2 right, 4 down and 8 left.
    Hat(u32, u8),
    Axis(u32),
}

/// The value of each raw input: -1 to 1 for an axis, and 0 or 1 otherwise. An input is absent until it first reports.
pub type RawGamepadState = BTreeMap<RawInput, f32>;

/// A raw input and its active range, which runs from the value `from` (released) to the value `to` (fully pressed).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AxisRange {
    pub input: RawInput,
    pub from: i8,
    pub to: i8,
}

impl AxisRange {
    /// Parses `b3`, `h0.4`, `a1`, a half axis such as `+a1` or `-a1`, or an inverted axis such as `a1~`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let without_tilde = text.trim_suffix('~');
        let unsigned = without_tilde.trim_prefix(['+', '-']);
        let input = match unsigned.split_at_checked(1)? {
            ("a", number) => RawInput::Axis(number.parse().ok()?),
            ("b", number) => RawInput::Button(number.parse().ok()?),
            ("h", hat_text) => {
                let (number, direction) = hat_text.split_once('.')?;
                RawInput::Hat(number.parse().ok()?, direction.parse().ok()?)
            }
            _ => return None,
        };
        let is_axis = matches!(input, RawInput::Axis(_));
        let (mut from, mut to) = match without_tilde.chars().next()? {
            'a' => (-1, 1),
            '-' if is_axis => (0, -1),
            _ => (0, 1),
        };
        if is_axis && without_tilde != text {
            std::mem::swap(&mut from, &mut to);
        }
        Some(Self { input, from, to })
    }

    /// Returns the input's position in the range, from 0 to 1, or 0 if it is outside the range. Returns `None` if the
    /// input is absent from `raw`.
    pub(crate) fn get_fraction(self, raw: &RawGamepadState) -> Option<f32> {
        let fraction =
            (raw.get(&self.input)? - f32::from(self.from)) / f32::from(self.to - self.from);
        Some(if (0.0..=1.0).contains(&fraction) {
            fraction
        } else {
            0.0
        })
    }
}

impl fmt::Display for AxisRange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.input {
            RawInput::Button(number) => write!(formatter, "b{number}"),
            RawInput::Hat(number, direction) => write!(formatter, "h{number}.{direction}"),
            RawInput::Axis(number) => {
                let half_prefix = match self.from + self.to {
                    0 => "",
                    1 => "+",
                    _ => "-",
                };
                let is_reversed = self.from == 1 || self.to == 0;
                write!(
                    formatter,
                    "{half_prefix}a{number}{}",
                    if is_reversed { "~" } else { "" }
                )
            }
        }
    }
}
