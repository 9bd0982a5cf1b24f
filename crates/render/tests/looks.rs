//! Tests the pixels that a ruleset's drawing functions, images and theme produce.

use std::sync::Arc;

use luamino_render::{
    Appearance, DEFAULT_WINDOW_SIZE, Effects, Frame, HitTarget, Renderer, TextBlock, View,
    assert_fits,
};
use luamino_script::{Sources, StartOptions};
use luamino_testkit::{
    builtin_sources, encode_solid_png, list_builtin_names, play_moves, start_game, variant_sources,
    with_assets,
};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
/// The size of a tile in the default ruleset, in pixels.
const TILE_SIZE: usize = 35;

fn create_view_from_sources(sources: Arc<dyn Sources>, moves: &str) -> View {
    let board = Some("TT........".into());
    let mut game = start_game(
        sources,
        &StartOptions {
            board,
            ..StartOptions::default()
        },
    );
    play_moves(&mut game, moves);
    View::from_live_game(&game, &Effects::default())
}

fn create_view(edits: &str) -> View {
    let files: [(&str, &[u8]); 3] = [
        ("red.png", &encode_solid_png(8, 8, RED)),
        ("wide.png", &encode_solid_png(5000, 1, RED)),
        ("cut.png", &encode_solid_png(8, 8, RED)[..50]),
    ];
    create_view_from_sources(with_assets(variant_sources("default", edits), &files), "")
}

fn create_drawing_view(code: &str) -> View {
    create_view(&format!(
        "rules:draw('mine', function(game, draw) {code} end)"
    ))
}

fn render_view(view: &View) -> Frame {
    let mut frame = Frame::new(DEFAULT_WINDOW_SIZE.0, DEFAULT_WINDOW_SIZE.1);
    Renderer::default().render(view, &mut frame);
    frame
}

fn count_pixels(view: &View, color: [u8; 4]) -> usize {
    render_view(view)
        .pixels()
        .iter()
        .filter(|pixel| **pixel == color)
        .count()
}

#[test]
fn each_shape_covers_expected_pixel_count() {
    let count_red_pixels = |code: &str| {
        count_pixels(
            &create_drawing_view(&code.replace("RED", "color = '#ff0000'")),
            RED,
        )
    };
    assert_eq!(
        count_red_pixels("draw:cell(5, 5, { RED })"),
        TILE_SIZE * TILE_SIZE
    );
    assert_eq!(
        count_red_pixels("draw:cell(5, 5, { RED, size = 0.4 })"),
        14 * 14
    );
    assert_eq!(
        count_red_pixels("draw:rect(6.5, 3.5, 4.5, 6.5, { RED })"),
        6 * TILE_SIZE * TILE_SIZE
    );
    assert_eq!(
        count_red_pixels("draw:rect(4.5, 4.5, 6.5, 6.5, { RED, outline = true, size = 0.4 })"),
        70 * 70 - 42 * 42
    );
    assert_eq!(
        count_red_pixels("draw:image(5, 5, 'red.png', { size = 2 })"),
        4 * TILE_SIZE * TILE_SIZE
    );
    // Five cells long and half a cell thick, with round ends and soft edges.
    let slanted = count_red_pixels("draw:line(3, 3, 6, 7, { RED, size = 0.5 })");
    assert!((2950..3300).contains(&slanted), "{slanted}");
    assert!(count_red_pixels("draw:text(5, 5, 'Go', { RED, size = 2 })") > 500);
    assert_eq!(
        count_red_pixels("draw:cell(5, 5, { color = '#ff000080' })"),
        0
    );
}

#[test]
fn tiles_cover_shapes_drawn_under_them() {
    let style = "{ color = '#ff0000', size = 0.5, under = true }";
    assert_eq!(
        count_pixels(
            &create_drawing_view(&format!("draw:cell(1, 1, {style})")),
            RED
        ),
        0
    );
    assert!(
        count_pixels(
            &create_drawing_view(&format!("draw:cell(3, 1, {style})")),
            RED
        ) > 0
    );
}

#[test]
fn shapes_with_extreme_sizes_and_positions_are_drawn() {
    for size in ["0", "0.001", "1000"] {
        for position in ["-1000", "5", "1000"] {
            let view = create_drawing_view(&format!(
                "local style = {{ size = {size}, outline = '#ffffff' }}
                draw:line({position}, {position}, 5, 5, style) draw:rect({position}, {position}, 5, 5, style)
                draw:text({position}, 5, 'é', style) draw:image(5, {position}, 'red.png', style)
                draw:cell({position}, 5, {{ size = {size}, tile = 'T' }})"
            ));
            assert_eq!(
                (view.game_view.shapes.len(), &view.game_view.errors),
                (5, &Vec::new())
            );
            render_view(&view);
        }
    }
}

#[test]
fn script_panel_is_drawn_in_side_panel() {
    let view = create_view(
        "rules:draw('mine', function(game, draw) draw:cell(2, 1, { color = '#ff0000' }) end,
            { label = 'Mine', width = 4, height = 2 })",
    );
    assert_eq!(view.game_view.script_panels[0].label, "Mine");
    assert_eq!(count_pixels(&view, RED), 28 * 28);
    assert_fits(&view);
}

#[test]
fn drawing_error_is_shown_beside_game() {
    let view = create_drawing_view("draw:cell(5, 5) game.state.bombs = 9");
    let [TextBlock::ScriptError(error)] = &view.game_view.errors[..] else {
        panic!("{:?}", view.game_view.errors);
    };
    assert!(error.to_string().starts_with("variant.lua:2:"), "{error}");
    assert_eq!(view.game_view.shapes.len(), 1);
    assert_fits(&view);
}

#[test]
fn tile_style_follows_image_visibility_and_palette() {
    let create_custom_tile_view = |edits: &str| {
        create_view(&format!(
            "rules.tiles.Q = {{ color = '#123456' }} {edits}
        rules:on('spawn', 'mine', function(game) game.field:set(5, 5, 'Q') end)"
        ))
    };
    assert_eq!(
        count_pixels(
            &create_custom_tile_view("rules.tiles.Q.image = 'red.png'"),
            RED
        ),
        TILE_SIZE * TILE_SIZE
    );
    assert!(
        render_view(&create_custom_tile_view("rules.tiles.Q.visible = false"))
            == render_view(&create_view(""))
    );
    assert!(render_view(&create_custom_tile_view("")) != render_view(&create_view("")));
    let recoloured =
        create_view("rules:on('start', 'mine', function(game) game.palette.T = '#00ff00' end)");
    assert_eq!(
        recoloured.game_view.playfield.tiles[0].style.color,
        GREEN[..3]
    );
}

#[test]
fn invalid_image_is_reported_and_replaced_by_plain_tile() {
    for (file, expected_message) in [
        ("none.png", "none.png: there is no such file"),
        ("cut.png", "cut.png: invalid or truncated PNG image"),
        ("wide.png", "wide.png: the image is 5000×1 pixels"),
    ] {
        let actual_view = create_view(&format!("rules.tiles.T = {{ image = '{file}' }}"));
        assert_eq!(
            actual_view.game_view.playfield,
            create_view("").game_view.playfield
        );
        let errors = &actual_view.game_view.errors;
        assert!(
            matches!(&errors[..], [TextBlock::Warning(text)] if text.starts_with(expected_message)),
            "{errors:?}"
        );
    }
}

#[test]
fn sources_without_assets_draw_plain_tiles_without_errors() {
    let sources = variant_sources("default", "rules.tiles.T = { image = 'red.png' }");
    assert!(render_view(&create_view_from_sources(sources, "")) == render_view(&create_view("")));
}

#[test]
fn joined_cells_have_no_seam() {
    let count_tile_runs = |joined: bool| {
        let edits = format!(
            "rules.pieces = {{ T = {{ color = '#00ff00', shape = '##' }} }}
            rules.tiles.T = {{ joined = {joined} }} rules.ghost = false"
        );
        let mut view = create_view_from_sources(variant_sources("default", &edits), "hard_drop");
        view.game_view
            .playfield
            .tiles
            .retain(|tile| tile.y == 1 && tile.x > 2);
        let frame = render_view(&view);
        // Sample the pixel row through the middle of the bottom row of tiles.
        let rows = frame.pixels().chunks(DEFAULT_WINDOW_SIZE.0 as usize);
        let is_lit = |pixel: &[u8; 4]| pixel[..3].iter().any(|channel| *channel > 80);
        let row = &rows.rev().nth(110).unwrap()[240..560];
        row.split(|pixel| !is_lit(pixel))
            .filter(|run| !run.is_empty())
            .count()
    };
    assert_eq!([count_tile_runs(false), count_tile_runs(true)], [2, 1]);
}

#[test]
fn visibility_settings_hide_piece_and_outline_stack() {
    let hidden = create_view("rules.piece_visible = false")
        .game_view
        .playfield;
    assert_eq!((hidden.tiles.len(), hidden.ghost.len()), (2, 0));
    let outlined = create_view("rules.stack_visible = 'outline'")
        .game_view
        .playfield;
    assert_eq!((outlined.tiles.len(), outlined.outline.len()), (4, 2));
    assert!(outlined.outline[0].style.connections.is_connected(1, 0));
}

#[test]
fn theme_background_fills_window_except_behind_text() {
    let image_view = create_view("rules.theme = { background = 'red.png', accent = '#00ff00' }");
    assert_eq!(render_view(&image_view).pixels()[0], RED);
    assert!(count_pixels(&image_view, GREEN) > 20);
    assert_ne!(render_view(&image_view).pixels().last(), Some(&RED));
    assert_fits(&image_view);
    assert_eq!(
        render_view(&create_view("rules.theme = { background = '#00ff00' }")).pixels()[0],
        GREEN
    );
}

#[test]
fn results_include_ruleset_entries() {
    let edits = "rules:result('bombs', { label = 'Bombs left' })";
    let view = create_view_from_sources(variant_sources("default", edits), "hard_drop*30");
    let expected = TextBlock::Stats(vec![("Bombs left".into(), "3".into())]);
    assert_eq!(view.dialog.unwrap().text_blocks[1], expected);
}

#[test]
fn long_choice_is_paginated() {
    let view = create_view(
        "rules:on('start', 'ask', function(game)
            local labels = {}
            for index = 1, 100 do labels[index] = 'Stage ' .. index end
            game:choose('Stage', labels)
        end)",
    );
    let rows = &view.dialog.as_ref().unwrap().rows;
    assert_eq!(
        [rows.len(), rows[8].keycaps.len(), rows[9].keycaps.len()],
        [100, 1, 0]
    );
    let mut renderer = Renderer::default();
    renderer.render(&view, &mut render_view(&view));
    let row_indices = (0..720).filter_map(|y| match renderer.hit_test((300.0, y as f32))? {
        (HitTarget::Row(index), _) => Some(index),
        _ => None,
    });
    assert_eq!(row_indices.max(), Some(9));
}

#[test]
fn each_builtin_ruleset_has_unique_dark_theme() {
    let mut seen = Vec::new();
    for name in list_builtin_names() {
        let game = start_game(builtin_sources(&name), &StartOptions::default());
        let view = View::from_game(&game, &Effects::default(), Appearance::default());
        let [red, green, blue, _] = render_view(&view).pixels()[0];
        assert!(red.max(green) < 60 && blue < 90, "{name}");
        let theme = (view.game_view.backdrop, view.game_view.playfield.accent);
        let has_common_color = |other: &(_, _)| other.0 == theme.0 || other.1 == theme.1;
        assert!(!seen.iter().any(has_common_color), "{name}");
        seen.push(theme);
    }
}

#[test]
fn mod_theme_replaces_base_theme_entirely() {
    let get_theme = |base: &str, theme: &str| {
        let edits = format!("rules.theme = {theme}");
        let game_view = create_view_from_sources(variant_sources(base, &edits), "").game_view;
        (game_view.backdrop, game_view.playfield.accent)
    };
    for theme in ["{}", "{ accent = '#00ff00' }", "{ background = '#ffffff' }"] {
        assert_eq!(get_theme("sprint", theme), get_theme("default", theme));
    }
}
