//! Audio output on Linux through ALSA, which PipeWire and PulseAudio also implement. The library is loaded at run
//! time, so it is needed neither to build nor to start.
#![expect(unsafe_code, reason = "calls a C library that is loaded at run time")]

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use libloading::Library;
use luamino_app::Mixer;

use super::channel::{AudioCommand, AudioReceiver};

const SAMPLE_RATE: u32 = 48_000;
const LATENCY_MICROSECONDS: c_uint = 30_000;
const BLOCK_FRAMES: usize = 240;
/// After two seconds of silence the device is stopped, and the thread sleeps.
const MAX_SILENT_BLOCKS: usize = 2 * SAMPLE_RATE as usize / BLOCK_FRAMES;
/// Opening a missing device is retried at a later sound, but at most once in this interval.
const RETRY_INTERVAL: Duration = Duration::from_secs(5);

const PLAYBACK: c_int = 0;
const SIGNED_16_LITTLE_ENDIAN: c_int = 2;
const INTERLEAVED: c_int = 3;

/// The left and right samples of one audio frame.
type SamplePair = [i16; 2];
type Handle = *mut c_void;

pub(super) fn run(receiver: AudioReceiver) {
    let mut device = Pcm::open();
    let mut last_attempt = Instant::now();
    // The mixer is retained across silences, so that the music continues from its position.
    let mut mixer = None;
    while let Ok(first_command) = receiver.commands.recv() {
        if device.is_none() && last_attempt.elapsed() > RETRY_INTERVAL {
            device = Pcm::open();
            last_attempt = Instant::now();
        }
        let mixer = mixer.get_or_insert_with(|| Mixer::new(SAMPLE_RATE, receiver.volume()));
        device.take_if(|device| {
            device
                .play_until_silent(first_command, &receiver, mixer)
                .is_none()
        });
    }
}

struct Alsa {
    open: unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int,
    set_params: unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int,
    prepare: unsafe extern "C" fn(Handle) -> c_int,
    write: unsafe extern "C" fn(Handle, *const SamplePair, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Handle, c_int, c_int) -> c_int,
    drain: unsafe extern "C" fn(Handle) -> c_int,
    close: unsafe extern "C" fn(Handle) -> c_int,
    _library: Library,
}

static ALSA: LazyLock<Option<Alsa>> = LazyLock::new(|| {
    extern "C" fn ignore_error() {}
    type SetHandler = unsafe extern "C" fn(extern "C" fn()) -> c_int;
    // SAFETY: the types match ALSA's headers, except for the error handler, which may ignore its arguments because
    // the caller cleans them up in the C calling convention. The library is never unloaded once in use.
    unsafe {
        let library = Library::new("libasound.so.2").ok()?;
        library
            .get::<SetHandler>(b"snd_lib_error_set_handler")
            .ok()?(ignore_error);
        Some(Alsa {
            open: *library.get(b"snd_pcm_open").ok()?,
            set_params: *library.get(b"snd_pcm_set_params").ok()?,
            prepare: *library.get(b"snd_pcm_prepare").ok()?,
            write: *library.get(b"snd_pcm_writei").ok()?,
            recover: *library.get(b"snd_pcm_recover").ok()?,
            drain: *library.get(b"snd_pcm_drain").ok()?,
            close: *library.get(b"snd_pcm_close").ok()?,
            _library: library,
        })
    }
});

/// An ALSA playback device. `handle` is open for the value's whole lifetime, and is used on only one thread.
struct Pcm {
    alsa: &'static Alsa,
    handle: Handle,
}

impl Pcm {
    fn open() -> Option<Self> {
        let alsa = ALSA.as_ref()?;
        let mut handle = std::ptr::null_mut();
        // SAFETY: both pointers are valid for the call.
        check_status(unsafe { (alsa.open)(&mut handle, c"default".as_ptr(), PLAYBACK, 0) })?;
        let device = Self { alsa, handle };
        let format = SIGNED_16_LITTLE_ENDIAN;
        let channels = 2;
        let may_resample = 1;
        let latency = LATENCY_MICROSECONDS;
        // SAFETY: the handle is open.
        check_status(unsafe {
            (alsa.set_params)(
                handle,
                format,
                INTERLEAVED,
                channels,
                SAMPLE_RATE,
                may_resample,
                latency,
            )
        })?;
        Some(device)
    }

    /// Plays until the output has been silent for `MAX_SILENT_BLOCKS`. Returns `None` if the device has failed.
    fn play_until_silent(
        &self,
        first_command: AudioCommand,
        receiver: &AudioReceiver,
        mixer: &mut Mixer,
    ) -> Option<()> {
        // SAFETY: the handle is open.
        check_status(unsafe { (self.alsa.prepare)(self.handle) })?;
        first_command.apply_to(mixer);
        let mut silent_blocks = 0;
        while silent_blocks < MAX_SILENT_BLOCKS {
            for command in receiver.commands.try_iter() {
                command.apply_to(mixer);
            }
            receiver.sync_music(mixer);
            let block: [SamplePair; BLOCK_FRAMES] = std::array::from_fn(|_| {
                mixer
                    .render_frame(receiver.volume())
                    .map(|sample| ((sample * f32::from(i16::MAX)) as i16).to_le())
            });
            silent_blocks = if block == [[0; 2]; BLOCK_FRAMES] && !mixer.is_busy() {
                silent_blocks + 1
            } else {
                0
            };
            self.write(&block)?;
        }
        // SAFETY: the handle is open.
        unsafe { (self.alsa.drain)(self.handle) };
        Some(())
    }

    fn write(&self, mut frames: &[SamplePair]) -> Option<()> {
        let mut retries = 0..3;
        while !frames.is_empty() {
            // SAFETY: the handle is open and set to frames of this type, and the slice has as many.
            let written =
                unsafe { (self.alsa.write)(self.handle, frames.as_ptr(), frames.len() as _) };
            if written > 0 {
                frames = frames.get(written as usize..)?;
            } else {
                // The buffer has underrun, or the machine was suspended.
                retries.next()?;
                // SAFETY: the handle is open.
                check_status(unsafe { (self.alsa.recover)(self.handle, written as c_int, 1) })?;
            }
        }
        Some(())
    }
}

impl Drop for Pcm {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.alsa.close)(self.handle) };
    }
}

fn check_status(status: c_int) -> Option<()> {
    (status >= 0).then_some(())
}
