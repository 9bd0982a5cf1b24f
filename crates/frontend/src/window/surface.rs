//! Presents a frame in the window: through the GPU with pixels, or in software with softbuffer.

use std::num::NonZeroU32;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use luamino_render::Frame;
use pixels::wgpu::{self, DeviceType, PresentMode, SurfaceError};
use pixels::{Pixels, PixelsBuilder, SurfaceTexture};
use softbuffer::{Context, SoftBufferError, Surface};
use winit::window::Window;

use super::error::WindowError;
use super::presenter::PresentResult;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RenderBackend {
    Pixels,
    Softbuffer,
}

/// A name that is not that of a [`RenderBackend`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown renderer \"{name}\"; expected pixels or softbuffer")]
pub struct UnknownBackendError {
    pub name: String,
}

impl FromStr for RenderBackend {
    type Err = UnknownBackendError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.trim().to_lowercase().as_str() {
            "pixels" => Ok(Self::Pixels),
            "softbuffer" => Ok(Self::Softbuffer),
            _ => Err(UnknownBackendError { name: name.into() }),
        }
    }
}

type SoftwareSurface = Surface<Arc<Window>, Arc<Window>>;

pub(super) enum WindowSurface {
    Pixels(Box<GpuSurface>),
    Softbuffer(SoftwareSurface),
}

impl WindowSurface {
    pub(super) fn new(
        window: &Arc<Window>,
        requested_backend: Option<RenderBackend>,
    ) -> Result<Self, WindowError> {
        let gpu = match requested_backend {
            Some(RenderBackend::Pixels) => Some(GpuSurface::new(window)?),
            Some(RenderBackend::Softbuffer) => None,
            // An emulated GPU is many times slower than softbuffer.
            None => GpuSurface::new(window)
                .ok()
                .filter(|gpu| gpu.pixels.adapter().get_info().device_type != DeviceType::Cpu),
        };
        if let Some(gpu) = gpu {
            return Ok(Self::Pixels(Box::new(gpu)));
        }
        let surface =
            Context::new(window.clone()).and_then(|context| Surface::new(&context, window.clone()));
        surface
            .map(Self::Softbuffer)
            .map_err(WindowError::from_error)
    }

    pub(super) fn backend(&self) -> RenderBackend {
        match self {
            Self::Pixels(_) => RenderBackend::Pixels,
            Self::Softbuffer(_) => RenderBackend::Softbuffer,
        }
    }

    /// Presents `frame`. May block until the display accepts it.
    pub(super) fn present(&mut self, frame: &Frame) -> PresentResult {
        match self {
            Self::Pixels(gpu) => gpu.present(frame),
            Self::Softbuffer(surface) => match present_software(surface, frame) {
                Ok(()) => PresentResult::Presented,
                Err(error) => PresentResult::Lost(error.to_string()),
            },
        }
    }
}

pub(super) struct GpuSurface {
    pixels: Pixels<'static>,
    /// The size of the last frame.
    size: (u32, u32),
    /// The first error from wgpu, which reports most failures only to callbacks and then continues.
    first_error: Arc<OnceLock<String>>,
}

impl GpuSurface {
    fn new(window: &Arc<Window>) -> Result<Self, WindowError> {
        // Neither size may be zero. The first frame sets both.
        let builder = PixelsBuilder::new(1, 1, SurfaceTexture::new(1, 1, window.clone()));
        // In mailbox mode a new frame replaces a queued one. If it is unsupported, pixels falls back to vsync.
        let builder = builder.present_mode(PresentMode::Mailbox);
        let pixels = catch_unwind(AssertUnwindSafe(|| builder.build()))
            .map_err(|_| WindowError::from_error("the renderer panicked"))?
            .map_err(WindowError::from_error)?;
        let first_error = Arc::new(OnceLock::new());
        let on_error = first_error.clone();
        let on_loss = first_error.clone();
        let device = pixels.device();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            drop(on_error.set(error.to_string()))
        }));
        device.set_device_lost_callback(move |_, reason| drop(on_loss.set(reason)));
        Ok(Self {
            pixels,
            size: (1, 1),
            first_error,
        })
    }

    fn present(&mut self, frame: &Frame) -> PresentResult {
        let rendered = self.render(frame);
        if let Some(first_error) = self.first_error.get() {
            return PresentResult::Lost(first_error.clone());
        }
        match rendered {
            Ok(()) => PresentResult::Presented,
            Err(pixels::Error::Surface(SurfaceError::Timeout)) => PresentResult::Busy,
            Err(pixels::Error::Surface(SurfaceError::Outdated)) => PresentResult::OutOfDate,
            Err(pixels::Error::Surface(error)) => PresentResult::Lost(error.to_string()),
            Err(error) => PresentResult::Lost(error.to_string()),
        }
    }

    fn render(&mut self, frame: &Frame) -> Result<(), pixels::Error> {
        let (width, height) = frame.size();
        if self.size != (width, height) {
            self.pixels.resize_surface(width, height)?;
            self.pixels.resize_buffer(width, height)?;
            self.size = (width, height);
        }
        self.pixels
            .frame_mut()
            .copy_from_slice(frame.pixels().as_flattened());
        self.pixels.render()
    }
}

fn present_software(surface: &mut SoftwareSurface, frame: &Frame) -> Result<(), SoftBufferError> {
    let (width, height) = frame.size();
    let Some((width, height)) = NonZeroU32::new(width).zip(NonZeroU32::new(height)) else {
        return Ok(());
    };
    surface.resize(width, height)?;
    let mut buffer = surface.buffer_mut()?;
    for (destination, source) in buffer.iter_mut().zip(frame.pixels()) {
        *destination = u32::from_be_bytes(*source) >> 8;
    }
    buffer.present()
}
