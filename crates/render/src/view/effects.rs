//! Tracks the visual effects that presentation events start. Effects have their own frame count, so none delays play.

use std::sync::Arc;

use luamino_engine::{Cell, Color, DropCause, Engine, Event, Outcome};
use luamino_script::PresentationEvent;

use super::visibility::{OUTLINE_COLOR, filter_visible_cells, is_outlined, is_position_visible};

const MAX_EFFECTS: usize = 24;
const MAX_MESSAGES: usize = 5;
const MESSAGE_FADE_FRAMES: u32 = 15;
/// The duration of a trail, which is the longest effect of a lock.
const TRAIL_FRAMES: u32 = 14;
/// The steps of a chain that has no clear delay are shown this many frames apart.
const CHAIN_STAGGER: u32 = 10;

type ColoredCells = Arc<[(i32, i32, Color)]>;

#[derive(Clone, Debug, PartialEq)]
pub enum EffectKind {
    /// The trail above the cells of a hard-dropped piece, and the number of rows that it dropped.
    Trail(ColoredCells, i32),
    Locked(ColoredCells),
    /// The tiles that were cleared without a delay, except for those in complete rows.
    Cleared(ColoredCells),
    /// The cleared rows as a bit mask. Bit 0 is the bottom row.
    Rows(u64),
    Sparks(ColoredCells),
    Flash(ColoredCells),
    /// A shake of the field, with its amplitude in tiles.
    Shake(f32),
    /// The points scored by the last clear.
    Points(i64),
    Won,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    age: u32,
    delay: u32,
    pub kind: EffectKind,
}

impl Effect {
    fn duration_frames(&self) -> u32 {
        match self.kind {
            EffectKind::Locked(_) => 10,
            EffectKind::Trail(..) => TRAIL_FRAMES,
            EffectKind::Shake(_) => 14,
            EffectKind::Cleared(_) | EffectKind::Rows(_) => 16,
            EffectKind::Flash(_) => 26,
            EffectKind::Sparks(_) => 36,
            EffectKind::Points(_) => 75,
            EffectKind::Won => 180,
        }
    }

    /// Returns the elapsed fraction of the effect's duration, from 0 to 1.
    pub(crate) fn progress(&self) -> f32 {
        self.age.saturating_sub(self.delay) as f32 / self.duration_frames() as f32
    }
}

#[derive(Debug)]
struct Message {
    text: String,
    frames_left: u32,
    /// Whether the message came with a clear, in which case the next clear's messages replace it.
    is_from_clear: bool,
}

#[derive(Debug, Default)]
pub struct Effects {
    effects: Vec<Effect>,
    messages: Vec<Message>,
    score: Option<i64>,
    /// The game's tick count and lock count at the last call of `process_events`.
    last_position: (u64, u64),
    /// The setting `piece_visible` was false at the previous call of [`Self::absorb`].
    was_piece_hidden: bool,
}

impl Effects {
    /// Starts the effects for the `events` of one input or tick. `engine` is the state after that input or tick.
    pub fn process_events(&mut self, events: &[PresentationEvent], engine: &Engine) {
        // A game that has been rewound, as in the replay of an undo, emits no event for it.
        let position = (engine.ticks(), engine.lock_count());
        if position < self.last_position
            && !events.contains(&PresentationEvent::Event(Event::Start))
        {
            *self = Self::default();
        }
        self.last_position = position;
        let has_clear = events.iter().any(|event| {
            matches!(
                event,
                PresentationEvent::Event(Event::Remove(_) | Event::Clear(_))
            )
        });
        if has_clear
            && events
                .iter()
                .any(|event| matches!(event, PresentationEvent::Say(_)))
        {
            self.messages.retain(|message| !message.is_from_clear);
        }
        // A handler may have changed `piece_visible` since the drop that the cues report.
        let is_piece_hidden = !engine.settings().piece_visible;
        let is_drop_hidden =
            std::mem::replace(&mut self.was_piece_hidden, is_piece_hidden) || is_piece_hidden;
        let rules = engine.rules();
        let to_colored_cell = |Cell { x, y, tile }| {
            let is_hidden = rules
                .tiles
                .get(&tile)
                .is_some_and(|definition| !definition.is_visible);
            if is_outlined(engine) {
                return Some((x, y, OUTLINE_COLOR));
            }
            (!is_hidden).then(|| (x, y, engine.tile_color(tile)))
        };
        let score_delta = self
            .score
            .replace(engine.score)
            .map(|old| engine.score.saturating_sub(old));
        let mut hard_drop_rows = 0;
        let mut has_scored_clear = false;
        for event in events {
            match event {
                PresentationEvent::Say(text) => self.show_message(text, has_clear),
                PresentationEvent::Flash(cells) => {
                    let colored_cells: ColoredCells =
                        cells.iter().map(|&(x, y)| (x, y, [255, 176, 64])).collect();
                    self.add_effect(0, EffectKind::Shake((cells.len() as f32 / 90.0).min(0.35)));
                    self.add_effect(0, EffectKind::Sparks(colored_cells.clone()));
                    self.add_effect(0, EffectKind::Flash(colored_cells));
                }
                PresentationEvent::Event(Event::Drop {
                    rows,
                    cause: DropCause::Hard,
                }) => hard_drop_rows = *rows,
                PresentationEvent::Event(Event::Lock { piece, .. }) => {
                    let drop_rows = std::mem::take(&mut hard_drop_rows);
                    let is_drop_shown = drop_rows > 0 && !is_drop_hidden;
                    if is_drop_shown {
                        self.add_effect(0, EffectKind::Shake(0.1));
                    }
                    // The tiles must stay visible for as long as the effects that mark them.
                    if is_position_visible(engine, TRAIL_FRAMES - 1) {
                        let colored_cells: ColoredCells =
                            piece.cells(rules).filter_map(to_colored_cell).collect();
                        if is_drop_shown {
                            self.add_effect(0, EffectKind::Trail(colored_cells.clone(), drop_rows));
                        }
                        self.add_effect(0, EffectKind::Locked(colored_cells));
                    }
                }
                PresentationEvent::Event(Event::Remove(clear)) => {
                    // The stack is about to move, which would leave the lock glow in the wrong cells.
                    self.effects
                        .retain(|effect| !matches!(effect.kind, EffectKind::Locked(_)));
                    let visible_cells = || filter_visible_cells(engine, clear);
                    let colored_cells: ColoredCells =
                        visible_cells().filter_map(to_colored_cell).collect();
                    let visible_rows =
                        visible_cells().fold(0, |rows, cell| rows | 1 << (cell.y - 1));
                    let mut delay = engine.settings().clear_delay.min(60) / 2;
                    if engine.settings().clear_delay == 0 {
                        delay = CHAIN_STAGGER * clear.chain.saturating_sub(1).min(8);
                        let is_outside_cleared_rows =
                            |(_, y, _): &(i32, i32, Color)| clear.rows >> (y - 1) & 1 == 0;
                        let remaining_cells = colored_cells
                            .iter()
                            .copied()
                            .filter(is_outside_cleared_rows)
                            .collect();
                        self.add_effect(delay, EffectKind::Cleared(remaining_cells));
                    }
                    self.add_effect(delay, EffectKind::Rows(clear.rows & visible_rows));
                    let size = clear.lines.max(clear.chain).min(5) as f32;
                    self.add_effect(delay, EffectKind::Shake(0.06 * size));
                    self.add_effect(delay, EffectKind::Sparks(colored_cells));
                }
                PresentationEvent::Event(Event::Clear(_)) => has_scored_clear = true,
                PresentationEvent::Event(Event::Finish {
                    result: Outcome::Won,
                }) => self.add_effect(0, EffectKind::Won),
                _ => {}
            }
        }
        if let (true, Some(mut points @ 1..)) = (has_scored_clear, score_delta) {
            // Clears with no frame between them are shown as one sum.
            for effect in &self.effects {
                if let (0, EffectKind::Points(pending_points)) = (effect.age, &effect.kind) {
                    points = points.saturating_add(*pending_points);
                }
            }
            self.effects
                .retain(|effect| !matches!(effect.kind, EffectKind::Points(_)));
            self.add_effect(0, EffectKind::Points(points));
        }
    }

    fn add_effect(&mut self, delay: u32, kind: EffectKind) {
        if self.effects.len() == MAX_EFFECTS {
            self.effects.remove(0);
        }
        self.effects.push(Effect {
            age: 0,
            delay,
            kind,
        });
    }

    fn show_message(&mut self, text: &str, is_from_clear: bool) {
        self.messages
            .retain(|message| message.text != text && !text.is_empty());
        if self.messages.len() == MAX_MESSAGES {
            self.messages.remove(0);
        }
        if !text.is_empty() {
            self.messages.push(Message {
                text: text.into(),
                // Longer text stays for longer, so that it can be read.
                frames_left: 70 + 3 * text.len().min(100) as u32,
                is_from_clear,
            });
        }
    }

    pub fn advance(&mut self, frame_count: u32) {
        self.effects.retain_mut(|effect| {
            effect.age += frame_count;
            effect.progress() < 1.0
        });
        self.messages.retain_mut(|message| {
            message.frames_left = message.frames_left.saturating_sub(frame_count);
            message.frames_left > 0
        });
    }

    pub fn is_idle(&self) -> bool {
        self.effects.is_empty() && self.messages.is_empty()
    }

    pub(super) fn iter_active(&self) -> impl Iterator<Item = &Effect> {
        self.effects
            .iter()
            .filter(|effect| effect.age >= effect.delay)
    }

    /// Returns the text and opacity of each message.
    pub(super) fn iter_messages(&self) -> impl Iterator<Item = (&str, f32)> {
        let compute_opacity = |frames_left: u32| {
            frames_left.min(MESSAGE_FADE_FRAMES) as f32 / MESSAGE_FADE_FRAMES as f32
        };
        self.messages
            .iter()
            .map(move |message| (message.text.as_str(), compute_opacity(message.frames_left)))
    }
}
