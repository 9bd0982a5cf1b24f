//! Tests of drawing functions, and of the theme overrides that handlers set.

use luamino_script::{Align, DrawShape, ScriptDrawCommand};

use crate::support::{create_game, play_moves, read_log};

fn collect_texts(commands: &[ScriptDrawCommand]) -> Vec<&str> {
    commands
        .iter()
        .filter_map(|command| {
            if let DrawShape::Text(_, text, _) = &command.shape {
                Some(&**text)
            } else {
                None
            }
        })
        .collect()
}

#[test]
fn each_draw_method_emits_its_shape_and_style() {
    let edits = "rules:draw('all', function(game, draw)
          draw:cell(1, 2.5, { tile = 'R', size = 0.5, under = true })
          draw:rect(1, 1, 2, 3, { color = '#f008', outline = true })
          draw:line(0, 0, game.field.width, 1)
          draw:text(1, 1, game.piece.name, { align = 'left', outline = '#010203' })
          draw:image(3, 3, './art\\\\germ.png', { color = '#ffffff80' })
        end)";
    let drawing = create_game(edits, "L", "", "").run_draw_functions();
    let white = Some([255; 4]);
    let create_command = |form, fill, outline| ScriptDrawCommand {
        shape: form,
        fill,
        outline,
        is_under: false,
        size: None,
    };
    let expected = [
        ScriptDrawCommand {
            is_under: true,
            size: Some(0.5),
            ..create_command(DrawShape::Cell((1.0, 2.5), Some('R')), white, None)
        },
        create_command(
            DrawShape::Rect((1.0, 1.0), (2.0, 3.0)),
            None,
            Some([255, 0, 0, 0x88]),
        ),
        create_command(DrawShape::Line((0.0, 0.0), (6.0, 1.0)), white, None),
        create_command(
            DrawShape::Text((1.0, 1.0), "L".into(), Align::Left),
            white,
            Some([1, 2, 3, 255]),
        ),
        create_command(
            DrawShape::Image((3.0, 3.0), "art/germ.png".into()),
            Some([255, 255, 255, 0x80]),
            None,
        ),
    ];
    assert_eq!((drawing.commands, drawing.error), (expected.to_vec(), None));
}

#[test]
fn named_draw_functions_are_replaced_in_place_and_may_have_a_panel() {
    let edits = "local function say(text) return function(_, draw) draw:text(1, 1, text) end end
        rules:draw('a', say('old')) rules:draw('b', say('b')) rules:draw('c', say('gone')) rules:draw(say('unnamed'))
        rules:draw('a', say('new')) rules:draw('c', nil)
        rules:draw('d', say('boxed'), { label = 'Box', width = 4, height = 2 })";
    let drawing = create_game(edits, "", "", "").run_draw_functions();
    assert_eq!(collect_texts(&drawing.commands), ["new", "b", "unnamed"]);
    let [panel] = &drawing.panels[..] else {
        panic!("expected exactly one panel")
    };
    assert_eq!(
        (
            &*panel.label,
            panel.width,
            panel.height,
            collect_texts(&panel.commands)
        ),
        ("Box", 4.0, 2.0, vec!["boxed"])
    );
}

#[test]
fn draw_function_reads_current_game_state() {
    let edits = "rules.state.list, rules.save.stars = { 'a', { b = 1 } }, 2
        rules:on('lock', function(game, lock) game.state.list[3], game.state.piece, game.save.stars = 'c', lock.piece, 3 end)
        rules:draw('x', function(game, draw)
          local list, count = game.state.list, 0
          for _ in ipairs(list) do count = count + 1 end
          for _ in next, list do count = count + 1 end
          draw:text(1, 1, table.concat({ show(game.state), #list, count, game.save.stars, game.placed, #game:placements() }, ' '))
        end)";
    let mut game = create_game(edits, "D D", "", "");
    let before = game.create_snapshot().unwrap();
    play_moves(&mut game, "hard_drop");
    assert_eq!(
        collect_texts(&game.run_draw_functions().commands),
        ["{list={a {b=1} c} piece={cells={D3,1} name=D rotation=0 x=3 y=1}} 3 6 3 1 6"]
    );
    game.restore(&before).unwrap();
    assert_eq!(
        collect_texts(&game.run_draw_functions().commands),
        ["{list={a {b=1}}} 2 4 2 0 6"]
    );
}

#[test]
fn draw_function_cannot_modify_game() {
    let attempts = [
        "game.state.n = 2",
        "game.state.list[1] = 2",
        "table.insert(game.state.list, 2)",
        "table.sort(game.state.list)",
        "for _, inner in pairs(game.state.nested) do inner.n = 2 end",
        "game.state = {}",
        "game.save.n = 2",
        "game.score = 2",
        "game.palette.R = '#fff'",
        "game.field:clear()",
        "game:move(1, 0)",
        "game:say('x')",
        "math.random(2)",
    ];
    for attempt in attempts {
        let edits = format!(
            "rules.state = {{ n = 1, list = {{ 3, 1 }}, nested = {{ {{}} }} }} rules:draw('bad', function(game)\n{attempt}\nend)
            rules:draw('good', function(_, draw) draw:text(1, 1, 'drawn') end)"
        );
        let game = create_game(&edits, "", "R.....", "");
        let before = game.create_snapshot().unwrap();
        let drawing = game.run_draw_functions();
        let error = drawing.error.unwrap();
        assert!(
            error.format_location() == "main.lua:3" && error.message().contains("drawing function"),
            "{attempt}: {error}"
        );
        assert_eq!(
            (
                collect_texts(&drawing.commands),
                game.create_snapshot().unwrap()
            ),
            (vec!["drawn"], before)
        );
    }
}

#[test]
fn draw_function_upvalues_are_isolated_from_handlers() {
    let edits = "local frames = 0 rules:draw('x', function() frames = frames + 1 end) on_go(function(game) log(game, frames) end)";
    let mut game = create_game(edits, "", "", "");
    let work = game.total_work();
    game.run_draw_functions();
    assert_eq!(game.total_work(), work);
    play_moves(&mut game, "go");
    assert_eq!(read_log(&game), ["0"]);
}

#[test]
fn draw_function_over_limit_is_stopped_and_slow_one_is_disabled() {
    let cases = [
        ("while true do draw:cell(1, 1) end", "5000 shapes", 5_000),
        ("draw:cell(1, 1) while true do end", "runs too long", 0),
        ("draw:cell(1, 1) for _ = 1, 5e6 do end", "too slow", 0),
    ];
    for (code, expected_message, later_command_count) in cases {
        let game = create_game(
            &format!("rules:draw('x', function(_, draw) {code} end)"),
            "",
            "",
            "",
        );
        let (first, later) = (game.run_draw_functions(), game.run_draw_functions());
        let error = first.error.unwrap();
        assert!(
            error.format_location() == "main.lua:2" && error.message().contains(expected_message),
            "{error}"
        );
        assert_eq!(
            (later.commands.len(), later.error),
            (later_command_count, Some(error))
        );
    }
}

#[test]
fn snapshot_restores_palette_and_music() {
    let edits = "rules.music = 'calm.ogg'
        on_go(function(game) game.palette.R = '#123' game:music('fast.ogg') log(game, game.palette.R, game.palette.G) end)
        rules:on('move', function(game, move) game.palette.R = nil game:music(move.dx > 0 and nil) end)";
    let mut game = create_game(edits, "D", "", "");
    let get_theme = |game: &luamino_script::Game| {
        (
            game.engine().tile_color('R'),
            game.engine().music().map(String::from),
        )
    };
    let before = game.create_snapshot().unwrap();
    let default_theme = ([255, 0, 0], Some("calm.ogg".into()));
    play_moves(&mut game, "go");
    assert_eq!(
        (get_theme(&game), read_log(&game)),
        (
            ([17, 34, 51], Some("fast.ogg".into())),
            vec!["#112233 #00ff00".into()]
        )
    );
    game.restore(&before).unwrap();
    assert_eq!(get_theme(&game), default_theme);
    play_moves(&mut game, "go left");
    assert_eq!(get_theme(&game), ([255, 0, 0], None));
    play_moves(&mut game, "right");
    assert_eq!(get_theme(&game), default_theme);
}
