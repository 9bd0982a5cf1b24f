//! Audio synthesis, decoding and mixing. The shell feeds a [`Mixer`] with the result of [`create_sound_effect`] for
//! each requested sound name, and with the ruleset's clips and music, and sends the mixer's frames to the output
//! device.

mod cache;
mod clip;
mod clip_player;
mod decode;
mod events;
mod mixer;
mod presets;
mod sound_map;
mod synth;
#[cfg(test)]
mod tests;

pub(crate) use cache::ClipCache;
pub use clip::Clip;
pub use decode::DecodeJob;
pub use events::MAX_QUEUED_SOUNDS;
pub(crate) use events::list_sound_names;
pub use mixer::{Mixer, MusicTrack};
pub use presets::{SoundEffect, create_sound_effect};
pub(crate) use sound_map::SoundMap;
