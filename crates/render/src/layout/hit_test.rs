//! The targets of mouse hit testing.

/// An element of a frame that the mouse can point at or click.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HitTarget {
    Row(usize),
    /// An arrow of a stepper: the row's index, and the step (-1 or 1, or 0 for the row's "more" button).
    Stepper(usize, i32),
    Back,
    /// The arrow to the page that begins with this row.
    Page(usize),
    SeekBar,
    /// A board of a match, by its seat.
    Seat(usize),
    /// A row of a board's open choice: the seat and the row's index.
    ChoiceRow(usize, usize),
    /// A key hint in the footer, by its index.
    Hint(usize),
}
