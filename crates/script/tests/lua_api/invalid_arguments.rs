//! Fuzzes every function and field of the API with invalid and extreme values, in every event handler.
//! A panic in a callback becomes an error that Lua can catch, so the script checks caught errors for panics too.

use luamino_engine::{Event, Random, RngStream};
use luamino_script::{Game, Input, SeatInfo, StartOptions};

use crate::definitions::get_class_members;
use crate::support::create_sources;

const SCRIPT: &str = r#"
local extreme_values = table.pack(nil, true, false, 0, -1, 1, 2, 3, 6, 8, 9, 64, 65, 0.5, 1e-300, 0 / 0, 1 / 0, -1 / 0, 1e300, 1 << 31, 1 << 40,
  math.maxinteger, math.mininteger, '', 'D', 'R', 'RG', 'RGB', '.', '\0', '\xff', 'é', 'a:b', 'won', 'cells', 'groups', 'left', '#####.',
  ('######\n'):rep(8), ('#'):rep(30000), print, {}, { 1, 2 }, { 0 / 0 }, { 'D', 'L' }, { {} }, { [5] = 1 }, { name = 'P', tiles = 'RG' },
  { { x = 1, y = 1 } }, { { x = 1e18, y = -1e18 } }, { rows = { 1 } }, { rows = { 99 } }, { cells = { { x = 3, y = 1 } }, lines = 1e6 })
local function random_value() return extreme_values[math.random(extreme_values.n)] end
local function pick(names) return names[math.random(#names)] end
local function try(...)
  local ok, message = pcall(...)
  if not ok and (type(message) ~= 'string' or message:find('borrow') or message:find('overflow')) then error('PANIC ' .. tostring(message)) end
end
local function fuzz_api(game)
  if math.random(3) > 1 then return end
  try(game[pick(GAME_METHODS)], game, random_value(), random_value(), random_value())
  try(game.field[pick(FIELD_METHODS)], game.field, random_value(), random_value(), random_value())
  try(function() return game[pick(GAME_FIELDS)], game[random_value()] end)
  try(function() local name = pick(GAME_FIELDS) if name ~= 'state' then game[name] = random_value() end end)
  try(math.random, random_value(), random_value())
end
for _, event in ipairs(EVENTS) do rules:on(event, fuzz_api) end
on_go(fuzz_api)
rules.actions.left.enabled = function(game) fuzz_api(game) return random_value() end
for name, default in pairs({ next_piece = 'L', entry_rotation = 1, find_clears = { rows = { 1 } } }) do
  rules[name] = function(game) fuzz_api(game) if math.random(20) == 1 then return random_value() end return default end
end
"#;

fn format_lua_list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    format!(
        "{{ '{}' }}",
        names.into_iter().collect::<Vec<_>>().join("', '")
    )
}

#[test]
fn invalid_arguments_during_play_never_panic() {
    let (game_fields, game_methods) = get_class_members("Game");
    let script = SCRIPT
        .replace("GAME_METHODS", &format_lua_list(game_methods))
        .replace(
            "FIELD_METHODS",
            &format_lua_list(get_class_members("Field").1),
        )
        .replace("GAME_FIELDS", &format_lua_list(game_fields))
        .replace(
            "EVENTS",
            &format_lua_list(Event::NAMES.into_iter().chain(["a:b"])),
        );
    let mut game = Game::load(create_sources(&script)).unwrap();
    game.enable_presentation_events(true);
    let mut seen = [false; Event::NAMES.len()];
    for seed in 0..400 {
        let mut random = Random::new(seed, RngStream::Pieces);
        let mut result = game
            .begin_with_seat(
                &StartOptions::from_seed(seed),
                SeatInfo::new(0, 1 + seed as usize % 3),
            )
            .and_then(|()| Ok(game.notify_rival_out(2)?))
            .map_err(|error| error.to_string());
        for _ in 0..150 {
            let action = random.next_integer_up_to(9) as usize;
            let inputs = [
                Input::Press(action),
                Input::Release(action),
                Input::Tick,
                Input::Choose(0),
            ];
            result = result.and_then(|()| {
                game.apply_input(inputs[random.next_integer_up_to(3) as usize])
                    .map_err(|error| error.to_string())
            });
        }
        assert!(
            result.err().is_none_or(
                |message| message.starts_with("main.lua:") && !message.contains(": PANIC")
            ),
            "seed {seed}"
        );
        for presentation_event in game.take_presentation_events() {
            if let luamino_script::PresentationEvent::Event(event) = presentation_event {
                seen[event.index()] = true;
            }
        }
    }
    let unseen: Vec<_> = Event::NAMES
        .iter()
        .zip(seen)
        .filter(|(_, seen)| !seen)
        .map(|(name, _)| *name)
        .collect();
    assert_eq!(
        unseen,
        ["tick", "press", "release"],
        "every event that has a presentation event must have been emitted"
    );
}

#[test]
fn invalid_arguments_during_load_report_their_line() {
    let extreme_values = [
        "nil",
        "true",
        "-1",
        "0 / 0",
        "1e300",
        "math.mininteger",
        "''",
        "'\\xff'",
        "print",
        "{}",
        "{ {} }",
        "{ [true] = 1 }",
    ];
    let nested_paths = [
        "field.width",
        "field.buffer",
        "pieces.L",
        "pieces.L.shape",
        "pieces.P.shapes[1]",
        "pieces.L.kicks",
        "pieces.L.entry",
        "pieces.L.tile",
        "pieces.L.color",
        "tiles.R",
        "tiles.R.mark",
        "tiles.R.image",
        "tiles.R.matches",
        "tiles.R.fixed",
        "theme.background",
        "sounds.lock",
        "actions.left",
        "actions.left.keys",
        "actions.left.cost",
    ];
    let targets = get_class_members("Rules")
        .0
        .into_iter()
        .chain(nested_paths)
        .map(|path| format!("rules.{path} = VALUE"));
    let calls = [
        "rules:on(VALUE, VALUE)",
        "rules:off('tick', VALUE)",
        "rules:show(VALUE, { max = VALUE })",
        "require(VALUE)",
        "rules:option(VALUE, VALUE)",
        "rules:option('a', { choices = VALUE })",
        "rules:option('a', { min = VALUE, max = VALUE, default = VALUE })",
        "rules:draw('a', print, VALUE)",
        "rules:result(VALUE, VALUE)",
        "rules:suggest('das', VALUE)",
        "require('luamino').cells(VALUE, VALUE)",
        "require('luamino').offer(VALUE)",
        "require('luamino').part('a', VALUE, VALUE)(rules)",
        "require('luamino').ruleset(VALUE)",
        "require('luamino').options(VALUE, {})",
    ];
    let mut rejected_count = 0;
    for statement in targets.chain(calls.map(String::from)) {
        for statement in extreme_values.map(|value| statement.replace("VALUE", value)) {
            if let Err(error) = Game::load(create_sources(&statement)) {
                assert_eq!(
                    error.format_location(),
                    "main.lua:2",
                    "{statement}: {error}"
                );
                rejected_count += 1;
            }
        }
    }
    assert!(rejected_count > 400);
}
