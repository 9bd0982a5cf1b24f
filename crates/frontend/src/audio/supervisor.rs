//! Supervises a callback-driven audio stream, and reopens it when devices are added, removed or changed.

use std::sync::mpsc::{self, Sender, TryRecvError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use luamino_app::Mixer;

use super::channel::AudioReceiver;

/// The state that outlives each stream, so that the music continues from its position.
struct SharedState {
    receiver: AudioReceiver,
    /// The mixer and its sample rate.
    mixer: Option<(u32, Mixer)>,
}

/// Supplies samples to one stream's callback.
#[derive(Clone)]
pub(super) struct StreamSource {
    state: Arc<Mutex<SharedState>>,
    end_sender: Sender<()>,
}

impl StreamSource {
    pub(super) fn fill_buffer(&self, samples: &mut [f32], channels: usize, rate: u32) {
        let Ok(mut state) = self.state.try_lock() else {
            return samples.fill(0.0);
        };
        let SharedState { receiver, mixer } = &mut *state;
        mixer.take_if(|(old_rate, _)| *old_rate != rate);
        let (_, mixer) = mixer.get_or_insert_with(|| (rate, Mixer::new(rate, receiver.volume())));
        loop {
            match receiver.commands.try_recv() {
                Ok(command) => command.apply_to(mixer),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => break self.end_stream(),
            }
        }
        receiver.sync_music(mixer);
        for frame in samples.chunks_mut(channels) {
            let [left, right] = mixer.render_frame(receiver.volume());
            frame.fill((left + right) / 2.0);
            if let [first, second, ..] = frame {
                *first = left;
                *second = right;
            }
        }
    }

    /// Tells the supervisor that this stream has failed or is no longer needed.
    pub(super) fn end_stream(&self) {
        let _ = self.end_sender.send(());
    }
}

/// Opens a new stream with `open` whenever the previous one ends, waiting `retry_interval` between attempts.
/// Returns when the `AudioOutput` has been dropped.
pub(super) fn supervise_stream<Stream>(
    receiver: AudioReceiver,
    retry_interval: Duration,
    mut open: impl FnMut(StreamSource) -> Option<Stream>,
) {
    let state = Arc::new(Mutex::new(SharedState {
        receiver,
        mixer: None,
    }));
    loop {
        let (end_sender, end_receiver) = mpsc::channel();
        let stream_state = state.clone();
        if let Some(_stream) = open(StreamSource {
            state: stream_state,
            end_sender,
        }) {
            let _ = end_receiver.recv();
        }
        std::thread::sleep(retry_interval);
        let Ok(state) = state.lock() else { return };
        // Sounds that were queued without a stream are discarded instead of being played late.
        loop {
            match state.receiver.commands.try_recv() {
                Ok(_) => {}
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering;

    use luamino_app::create_sound_effect;

    use super::*;
    use crate::audio::channel::{AudioCommand, SharedControls};

    fn read_samples(source: &StreamSource, rate: u32) -> Vec<f32> {
        let mut samples = vec![9.0; 2 * 500];
        source.fill_buffer(&mut samples, 2, rate);
        samples
    }

    fn render_bomb(rate: u32) -> Vec<f32> {
        let mut mixer = Mixer::new(rate, 80);
        mixer.start_effect(create_sound_effect("bomb"));
        (0..1000).flat_map(|_| mixer.render_frame(80)).collect()
    }

    #[test]
    fn stream_recovers_from_missing_device_failure_and_rate_change() {
        let (sender, commands) = mpsc::channel();
        let controls = Arc::new(SharedControls::default());
        controls.volume.store(80, Ordering::Relaxed);
        let mut command_sender = Some(sender);
        let mut attempt_count = 0;
        supervise_stream(
            AudioReceiver { commands, controls },
            Duration::ZERO,
            |source| {
                let play = |name| {
                    command_sender
                        .as_ref()
                        .unwrap()
                        .send(AudioCommand::PlayEffect(create_sound_effect(name)))
                        .unwrap()
                };
                attempt_count += 1;
                match attempt_count {
                    1 | 2 => {
                        play("lose");
                        return None;
                    }
                    3 => {
                        play("bomb");
                        assert_eq!(read_samples(&source, 48_000), render_bomb(48_000)[..1000]);
                        source.end_stream();
                    }
                    4 => {
                        assert_eq!(read_samples(&source, 48_000), render_bomb(48_000)[1000..]);
                        source.end_stream();
                    }
                    _ => {
                        play("bomb");
                        command_sender = None;
                        assert_eq!(read_samples(&source, 44_100), render_bomb(44_100)[..1000]);
                    }
                }
                Some(source)
            },
        );
        assert_eq!(attempt_count, 5);
    }
}
