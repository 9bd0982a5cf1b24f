//! Audio output through cpal, on systems other than Linux.

use std::time::Duration;

use cpal::ErrorKind;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::channel::AudioReceiver;
use super::supervisor::{StreamSource, supervise_stream};

const RETRY_INTERVAL: Duration = Duration::from_millis(500);

pub(super) fn run(receiver: AudioReceiver) {
    supervise_stream(receiver, RETRY_INTERVAL, open_stream);
}

fn open_stream(source: StreamSource) -> Option<cpal::Stream> {
    let device = cpal::default_host().default_output_device()?;
    let config = device.default_output_config().ok()?.config();
    let channels = usize::from(config.channels);
    let rate = config.sample_rate;
    let error_source = source.clone();
    let on_data = move |samples: &mut [f32], _: &cpal::OutputCallbackInfo| {
        source.fill_buffer(samples, channels, rate)
    };
    let on_error = move |error: cpal::Error| match error.kind() {
        // The stream continues after these. WASAPI reports a new default device as `StreamInvalidated` instead.
        ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied | ErrorKind::Xrun => {}
        _ => error_source.end_stream(),
    };
    let stream = device
        .build_output_stream(config, on_data, on_error, None)
        .ok()?;
    stream.play().ok()?;
    Some(stream)
}
