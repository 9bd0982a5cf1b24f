//! Measures the time to build a view and render it: 800×720 for a single game, or 1280×720 for a match.

use criterion::{Criterion, criterion_group, criterion_main};
use luamino_render::{
    Appearance, DEFAULT_WINDOW_SIZE, Effects, Frame, MatchEffects, Renderer, View,
};
use luamino_script::{Game, MAX_SEATS, StartOptions, parse_moves};
use luamino_testkit::{
    builtin_sources, encode_solid_png, start_game, try_play_moves, variant_sources, with_assets,
};
use luamino_versus::{DisplayName, Match, Participant, SharedStart};

/// A script that uses an image for the background and for every tile, and draws 100 shapes of each kind.
const MANY_SHAPES_SCRIPT: &str = r##"
rules.theme = { background = "tile.png" }
for _, tile in pairs(rules.tiles) do tile.image = "tile.png" end
local style = { color = "#ff8800a0", size = 0.5 }
local thin = { color = "#ff8800a0" }
rules:draw("many", function(game, draw)
  for x = 1, 10 do
    for y = 1, 10 do
      draw:cell(x, y, style)
      draw:rect(x, y, x + 0.6, y + 0.3, style)
      draw:line(x, y, x + 0.7, y + 0.7, thin)
      draw:text(x, y + 5, "42", style)
      draw:image(x, y + 6, "tile.png", style)
    end
  end
end)
"##;

/// Starts a game whose lowest `row_count` rows are full except for the first column.
fn start_stacked_game(
    sources: std::sync::Arc<dyn luamino_script::Sources>,
    width: usize,
    row_count: usize,
) -> Game {
    let tiles = || "TJLOIZS".chars().cycle();
    let row = |row| {
        format!(
            ".{}\n",
            String::from_iter(tiles().skip(row).take(width - 1))
        )
    };
    start_game(
        sources,
        &StartOptions {
            board: Some((0..row_count).map(row).collect()),
            ..StartOptions::default()
        },
    )
}

fn bench_single_game(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("frame");
    let mut renderer = Renderer::default();
    let mut frame = Frame::new(DEFAULT_WINDOW_SIZE.0, DEFAULT_WINDOW_SIZE.1);
    let huge_field_sources =
        variant_sources("default", "rules.field = { width = 64, height = 64 }");
    let mut finished_game = start_stacked_game(builtin_sources("default"), 10, 11);
    try_play_moves(&mut finished_game, "hard_drop*9").unwrap();
    let image = encode_solid_png(32, 32, [40, 90, 160, 255]);
    let many_shapes_sources = with_assets(
        variant_sources("default", MANY_SHAPES_SCRIPT),
        &[("tile.png", &image)],
    );
    let games = [
        (
            "default",
            start_stacked_game(builtin_sources("default"), 10, 11),
        ),
        ("64x64", start_stacked_game(huge_field_sources, 64, 56)),
        ("game_over", finished_game),
        (
            "500_shapes",
            start_stacked_game(many_shapes_sources, 10, 11),
        ),
    ];
    let mut effects = Effects::default();
    for (name, game) in games {
        group.bench_function(name, |bencher| {
            bencher.iter(|| renderer.render(&View::from_live_game(&game, &effects), &mut frame))
        });
    }
    let mut game = start_stacked_game(builtin_sources("default"), 10, 11);
    game.enable_presentation_events(true);
    try_play_moves(&mut game, "bomb").unwrap();
    effects.process_events(&game.take_presentation_events(), &game.engine());
    effects.advance(5);
    let view = View::from_live_game(&game, &effects);
    group.bench_function("bomb", |bencher| {
        bencher.iter(|| renderer.render(&view, &mut frame))
    });
}

/// Renders eight boards, each with twelve rows of tiles, a four-line clear effect and attack animations.
fn bench_eight_boards(criterion: &mut Criterion) {
    let rules = variant_sources(
        "versus",
        r#"rules:on("clear", "to_all", function(game) game:send("attack:sent", { lines = 1 }) end)"#,
    );
    let board = ".TJLOIZSTJ\n".repeat(4) + &"TJLO.IZSTJ\n".repeat(12);
    let create_participant = |seat| Participant {
        name: DisplayName::new(&format!("Player {seat}")),
        game: Game::load(rules.clone()).unwrap(),
        board: Some(board.clone()),
    };
    let shared_start = SharedStart {
        pieces: "I".into(),
        ..SharedStart::from_seed(1)
    };
    let mut match_state = Match::start(
        (1..=MAX_SEATS).map(create_participant).collect(),
        shared_start,
    )
    .unwrap();
    match_state.start_collecting_events();
    let mut effects = MatchEffects::new(MAX_SEATS);
    effects.process_events(&mut match_state);
    let rules = match_state.boards()[0].game().rules().clone();
    for step in parse_moves(&rules, "rotate_ccw left*5 hard_drop").unwrap() {
        for input in step.to_inputs() {
            for seat in 0..MAX_SEATS {
                match_state.apply_input(seat, input);
            }
        }
    }
    for _ in 0..8 {
        effects.advance(1);
        match_state.tick();
        effects.process_events(&mut match_state);
    }
    let get_keys = |_, action: usize| rules.actions[action].default_keys.clone();
    let view = || {
        View::from_match(
            &match_state,
            &effects,
            &[0],
            Appearance::default(),
            get_keys,
        )
    };
    assert!(view().attack_animations.len() >= MAX_SEATS);
    assert!(
        view()
            .seats
            .iter()
            .all(|seat| seat.game_view.playfield.tiles.len() > 100)
    );
    let mut renderer = Renderer::default();
    let mut frame = Frame::new(1280, 720);
    criterion.bench_function("frame/eight_boards", |bencher| {
        bencher.iter(|| renderer.render(&view(), &mut frame))
    });
}

criterion_group!(benches, bench_single_game, bench_eight_boards);
criterion_main!(benches);
