//! Exports a range of a replay as a GIF. Each image holds only the pixels that differ from the previous image.

use std::io::Write;
use std::ops::Range;

use luamino_script::ScriptError;

use crate::layout::Renderer;
use crate::playback::Playback;
use crate::raster::Frame;
use crate::view::{Appearance, EffectKind};

const GAME_SIZE: (u16, u16) = (600, 540);
const MATCH_SIZE: (u16, u16) = (900, 540);
/// GIF delays are in hundredths of a second, and three game frames last exactly five of them.
const GAME_FRAMES_PER_IMAGE: u32 = 3;
const IMAGE_DELAY: u16 = 5;
const LAST_IMAGE_DELAY: u16 = 100;
/// The NeuQuant sampling factor, from 1 (best colours) to 30 (fastest).
const PALETTE_SPEED: i32 = 10;

#[derive(Debug, thiserror::Error)]
pub enum GifError {
    #[error(transparent)]
    Script(#[from] ScriptError),
    #[error(transparent)]
    Output(#[from] gif::EncodingError),
}

/// Writes the replay positions in `range` as a looping GIF. Calls `on_progress` with each position reached.
pub fn write_gif(
    playback: impl Into<Playback>,
    range: Range<u64>,
    writer: impl Write,
    mut on_progress: impl FnMut(u64),
) -> Result<(), GifError> {
    let mut playback = playback.into();
    let (width, height) = playback.match_state().map_or(GAME_SIZE, |_| MATCH_SIZE);
    let mut encoder = gif::Encoder::new(writer, width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;

    let mut renderer = Renderer::default();
    let mut render_frame = |playback: &Playback| {
        let mut frame = Frame::new(width.into(), height.into());
        let mut view = playback.build_view(Appearance::default());
        // A shake changes every pixel of the field, and so would make the file far larger.
        let seat_views = view.seats.iter_mut().map(|seat| &mut seat.game_view);
        for game_view in seat_views.chain([&mut view.game_view]) {
            game_view
                .effects
                .retain(|effect| !matches!(effect.kind, EffectKind::Shake(_)));
        }
        renderer.render(&view, &mut frame);
        frame
    };
    playback.seek(range.start)?;
    let mut previous_frame = render_frame(&playback);
    // Each image is buffered until the next one differs, because its delay grows while nothing changes.
    let mut image =
        encode_difference(None, &previous_frame).expect("all of the first frame is new");
    let end = range.end.min(playback.length());
    while playback.position() < end {
        for _ in 0..GAME_FRAMES_PER_IMAGE {
            playback.play_frame()?;
        }
        on_progress(playback.position().min(end));
        image.delay = image.delay.saturating_add(IMAGE_DELAY);
        let frame = render_frame(&playback);
        if let Some(next) = encode_difference(Some(&previous_frame), &frame) {
            encoder.write_frame(&std::mem::replace(&mut image, next))?;
        }
        previous_frame = frame;
    }
    image.delay = image.delay.saturating_add(LAST_IMAGE_DELAY);
    encoder.write_frame(&image)?;
    Ok(encoder
        .into_inner()?
        .flush()
        .map_err(gif::EncodingError::from)?)
}

/// Returns the smallest image that turns `old` into `new`, with equal pixels transparent, or `None` if none differs.
fn encode_difference(old: Option<&Frame>, new: &Frame) -> Option<gif::Frame<'static>> {
    let stride = new.size().0 as usize;
    let differs =
        |index: &usize| old.is_none_or(|old| old.pixels()[*index] != new.pixels()[*index]);
    let changed_indices: Vec<usize> = (0..new.pixels().len()).filter(differs).collect();
    let columns = || changed_indices.iter().map(|index| index % stride);
    let left = columns().min()?;
    let top = changed_indices.first()? / stride;
    let width = columns().max()? + 1 - left;
    let height = changed_indices.last()? / stride + 1 - top;

    // The palette is built from the changed pixels only. Its last entry is reserved for transparency.
    let colors: Vec<[u8; 4]> = changed_indices
        .iter()
        .map(|index| new.pixels()[*index])
        .collect();
    let speed = if colors.len() < 20_000 {
        1
    } else {
        PALETTE_SPEED
    };
    let palette = color_quant::NeuQuant::new(speed, u8::MAX.into(), colors.as_flattened());
    let mut indices = vec![u8::MAX; width * height];
    for (index, color) in changed_indices.iter().zip(&colors) {
        indices[(index / stride - top) * width + index % stride - left] =
            palette.index_of(color) as u8;
    }
    let palette = [palette.color_map_rgb(), vec![0; 3]].concat();
    let image = gif::Frame::from_palette_pixels(
        width as u16,
        height as u16,
        indices,
        palette,
        Some(u8::MAX),
    );
    Some(gif::Frame {
        left: left as u16,
        top: top as u16,
        dispose: gif::DisposalMethod::Keep,
        ..image
    })
}
