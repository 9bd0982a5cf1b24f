//! Maps a game's presentation events to sound names.

use luamino_engine::{DropCause, Event, Outcome, SpawnCause};
use luamino_script::PresentationEvent;

/// The maximum number of sounds requested at once, and so the capacity that a queue to the audio device needs.
pub const MAX_QUEUED_SOUNDS: usize = 32;

/// Returns the names of the sounds for `events`, without duplicates.
pub(crate) fn list_sound_names(events: &[PresentationEvent]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for presentation_event in events {
        let name = match presentation_event {
            PresentationEvent::Sound(name) => name.clone(),
            // A clear sounds when its cells are removed, not after the line clear delay.
            PresentationEvent::Event(Event::Remove(clear)) if clear.chain > 1 => {
                format!("chain_{}", clear.chain)
            }
            PresentationEvent::Event(Event::Remove(clear)) => {
                format!("clear_{}", clear.lines.max(1))
            }
            PresentationEvent::Event(event) => match get_fixed_sound_name(event) {
                Some(name) => name.into(),
                None => continue,
            },
            PresentationEvent::Say(_) | PresentationEvent::Flash(_) => continue,
        };
        // The hard drop sound replaces the lock sound.
        let is_redundant = name == "lock" && names.iter().any(|other| other == "drop");
        if !is_redundant && names.len() < MAX_QUEUED_SOUNDS && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// Returns the sound name for an `event` whose sound has no numbered variants.
fn get_fixed_sound_name(event: &Event) -> Option<&'static str> {
    Some(match event {
        Event::Move { .. } => "move",
        Event::Rotate { .. } => "rotate",
        Event::Hold { .. } => "hold",
        Event::Drop {
            cause: DropCause::Hard,
            ..
        } => "drop",
        Event::Lock { .. } => "lock",
        Event::Spawn {
            cause: SpawnCause::Swap,
            ..
        } => "swap",
        Event::Choice { .. } => "choice",
        Event::Finish {
            result: Outcome::Won,
        } => "win",
        Event::Finish {
            result: Outcome::Lost,
        } => "lose",
        _ => return None,
    })
}
