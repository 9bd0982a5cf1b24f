//! Tests the layout of a match, and that nothing covers its tiles.

use std::sync::Arc;

use luamino_script::{Game, MAX_SEATS, Sources, parse_moves};
use luamino_testkit::variant_sources;
use luamino_versus::{DisplayName, ForfeitReason, Match, Participant, SharedStart};

use super::canvas::DisplayItem;
use super::renderer::lay_out;
use super::{HitTarget, Renderer, assert_fits};
use crate::i18n::Language;
use crate::raster::{Frame, GlyphCache, Rect};
use crate::view::{Appearance, Dialog, MatchEffects, TextBlock, Toast, View};

const SIZES: [(f32, f32); 5] = [
    (800.0, 720.0),
    (1280.0, 720.0),
    (640.0, 480.0),
    (400.0, 900.0),
    (3840.0, 2160.0),
];
const NAMES: [&str; 4] = [
    "Ada",
    "WWWWWWWWWWWWWWWWWWWWWWWW",
    "とてもとてもとてもとてもながいなまえのひとです",
    "{} Level 3",
];
const SEND_EVERY_TICK_SCRIPT: &str =
    "rules:on('tick', 'chat', function(game) game:send('test:hello', {}) end)";
const CHOICE_ON_LOCK_SCRIPT: &str = "rules:on('lock', 'ask', function(game) game:choose('Pick one', { 'First', 'Second', 'Third' }) end)";

struct TestMatch {
    match_state: Match,
    effects: MatchEffects,
}

fn create_ruleset(width: usize, height: usize, edits: &str) -> Arc<dyn Sources> {
    let field = format!("rules.field = {{ width = {width}, height = {height}, buffer = 4 }}");
    variant_sources("modern", &format!("{field} {edits}"))
}

impl TestMatch {
    /// Starts a match in which each field is filled to `fill_fraction` of its height.
    fn new(rulesets: Vec<Arc<dyn Sources>>, fill_fraction: f32) -> Self {
        let create_participant = |(seat, sources): (usize, _)| {
            let game = Game::load(sources).unwrap();
            let row = format!(".{}\n", "#".repeat(game.rules().width as usize - 1));
            Participant {
                name: DisplayName::new(NAMES[seat % NAMES.len()]),
                board: Some(row.repeat((game.rules().height as f32 * fill_fraction) as usize)),
                game,
            }
        };
        let effects = MatchEffects::new(rulesets.len());
        let participants = rulesets
            .into_iter()
            .enumerate()
            .map(create_participant)
            .collect();
        let mut match_state = Match::start(participants, SharedStart::from_seed(1)).unwrap();
        match_state.start_collecting_events();
        Self {
            match_state,
            effects,
        }
    }

    fn advance_ticks(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.effects.advance(1);
            self.match_state.tick();
            self.effects.process_events(&mut self.match_state);
        }
    }

    fn play(&mut self, seat: usize, moves: &str) {
        let rules = self.match_state.boards()[seat].game().rules().clone();
        for input in parse_moves(&rules, moves)
            .unwrap()
            .flat_map(|step| step.to_inputs())
        {
            self.match_state.apply_input(seat, input);
        }
    }

    fn view(&self, local_seats: &[usize], appearance: Appearance) -> View {
        let get_keys = |seat: usize, action: usize| {
            let rules = self.match_state.boards()[seat].game().rules();
            rules.actions[action].default_keys.clone()
        };
        View::from_match(
            &self.match_state,
            &self.effects,
            local_seats,
            appearance,
            get_keys,
        )
    }
}

fn lay_out_items(view: &View, (width, height): (f32, f32)) -> Vec<DisplayItem> {
    lay_out(
        &mut GlyphCache::default(),
        view,
        Rect::new(0.0, 0.0, width, height),
    )
}

fn list_texts(view: &View) -> Vec<String> {
    let text = |item| match item {
        DisplayItem::Text(_, text, ..) => Some(text),
        _ => None,
    };
    lay_out_items(view, SIZES[0])
        .into_iter()
        .filter_map(text)
        .collect()
}

fn count_texts(view: &View, expected: &str) -> usize {
    list_texts(view)
        .iter()
        .filter(|text| *text == expected)
        .count()
}

fn find_hit_rect(items: &[DisplayItem], expected: HitTarget) -> Rect {
    let get_rect = |item: &DisplayItem| match item {
        DisplayItem::HitTarget(rect, hit_target) if *hit_target == expected => Some(*rect),
        _ => None,
    };
    items.iter().find_map(get_rect).unwrap()
}

/// Asserts that every tile of every field is drawn, and that no fill or text is drawn over a tile.
fn assert_tiles_unobscured(view: &View, size: (f32, f32)) {
    let mut tiles: Vec<Rect> = Vec::new();
    for item in lay_out_items(view, size) {
        match item {
            DisplayItem::Tile(rect, ..) => tiles.push(rect.inset(0.3)),
            DisplayItem::Fill(rect, ..)
            | DisplayItem::Gradient(rect, ..)
            | DisplayItem::Text(rect, ..) => {
                let covered = tiles.iter().find(|tile| tile.intersects(rect));
                assert_eq!(covered, None, "under {item:?} at {size:?}");
            }
            _ => {}
        }
    }
    let playfields = view.seats.iter().map(|seat| &seat.game_view.playfield);
    assert!(
        tiles.len()
            >= playfields
                .map(|playfield| playfield.tiles.len() + playfield.ghost.len())
                .sum()
    );
}

#[test]
fn boards_of_any_size_fit_the_window_without_overlap() {
    let field_sizes = [(10, 20), (6, 12), (40, 8), (4, 40), (24, 24)];
    for seat_count in [2, 3, 5, MAX_SEATS] {
        for size_count in [1, field_sizes.len()] {
            let ruleset = |seat: usize| {
                create_ruleset(
                    field_sizes[seat % size_count].0,
                    field_sizes[seat % size_count].1,
                    "",
                )
            };
            let test_match = TestMatch::new((0..seat_count).map(ruleset).collect(), 0.2);
            for (local_seats, language) in [&[][..], &[1], &[0, 1]]
                .into_iter()
                .zip(Language::all().chain(Language::all()))
            {
                let mut view = test_match.view(
                    local_seats,
                    Appearance {
                        language,
                        ..Appearance::default()
                    },
                );
                view.game_view.badge = Some(language.get_text("replay").into());
                for seat in &mut view.seats {
                    seat.wins = Some(12);
                }
                view.seats[1].note = Some("Cut off, and has 20 seconds to come back".into());
                assert_fits(&view);
                for size in SIZES {
                    let items = lay_out_items(&view, size);
                    let rects = Vec::from_iter(
                        (0..seat_count).map(|seat| find_hit_rect(&items, HitTarget::Seat(seat))),
                    );
                    for (seat, rect) in rects.iter().enumerate() {
                        assert!(
                            !rects[..seat].iter().any(|other| other.intersects(*rect)),
                            "{rects:?}"
                        );
                    }
                }
                Renderer::default().render(&view, &mut Frame::new(60, 40));
                view.dialog = Some(Dialog::from_match_result(
                    &test_match.match_state,
                    local_seats,
                    language,
                ));
                assert_fits(&view);
            }
        }
    }
}

#[test]
fn local_boards_are_enlarged_and_single_rival_has_panels() {
    let test_match = TestMatch::new(vec![create_ruleset(10, 20, ""); 2], 0.0);
    for size in SIZES {
        let [one_local, two_local, no_local] = [&[1][..], &[0, 1], &[]].map(|local_seats| {
            let items = lay_out_items(&test_match.view(local_seats, Appearance::default()), size);
            [0, 1].map(|seat| find_hit_rect(&items, HitTarget::Seat(seat)).height)
        });
        assert!(
            one_local[1] > one_local[0] * 1.1,
            "{one_local:?} at {size:?}"
        );
        assert_eq!((two_local[0], no_local[0]), (two_local[1], no_local[1]));
    }
    let count_labels = |local_seats: &[usize]| {
        let view = test_match.view(local_seats, Appearance::default());
        ["Next", "Hold", "Score", "Space"].map(|text| count_texts(&view, text))
    };
    // The label of the hold action equals the caption of the hold preview.
    assert_eq!(count_labels(&[]), [2, 2, 2, 0]);
    assert_eq!(count_labels(&[0]), [2, 3, 2, 1]);
    assert_eq!(count_labels(&[0, 1]), [2, 4, 2, 2]);
}

#[test]
fn attack_animations_are_capped_and_cover_no_tile() {
    let mut test_match = TestMatch::new(
        vec![create_ruleset(10, 20, SEND_EVERY_TICK_SCRIPT); MAX_SEATS],
        0.8,
    );
    for (step, size) in SIZES.into_iter().cycle().take(10).enumerate() {
        test_match.advance_ticks(5);
        let reduced_motion = step % 2 == 1;
        let mut view = test_match.view(
            &[0],
            Appearance {
                reduced_motion,
                ..Appearance::default()
            },
        );
        assert!((1..=56).contains(&view.attack_animations.len()));
        // The limit is per sender, so every seat has an animation.
        assert!((0..MAX_SEATS).all(|seat| {
            view.attack_animations
                .iter()
                .any(|animation| animation.from == seat)
        }));
        view.toast = Some(Toast {
            text: "Something long has happened.\n".repeat(step + 1),
            is_error: true,
        });
        assert_tiles_unobscured(&view, size);
    }
}

#[test]
fn attack_animation_moves_from_sender_to_receiver_unless_disabled() {
    let send_on_lock_script =
        "rules:on('lock', 'post', function(game) game:send('test:hello', {}, 1) end)";
    let mut test_match = TestMatch::new(vec![create_ruleset(10, 20, send_on_lock_script); 3], 0.0);
    test_match.play(2, "hard_drop");
    let dots = |test_match: &TestMatch, appearance| {
        let mut view = test_match.view(&[], appearance);
        let all = lay_out_items(&view, SIZES[1]);
        view.attack_animations.clear();
        let is_dot = |item: &DisplayItem| match item {
            DisplayItem::Fill(rect, radius, _)
                if *radius == rect.width && rect.width == rect.height =>
            {
                Some(rect.centre())
            }
            _ => None,
        };
        let dots = Vec::from_iter(all.iter().filter_map(is_dot));
        assert_eq!(all.len(), lay_out_items(&view, SIZES[1]).len() + dots.len());
        dots
    };
    let default_appearance = Appearance::default();
    let reduced_motion = Appearance {
        reduced_motion: true,
        ..default_appearance
    };
    let laid_out = lay_out_items(&test_match.view(&[], default_appearance), SIZES[1]);
    let is_at = |seat, dots: Vec<_>| {
        let rect = find_hit_rect(&laid_out, HitTarget::Seat(seat));
        !dots.is_empty() && dots.into_iter().all(|dot| rect.contains(dot))
    };
    test_match.advance_ticks(2);
    assert!(is_at(2, dots(&test_match, default_appearance)));
    assert_eq!(
        dots(
            &test_match,
            Appearance {
                effect_percent: 0,
                ..default_appearance
            }
        ),
        []
    );
    let static_dots = dots(&test_match, reduced_motion);
    test_match.advance_ticks(30);
    assert!(is_at(0, dots(&test_match, default_appearance)));
    assert_eq!(dots(&test_match, reduced_motion).last(), static_dots.last());
    assert!(static_dots.len() > 10);
    test_match.advance_ticks(10);
    assert!(test_match.effects.is_idle());
}

#[test]
fn choice_is_drawn_at_its_board_without_covering_tiles() {
    for fill_fraction in [0.0, 0.8] {
        let mut test_match = TestMatch::new(
            vec![create_ruleset(10, 20, CHOICE_ON_LOCK_SCRIPT); 2],
            fill_fraction,
        );
        test_match.play(1, "hard_drop");
        test_match.advance_ticks(130);
        let view = test_match.view(&[0, 1], Appearance::default());
        assert_eq!(count_texts(&view, "3 s left"), 2);
        assert_fits(&view);
        for size in SIZES {
            assert_tiles_unobscured(&view, size);
            let items = lay_out_items(&view, size);
            let choice_row = find_hit_rect(&items, HitTarget::ChoiceRow(1, 2));
            let board = find_hit_rect(&items, HitTarget::Seat(1));
            assert!(
                (board.centre().0 - choice_row.centre().0).abs() < 2.0 && choice_row.y > board.y
            );
        }
        let rival_view = test_match.view(&[0], Appearance::default());
        assert_eq!(
            ["Pick one", "3 s left", "First"].map(|text| count_texts(&rival_view, text)),
            [1, 1, 0]
        );
    }
}

#[test]
fn countdown_is_drawn_on_local_boards() {
    let test_match = TestMatch::new(vec![create_ruleset(10, 20, ""); 3], 0.0);
    let counts = [&[2][..], &[0, 1], &[]].map(|local_seats| {
        let mut view = test_match.view(local_seats, Appearance::default());
        view.game_view.countdown = Some("9".into());
        count_texts(&view, "9")
    });
    assert_eq!(counts, [1, 2, 3]);
}

#[test]
fn finished_match_shows_board_status_and_elimination_causes() {
    let failing = create_ruleset(
        10,
        20,
        "rules:on('lock', 'fail', function() error('oops') end)",
    );
    let mut test_match = TestMatch::new(
        vec![
            create_ruleset(10, 20, ""),
            failing.clone(),
            failing.clone(),
            failing,
        ],
        0.0,
    );
    test_match
        .match_state
        .forfeit(0, ForfeitReason::Disconnected);
    test_match.advance_ticks(5);
    let count_status_labels = |test_match: &TestMatch| {
        let view = test_match.view(&[3], Appearance::default());
        ["Out", "Winner"].map(|word| count_texts(&view, word))
    };
    assert_eq!(count_status_labels(&test_match), [1, 0]);
    test_match.play(1, "hard_drop");
    test_match.advance_ticks(5);
    test_match.play(2, "hard_drop");
    test_match.advance_ticks(5);
    assert_eq!(count_status_labels(&test_match), [3, 1]);

    let create_results_dialog = |local_seats| {
        Dialog::from_match_result(&test_match.match_state, local_seats, Language::ENGLISH)
    };
    assert_eq!(create_results_dialog(&[3]).title, "You win!");
    assert_eq!(create_results_dialog(&[0, 3]).title, "{} Level 3 wins");
    let text_blocks = create_results_dialog(&[]).text_blocks;
    let [
        TextBlock::Standings { rows, .. },
        TextBlock::Warning(disconnect_message),
        TextBlock::Warning(error_message),
        _,
    ] = &text_blocks[..]
    else {
        panic!("{text_blocks:?}");
    };
    assert!(rows.iter().map(|row| &row[0]).eq(NAMES.iter().rev()));
    assert_eq!(
        disconnect_message,
        "Ada: was cut off, and did not come back in time"
    );
    assert!(
        error_message.contains("variant.lua:2") && error_message.contains("oops"),
        "{error_message}"
    );
}
