//! Tracks the visual effects of a match: each board's effects, and the animations of messages between boards.

use luamino_script::{MAX_SEATS, PresentationEvent};
use luamino_versus::Match;

use super::effects::Effects;

const ANIMATION_FRAMES: u32 = 36;
/// A mod may send every tick, so messages between the same two seats within this many frames share one animation.
const MERGE_WINDOW_FRAMES: u32 = 9;
/// The limit allows one animation to every rival.
const MAX_ANIMATIONS_PER_SENDER: usize = MAX_SEATS - 1;

/// The animation of a message from one seat to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AttackAnimation {
    pub from: usize,
    pub to: usize,
    age: u32,
}

impl AttackAnimation {
    /// Returns the elapsed fraction of the animation, from 0 to 1.
    pub(crate) fn progress(self) -> f32 {
        self.age as f32 / ANIMATION_FRAMES as f32
    }
}

#[derive(Debug)]
pub struct MatchEffects {
    pub(super) seats: Vec<Effects>,
    pub(super) attack_animations: Vec<AttackAnimation>,
}

impl MatchEffects {
    pub fn new(seat_count: usize) -> Self {
        Self {
            seats: (0..seat_count).map(|_| Effects::default()).collect(),
            attack_animations: Vec::new(),
        }
    }

    /// Takes the presentation events and delivered messages from `match_state`, which must be collecting them, and
    /// starts their effects. Returns the events by seat.
    pub fn process_events(&mut self, match_state: &mut Match) -> Vec<Vec<PresentationEvent>> {
        for delivery in match_state.take_deliveries() {
            self.start_animation(delivery.from, delivery.to);
        }
        let process_seat = |(seat, effects): (usize, &mut Effects)| {
            let board = match_state.board_mut(seat);
            let events = board.take_presentation_events();
            effects.process_events(&events, &board.game().engine());
            events
        };
        self.seats
            .iter_mut()
            .enumerate()
            .map(process_seat)
            .collect()
    }

    fn start_animation(&mut self, from: usize, to: usize) {
        let is_recent_duplicate = |animation: &AttackAnimation| {
            (animation.from, animation.to) == (from, to) && animation.age < MERGE_WINDOW_FRAMES
        };
        let sender_animations = self
            .attack_animations
            .iter()
            .filter(|animation| animation.from == from);
        if sender_animations.count() < MAX_ANIMATIONS_PER_SENDER
            && !self.attack_animations.iter().any(is_recent_duplicate)
        {
            self.attack_animations
                .push(AttackAnimation { from, to, age: 0 });
        }
    }

    pub fn advance(&mut self, frame_count: u32) {
        for effects in &mut self.seats {
            effects.advance(frame_count);
        }
        self.attack_animations.retain_mut(|animation| {
            animation.age += frame_count;
            animation.age < ANIMATION_FRAMES
        });
    }

    pub fn is_idle(&self) -> bool {
        self.attack_animations.is_empty() && self.seats.iter().all(Effects::is_idle)
    }
}
