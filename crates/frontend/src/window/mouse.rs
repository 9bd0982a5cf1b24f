//! Translates mouse events to the app's events, by hit testing the last frame.

use luamino_app::AppEvent;
use luamino_render::Renderer;
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};

/// The touchpad distance in pixels that scrolls a menu by one row.
const SCROLL_PIXELS: f64 = 40.0;

#[derive(Default)]
pub(super) struct Mouse {
    position: Option<(f32, f32)>,
    is_down: bool,
    /// The fraction of a row that has been scrolled but not yet reported.
    scroll_remainder: f64,
}

impl Mouse {
    pub(super) fn translate_event(
        &mut self,
        event: &WindowEvent,
        renderer: &Renderer,
    ) -> Option<AppEvent> {
        match *event {
            WindowEvent::CursorMoved { position, .. } => {
                let new_position = position.into();
                // A window that opens or gains focus under a stationary mouse receives a move event.
                self.position
                    .replace(new_position)
                    .filter(|old| *old != new_position)?;
                let (hit_target, x_fraction) = renderer.hit_test(new_position)?;
                Some(if self.is_down {
                    AppEvent::Drag(hit_target, x_fraction)
                } else {
                    AppEvent::Hover(hit_target)
                })
            }
            WindowEvent::MouseInput {
                state,
                button: MouseButton::Left,
                ..
            } => {
                self.is_down = state == ElementState::Pressed;
                let (hit_target, x_fraction) = renderer.hit_test(self.position?)?;
                self.is_down
                    .then_some(AppEvent::Click(hit_target, x_fraction))
            }
            WindowEvent::MouseWheel { delta, .. } => {
                self.scroll_remainder -= match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / SCROLL_PIXELS,
                };
                let rows = self.scroll_remainder as i32;
                self.scroll_remainder = self.scroll_remainder.fract();
                (rows != 0).then_some(AppEvent::Scroll(rows))
            }
            _ => None,
        }
    }
}
