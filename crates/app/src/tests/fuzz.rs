//! A fuzz test that sends the app random input, edits and frame sizes, and checks that every state can be rendered.
//! `LUAMINO_FUZZ` sets the number of seeds.

use luamino_engine::{Random, RngStream};
use luamino_render::{Frame, Renderer};
use luamino_versus::PlayerKind;

use super::*;

/// The key events to choose from. A key is repeated to make it more likely.
const KEYS: &str = "a d w w w s r b c z x space space left right up up down down down down \
    enter enter enter escape escape escape tab home end pageup pagedown backspace delete \
    f1 f2 f3 f4 f5 f6 , . 1 2 k +a -a +s -s";
const BUTTONS: [&str; 6] = ["up", "down", "left", "south", "east", "start"];
const EDITS: [&str; 6] = [
    "",
    "rules.state.bombs = = 2",
    "rules.field.width = 4 rules.previews = 6 rules.countdown = 1",
    "rules:on('lock', function(game) game:say('Won') game:finish('won') end)",
    "rules:on('lock', function(game) game:choose('Which?', { 'This', 'That' }) end)",
    "rules:on('lock', function(game) error('no') end)",
];
const FRAME_SIZES: [(u32, u32); 5] = [(400, 360), (200, 450), (500, 120), (40, 30), (1, 1)];

struct Fuzzer {
    test_app: TestApp,
    sources: Arc<EditableSources>,
    random: Random,
    renderer: Renderer,
}

impl Fuzzer {
    fn new(seed: u64) -> Self {
        let sources = EditableSources::new("");
        let names = list_builtin_names();
        let builtin_sources = builtin_sources(&names[seed as usize / 4 % names.len()]);
        let rivals = [PlayerKind::Bot(5), PlayerKind::Player];
        let test_app = match seed % 4 {
            0 => TestApp::new(sources.clone()),
            1 => TestApp::with_rivals(&rivals, "", sources.clone()),
            2 => TestApp::with_settings("language = 'ja'", builtin_sources),
            _ => TestApp::with_rivals(&rivals[..1], "", builtin_sources),
        };
        // Enable the job queue, so that the bot responds only at random times.
        test_app.platform.run_queued_bot_jobs();
        Self {
            test_app,
            sources,
            random: Random::new(seed, RngStream::Rules),
            renderer: Renderer::default(),
        }
    }

    fn choose_random<T: Copy>(&mut self, candidates: &[T]) -> T {
        candidates[self.random.next_integer_up_to(candidates.len() as u64 - 1) as usize]
    }

    fn perform_random_action(&mut self) {
        match self.random.next_integer_up_to(19) {
            0 => {
                let edits = self.choose_random(&EDITS);
                self.sources.save_edits(edits);
            }
            1 => {
                let has_focus = self.choose_random(&[false, true, true]);
                self.test_app.app.handle_event(AppEvent::Focus(has_focus));
            }
            2 => {
                let text = self.choose_random(&["e", "七", " "]);
                self.test_app.app.handle_event(AppEvent::Text(text.into()));
            }
            3 => {
                let button = self.choose_random(&BUTTONS);
                self.test_app.tap_buttons(button);
            }
            4 => _ = self.test_app.platform.run_queued_bot_jobs(),
            5..=7 => self
                .test_app
                .advance_ticks(self.random.next_integer_up_to(40) as u32),
            8..=11 => self.render_and_click(),
            _ => {
                let key = self.choose_random(&Vec::from_iter(KEYS.split_whitespace()));
                self.test_app.send_keys(key);
            }
        }
        self.test_app.app.take_requests();
    }

    fn render_and_click(&mut self) {
        let (width, height) = self.choose_random(&FRAME_SIZES);
        let mut frame = Frame::new(width, height);
        self.renderer
            .render(&self.test_app.app.build_view(), &mut frame);
        assert!(frame.pixels().iter().all(|pixel| pixel[3] == u8::MAX));
        let [x, y] = [width, height].map(|size| self.random.next_integer_up_to(size.into()) as f32);
        if let Some((hit_target, x_fraction)) = self.renderer.hit_test((x, y)) {
            self.test_app
                .app
                .handle_event(AppEvent::Click(hit_target, x_fraction));
        }
    }
}

#[test]
fn random_input_never_panics_and_renders_opaque_frames() {
    let seed_count =
        std::env::var("LUAMINO_FUZZ").map_or(12, |seed_count| seed_count.parse().unwrap());
    for seed in 0..seed_count {
        println!("seed {seed}");
        let mut fuzzer = Fuzzer::new(seed);
        for _ in 0..600 {
            fuzzer.perform_random_action();
        }
    }
}
