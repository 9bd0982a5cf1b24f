//! Tests what is drawn for a single-player game, and that it stays inside the window.

use luamino_replay::Session;
use luamino_script::{Game, StartOptions, parse_moves};
use luamino_testkit::{
    builtin_sources, list_builtin_names, start_game, try_play_moves, variant_sources,
};

use super::canvas::DisplayItem;
use super::renderer::lay_out;
use super::{DEFAULT_WINDOW_SIZE, Renderer, assert_fits, colors};
use crate::i18n::Language;
use crate::raster::{Frame, GlyphCache, Rect, Skin};
use crate::view::{Appearance, EffectKind, Effects, Gauge, Toast, View};

fn play_game(edits: &str, moves: &str) -> Game {
    let mut game = start_game(
        variant_sources("default", edits),
        &StartOptions {
            pieces: "O O O".into(),
            ..StartOptions::default()
        },
    );
    game.enable_presentation_events(true);
    try_play_moves(&mut game, moves).unwrap();
    game
}

/// Returns the view five frames after the game's pending presentation events.
fn create_view_after_effects(game: &mut Game) -> View {
    let mut effects = Effects::default();
    effects.process_events(&game.take_presentation_events(), &game.engine());
    effects.advance(5);
    View::from_live_game(game, &effects)
}

fn render_view(view: &View) -> Frame {
    let mut frame = Frame::new(DEFAULT_WINDOW_SIZE.0, DEFAULT_WINDOW_SIZE.1);
    Renderer::default().render(view, &mut frame);
    frame
}

fn list_texts(view: &View) -> Vec<String> {
    let items = lay_out(
        &mut GlyphCache::default(),
        view,
        Rect::new(0.0, 0.0, 800.0, 720.0),
    );
    let text = |item| {
        if let DisplayItem::Text(_, text, ..) = item {
            Some(text)
        } else {
            None
        }
    };
    items.into_iter().filter_map(text).collect()
}

#[test]
fn every_ruleset_fits_in_every_language_with_piece_visible() {
    for (name, language) in list_builtin_names()
        .iter()
        .flat_map(|name| Language::all().map(move |language| (name, language)))
    {
        let game = start_game(builtin_sources(name), &StartOptions::default());
        let view = View::from_game(
            &game,
            &Effects::default(),
            Appearance {
                language,
                ..Appearance::default()
            },
        );
        assert_fits(&view);
        let playfield = &view.game_view.playfield;
        assert!(
            playfield
                .tiles
                .iter()
                .all(|tile| tile.y <= playfield.height + playfield.visible_buffer_rows),
            "{name}"
        );
    }
}

#[test]
fn extreme_fields_and_panels_fit() {
    let crowded_script = r#"
        for n = 1, 28 do
          rules.state["k" .. n] = ("long words "):rep(n * 9)
          rules:show("k" .. n, { label = ("W"):rep(50), style = "text" })
        end
        for n = 1, 50 do rules.actions["a" .. n] = { run = print, keys = { ("0123456789"):sub(n, n):match(".") } } end
        rules.name, rules.previews = ("Name "):rep(12), 8"#;
    let one_cell_piece_script = "rules.pieces = { O = { shape = '#', color = '#ffffff' } }";
    let fields = [(4, 1), (64, 1), (4, 64), (64, 64)];
    let fields = fields.map(|(x, y)| {
        format!("{one_cell_piece_script} rules.field = {{ width = {x}, height = {y} }}")
    });
    for edits in fields.iter().map(String::as_str).chain([crowded_script]) {
        let view = create_view_after_effects(&mut play_game(edits, ""));
        assert_fits(&view);
        for (width, height) in [(0, 0), (1, 1), (3, 500), (500, 3)] {
            Renderer::default().render(&view, &mut Frame::new(width, height));
        }
    }
}

#[test]
fn panel_styles_format_stats_and_hide_nil_values() {
    let edits = r#"
        rules.state.n, rules.state.most, rules.state.word = 3, 4, "Go"
        rules:show("score", nil) rules:show("lines", nil) rules:show("changes", nil)
        rules:show("bombs", { style = "pips", max = 5 })
        rules:show("n", { style = "bar", max = "most" })
        rules:show("tick", { style = "time" })
        rules:show("word", { style = "text" })
        rules:show("missing", {})"#;
    let view = create_view_after_effects(&mut play_game(edits, "wait:90"));
    let gauges: Vec<Gauge> = view
        .game_view
        .stats
        .into_iter()
        .map(|stat| stat.gauge)
        .collect();
    let bar = Gauge::Bar {
        fraction: 0.75,
        caption: "3 / 4".into(),
    };
    let time = Gauge::Number("0:01.50".into());
    let word = Gauge::Text("Go".into());
    assert_eq!(
        gauges,
        [
            Gauge::Pips {
                filled: 3,
                total: 5
            },
            bar,
            time,
            word
        ]
    );
}

#[test]
fn features_enabled_by_ruleset_are_drawn() {
    let edits = r#"
        rules.name, rules.previews = "Showy", 2
        rules.actions.hold = { keys = { "h" } }
        rules.tiles.O = { color = '#808080', mark = "@" }
        rules:on("hold", function(game) game:say("Held!") game:choose("Which?", { "This" }) end)"#;
    let texts = list_texts(&create_view_after_effects(&mut play_game(edits, "hold")));
    for expected in ["Showy", "Next", "Hold", "H", "@", "Held!", "Which?", "This"] {
        assert!(
            texts.iter().any(|text| text == expected),
            "{expected} is not among {texts:?}"
        );
    }
}

#[test]
fn timed_stack_fades_until_game_over() {
    let opacity = |moves: &str| {
        let view = create_view_after_effects(&mut play_game("rules.stack_visible = 60", moves));
        view.game_view
            .playfield
            .tiles
            .iter()
            .find(|tile| tile.y == 1)
            .map(|tile| tile.opacity)
    };
    let moves = ["wait:30", "wait:45", "wait:60", "wait:60 hard_drop*20"];
    let opacities = moves.map(|rest| opacity(&format!("hard_drop {rest}")));
    assert_eq!(opacities, [Some(1.0), Some(0.5), None, Some(1.0)]);
}

#[test]
fn cleared_tiles_are_visible_during_clear_delay() {
    let edits = "rules.clear_delay = 20 rules:on('start', function(game) game.field:load('######..##') end)";
    let (tiles, progress) = create_view_after_effects(&mut play_game(edits, "hard_drop wait:5"))
        .game_view
        .playfield
        .clearing;
    assert_eq!((tiles.len(), progress), (10, 0.25));
}

#[test]
fn bomb_flashes_unless_motion_is_reduced() {
    let mut view = create_view_after_effects(&mut play_game("", "hard_drop*3 bomb"));
    view.game_view.playfield.tiles.clear();
    let field = |view: &View| -> Vec<[u8; 4]> {
        render_view(view)
            .pixels()
            .chunks(800)
            .take(660)
            .flat_map(|row| row[240..560].to_vec())
            .collect()
    };
    let count_bright_pixels = |view: &View| {
        field(view)
            .iter()
            .filter(|pixel| pixel[0] > 200 && pixel[2] > 140)
            .count()
    };
    assert!(count_bright_pixels(&view) > 5000);
    view.game_view.reduced_motion = true;
    assert_eq!(count_bright_pixels(&view), 0);
}

#[test]
fn frame_is_independent_of_previous_frames() {
    let mut renderer = Renderer::default();
    let mut frame = Frame::new(DEFAULT_WINDOW_SIZE.0, DEFAULT_WINDOW_SIZE.1);
    let view = create_view_after_effects(&mut play_game("", "hard_drop left*3"));
    renderer.render(
        &create_view_after_effects(&mut play_game("", "hard_drop*20")),
        &mut frame,
    );
    renderer.render(&view, &mut frame);
    assert!(frame == render_view(&view));
}

#[test]
fn frame_is_fully_opaque() {
    let game = play_game("", "hard_drop*3");
    let style = Appearance {
        shows_patterns: true,
        ..Appearance::default()
    };
    let frame = render_view(&View::from_game(&game, &Effects::default(), style));
    assert!(frame.pixels().iter().all(|pixel| pixel[3] == u8::MAX));
}

fn create_view_with_appearance(game: &Game, change: impl FnOnce(&mut Appearance)) -> View {
    let mut appearance = Appearance::default();
    change(&mut appearance);
    View::from_game(game, &Effects::default(), appearance)
}

#[test]
fn each_skin_differs_for_plain_and_for_joined_tiles() {
    for edits in ["", "rules.tiles.O = { joined = true }"] {
        let game = play_game(edits, "hard_drop");
        let frames: Vec<Frame> = Skin::ALL
            .iter()
            .map(|skin| {
                render_view(&create_view_with_appearance(&game, |appearance| {
                    appearance.skin = *skin
                }))
            })
            .collect();
        for (index, frame) in frames.iter().enumerate() {
            assert!(!frames[..index].contains(frame), "{:?}", Skin::ALL[index]);
        }
    }
}

#[test]
fn key_hints_can_be_hidden() {
    let game = play_game("", "");
    let has_keys = |is_on| {
        list_texts(&create_view_with_appearance(&game, |appearance| {
            appearance.shows_keys = is_on
        }))
        .contains(&"Keys".into())
    };
    assert_eq!([has_keys(true), has_keys(false)], [true, false]);
}

#[test]
fn effect_brightness_scales_with_strength() {
    let mut view = create_view_after_effects(&mut play_game("", "hard_drop*3 bomb"));
    let mut sum_red_channel = |strength| {
        view.game_view.effect_strength = strength;
        let frame = render_view(&view);
        frame
            .pixels()
            .iter()
            .map(|pixel| u64::from(pixel[0]))
            .sum::<u64>()
    };
    let [none, half, full] = [0.0, 0.5, 1.0].map(&mut sum_red_channel);
    assert!(none < half && half < full, "{none} {half} {full}");
    view.game_view.effect_strength = 0.0;
    let zero_strength_frame = render_view(&view);
    view.game_view.effects.clear();
    assert!(zero_strength_frame == render_view(&view));
}

#[test]
fn next_queue_is_numbered_in_reading_order() {
    for (base, count) in ["modern", "pentomino", "jewels"]
        .into_iter()
        .flat_map(|base| (2..=8).map(move |count| (base, count)))
    {
        let game = start_game(
            variant_sources(base, &format!("rules.previews = {count}")),
            &StartOptions::default(),
        );
        let mut view =
            create_view_with_appearance(&game, |appearance| appearance.shows_keys = false);
        assert_fits(&view);
        view.game_view.stats.clear();
        let items = lay_out(
            &mut GlyphCache::default(),
            &view,
            Rect::new(0.0, 0.0, 640.0, 480.0),
        );
        let mut numbers: Vec<(i32, i32, usize)> = items
            .iter()
            .filter_map(|item| match item {
                DisplayItem::Text(rect, text, ..) => {
                    Some((rect.y as i32, rect.x as i32, text.parse().ok()?))
                }
                _ => None,
            })
            .collect();
        numbers.sort_unstable();
        let ordered_numbers: Vec<usize> = numbers.iter().map(|(.., number)| *number).collect();
        assert_eq!(ordered_numbers, Vec::from_iter(1..=count), "{base}");
    }
}

#[test]
fn danger_warning_respects_reduced_motion_and_hidden_stack() {
    let danger = |edits: &str, moves: &str, reduced_motion| {
        let game = play_game(
            &format!(
                "rules.fall_delay = false rules.next_piece = function() return 'O' end {edits}"
            ),
            moves,
        );
        create_view_with_appearance(&game, |appearance| {
            appearance.reduced_motion = reduced_motion
        })
        .game_view
        .playfield
        .danger
    };
    assert_eq!(danger("", "hard_drop*4", false), 0.0);
    let high = danger("", "hard_drop*6", false);
    assert!(high > 0.5, "{high}");
    assert!(danger("", "hard_drop*6 wait:30", false) < high);
    assert_eq!(danger("", "hard_drop*6 wait:30", true), high);
    assert_eq!(
        danger("rules.stack_visible = false", "hard_drop*6", false),
        0.0
    );
}

#[test]
fn only_a_win_shows_confetti_and_win_label() {
    let check_celebration = |result: &str| {
        let edits = format!("rules:on('lock', function(game) game:finish('{result}') end)");
        let view = create_view_after_effects(&mut play_game(&edits, "hard_drop"));
        let confetti = colors::CONFETTI[2].color;
        let has_confetti = render_view(&view)
            .pixels()
            .iter()
            .any(|pixel| pixel[..3] == confetti);
        [has_confetti, list_texts(&view).contains(&"Finish!".into())]
    };
    assert_eq!(
        [check_celebration("won"), check_celebration("lost")],
        [[true; 2], [false; 2]]
    );
}

#[test]
fn toast_is_drawn_in_every_confetti_frame() {
    let mut game = play_game(
        "rules:on('lock', function(game) game:finish('won') end)",
        "hard_drop",
    );
    let mut effects = Effects::default();
    effects.process_events(&game.take_presentation_events(), &game.engine());
    for _ in 0..150 {
        let mut view = View::from_live_game(&game, &effects);
        view.toast = Some(Toast {
            text: "Rules reloaded".into(),
            is_error: false,
        });
        assert!(list_texts(&view).contains(&"Rules reloaded".into()));
        effects.advance(1);
    }
}

#[test]
fn hiding_game_view_removes_game_state_but_not_layout() {
    let edits = "rules.previews = 3 rules.actions.hold = { keys = { 'h' } }
        rules:on('move', function(game) game:say(game.piece.name) end)
        local function column(game, draw) draw:cell(game.piece.cells[1].x, 1) end
        rules:draw('over', column) rules:draw('box', column, { label = 'Box', width = 10, height = 1 })";
    let create_view = |moves| create_view_after_effects(&mut play_game(edits, moves));
    let create_hidden_view = |moves| {
        let mut view = create_view(moves);
        view.game_view.hide_game_state();
        view
    };
    let many_moves = "hard_drop*5 hold left hard_drop right*2";
    assert!(render_view(&create_view(many_moves)) != render_view(&create_view("")));
    assert!(render_view(&create_hidden_view(many_moves)) == render_view(&create_hidden_view("")));
    let captions = |view: &View| -> Vec<(Rect, String)> {
        let items = lay_out(
            &mut GlyphCache::default(),
            view,
            Rect::new(0.0, 0.0, 640.0, 480.0),
        );
        items
            .into_iter()
            .filter_map(|item| match item {
                DisplayItem::Text(rect, text, ..) if text.len() > 1 => Some((rect, text)),
                _ => None,
            })
            .collect()
    };
    assert_eq!(
        captions(&create_hidden_view(many_moves)),
        captions(&create_view(many_moves))
    );
}

#[test]
fn undo_removes_popups() {
    let mut game = Game::load(builtin_sources("modern")).unwrap();
    game.enable_presentation_events(true);
    let start = StartOptions {
        pieces: "O O".into(),
        board: Some("####..####\n".repeat(4)),
        ..StartOptions::default()
    };
    let mut session = Session::begin(game, &start).unwrap();
    let mut effects = Effects::default();
    let mut get_popups_after = |moves: &str| {
        for step in parse_moves(session.game().rules(), moves).unwrap() {
            session.play_move(step).unwrap();
            effects.process_events(
                &session.take_presentation_events(),
                &session.game().engine(),
            );
        }
        let game_view = View::from_live_game(session.game(), &effects).game_view;
        let points = game_view
            .effects
            .iter()
            .filter(|effect| matches!(effect.kind, EffectKind::Points(_)));
        (
            points.count(),
            game_view.messages.iter().any(|(text, _)| text == "Combo 1"),
        )
    };
    assert_eq!(get_popups_after("hard_drop hard_drop"), (1, true));
    assert_eq!(get_popups_after("undo"), (0, false));
}

#[test]
fn points_of_clears_in_one_tick_are_summed() {
    let mut game = start_game(
        builtin_sources("modern"),
        &StartOptions {
            pieces: "O O".into(),
            board: Some("####..####\n".repeat(4) + ".#########"),
            ..StartOptions::default()
        },
    );
    game.enable_presentation_events(true);
    let mut effects = Effects::default();
    effects.process_events(&[], &game.engine());
    for _ in 0..2 {
        try_play_moves(&mut game, "hard_drop").unwrap();
        effects.process_events(&game.take_presentation_events(), &game.engine());
    }
    assert_eq!(game.engine().lines(), 4);
    let mut texts = list_texts(&View::from_live_game(&game, &effects));
    texts.retain(|text| text.starts_with('+'));
    assert_eq!(
        texts,
        [format!(
            "+{}",
            crate::view::format_integer(game.engine().score)
        )]
    );
}
