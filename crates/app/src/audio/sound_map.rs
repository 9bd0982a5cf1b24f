//! Resolves sound names to the ruleset's sound files or to built-in effects, and selects the ruleset's music.

use std::sync::Arc;
use std::time::Duration;

use luamino_engine::Rules;
use luamino_script::Game;

use crate::audio::{ClipCache, MusicTrack};
use crate::platform::PlatformRequest;

/// How often the files are checked for changes.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct SoundMap {
    clip_cache: ClipCache,
    rules: Option<Arc<Rules>>,
    music_path: Option<String>,
    next_poll_time: Duration,
    /// The music that the shell was last asked to play.
    current_track: Option<MusicTrack>,
}

impl SoundMap {
    /// Updates the cached sound files and the music path from the displayed `game`.
    pub(crate) fn sync_with_game(&mut self, game: &Game, now: Duration) {
        let engine = game.engine();
        let rules = game.rules();
        let has_same_rules = self
            .rules
            .as_ref()
            .is_some_and(|cached_rules| Arc::ptr_eq(cached_rules, rules));
        if has_same_rules
            && self.music_path.as_deref() == engine.music()
            && now < self.next_poll_time
        {
            return;
        }
        self.rules = Some(rules.clone());
        self.music_path = engine.music().map(String::from);
        self.next_poll_time = now + POLL_INTERVAL;
        let paths = rules
            .theme
            .sounds
            .values()
            .flatten()
            .chain(&self.music_path);
        self.clip_cache
            .sync_files(paths.map(String::as_str), &*game.sources());
    }

    pub(crate) fn take_new_errors(&mut self) -> Vec<String> {
        self.clip_cache.take_new_errors()
    }

    /// Returns the requests that bring the shell up to date: a decode job, and any change of music or of its `volume`.
    pub(crate) fn take_requests(&mut self, volume: u8) -> Vec<PlatformRequest> {
        let mut requests = Vec::from_iter(
            self.clip_cache
                .start_decode_job()
                .map(PlatformRequest::DecodeAudio),
        );
        let clip = self
            .music_path
            .as_ref()
            .and_then(|path| self.clip_cache.get_clip(path));
        let track = clip.map(|clip| MusicTrack { clip, volume });
        if track != self.current_track {
            self.current_track = track.clone();
            requests.push(PlatformRequest::SetMusic(track));
        }
        requests
    }

    /// Returns the request that plays the sound `name`, or `None` if the ruleset mutes it.
    pub(crate) fn get_play_request(&self, name: String) -> Option<PlatformRequest> {
        let clip = match self.find_override(&name) {
            Some(file) => self.clip_cache.get_clip(file.as_ref()?),
            None => None,
        };
        Some(clip.map_or(PlatformRequest::PlaySound(name), PlatformRequest::PlayClip))
    }

    /// Returns the ruleset's entry for the sound `name`: a file path, or `None` to mute it. `clear` and `chain` are the
    /// fallbacks for numbered sounds, such as `clear_2`, that have no entry.
    fn find_override(&self, name: &str) -> Option<&Option<String>> {
        let sounds = &self.rules.as_ref()?.theme.sounds;
        let name = name.trim().to_lowercase();
        let fallback_name = match (name.as_str(), name.rsplit_once('_')) {
            ("clear", _) => "clear_1",
            ("chain", _) => "chain_2",
            (_, Some((prefix @ ("clear" | "chain"), number))) if number.parse::<u32>().is_ok() => {
                prefix
            }
            _ => &name,
        };
        let find_entry = |key: &str| {
            sounds
                .iter()
                .find(|(entry_name, _)| entry_name.to_lowercase() == key)
        };
        find_entry(&name)
            .or_else(|| find_entry(fallback_name))
            .map(|(_, file)| file)
    }
}
