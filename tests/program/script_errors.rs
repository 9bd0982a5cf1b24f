//! Tests of common scripting errors and malicious scripts. Each must fail at the line marked `--!`, with its cause.

use crate::support::Sandbox;

const MOVES: &str = "left bomb change hard_drop wait:3";

/// Asserts that each case fails. A case consists of edits to the default rules and a substring of the expected error.
fn assert_each_fails(cases: &[(&str, &str)]) {
    let mut failures = Vec::new();
    for (edits, expected_text) in cases {
        let (index, line) = edits
            .lines()
            .enumerate()
            .find(|(_, line)| line.ends_with("--!"))
            .unwrap();
        let arguments = [
            "run",
            "variant.lua",
            "--pieces",
            "I",
            "--board",
            "b",
            "--moves",
            MOVES,
        ];
        let output = Sandbox::new()
            .write_variant("default", edits)
            .write("b", "#####.####")
            .run(&arguments);
        let first_line = output.stderr.lines().next().unwrap_or_default();
        let has_expected_location = first_line.starts_with(&format!("variant.lua:{}: ", index + 2));
        if !(output.exit_code == 1
            && has_expected_location
            && first_line.contains(expected_text)
            && output.stderr.contains(line.trim()))
        {
            failures.push(format!(
                "{edits}\nexpected {expected_text:?}, got status {}:\n{}",
                output.exit_code, output.stderr
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn load_errors_report_line_and_cause() {
    assert_each_fails(&[
        ("rules.previews = = 3 --!", "unexpected symbol"),
        ("if 1 != 2 then end --!", "~="),
        (
            "require(“default”) --!",
            "“ (U+201C) is a curly quotation mark; type a straight one",
        ),
        (
            "rules.name = \"é’s” --!",
            "” (U+201D) is a curly quotation mark",
        ),
        (
            "rules.name = 'é' -- ’\nrules.das\u{a0}= 1 --!",
            "U+00A0 is a no-break space; type an ordinary",
        ),
        ("rules.das = 3 − 1 --!", "typeset minus or hyphen; type -"),
        (
            "rules.das = 1\u{200b} --!",
            "U+200B is an invisible character",
        ),
        ("print（1) --!", "full-width character; type ("),
        ("local größe = 1 --!", "ö (U+00F6) cannot be part of a name"),
        (
            "require('luamino').part('scoring') --!",
            "luamino.part(\"kind\"",
        ),
        (
            "rules:suggest('fall_dealy', 3) --!",
            "did you mean \"fall_delay\"",
        ),
        ("rules:suggest('das', 'x') --!", "must be a number"),
        ("rules.score_version = {} --!", "must be a string"),
        (
            "rules:option('level', { min = 1 }) --!",
            "the option level.max must be a whole number",
        ),
        (
            "rules:option('level', { min = 1, max = 9, default = 0 }) --!",
            "from 1 to 9, not 0",
        ),
        (
            "rules:option('goal', { choices = { 20, 40 }, default = '20' }) --!",
            "one of 20, 40",
        ),
        (
            "rules:option('goal', { choices = { 20, 20 } }) --!",
            "has 20 twice",
        ),
        (
            "rules:option('goal', { default = 3 }) --!",
            "needs either min and max",
        ),
        (
            "rules:option('start level', { default = true }) --!",
            "one word",
        ),
        (
            "rules:option('a', { defualt = true }) --!",
            "did you mean \"default\"",
        ),
        ("rules:draw('x', {}) --!", "function(game, draw)"),
        (
            "rules:draw('x', print, { width = 3 }) --!",
            "the box.height must be a number",
        ),
        ("rules:draw('x', nil) --!", "unknown drawing"),
        (
            "rules:result('x', { style = 'tiem' }) --!",
            "did you mean \"time\"",
        ),
        ("rules.rank = { by = {} } --!", "1 to 8 keys"),
        ("rules.tiles.V = { fixed = 1 } --!", "true or false"),
        (
            "rules.tiles.V = { matches = 'R' } --!",
            "unknown tile \"R\"",
        ),
        (
            "rules.tiles.V = { image = '../germ.png' } --!",
            "a file in the ruleset's directory",
        ),
        (
            "rules.theme.backgound = '#000' --!",
            "did you mean \"background\"",
        ),
        ("rules.theme.background = 'navy' --!", "a colour such as"),
        (
            "rules.sounds.lock = true --!",
            "a file in the ruleset's directory",
        ),
        (
            "rules.music = '/song.ogg' --!",
            "a file in the ruleset's directory",
        ),
        ("rules.save.hook = print --!", "is a function"),
        ("rules.stack_visible = 'outlines' --!", "\"outline\""),
        ("require('luamino').cells('X') --!", "unknown piece"),
        (
            "rules:finally('x', function()\n  error('late') --!\nend)",
            "late",
        ),
        ("rules.das += 1 --!", "x = x + 1"),
        ("return rules\nrules.das = 1 --!", "move this above"),
        ("rules.actions.bomb.cost = 2 --!", "a key of game.state"),
        ("rules.name = 'open --!", "unfinished string"),
        (
            "rules.fall_dealy = 3 --!\nrules.ghost = true",
            "did you mean \"fall_delay\"",
        ),
        (
            "rules.fall_delay = 5\nrules.fall_delay = 'fast' --!\nrules.das = 3",
            "a number of ticks, or false",
        ),
        ("rules.fall_delay = -1 --!", "a number from 0"),
        ("rules.previews = 5 / 2 --!", "whole number"),
        ("rules.ghost = flase --!", "did you mean \"false\""),
        ("rules.collapse = 'row' --!", "did you mean \"rows\""),
        (
            "rules.field.width = 100 --!\nrules.field.height = 20",
            "from 4 to 64",
        ),
        (
            "rules.field.height = 60\nrules.field.buffer = 10 --!",
            "the limit is 64",
        ),
        ("rules.field.height = 2 --!", "does not fit"),
        ("rules.field.widht = 12 --!", "did you mean \"width\""),
        ("rules.peices.X = {} --!", "did you mean \"pieces\""),
        ("rules.pieces = {} --!", "at least one piece"),
        (
            "rules.pieces.X = {\n  color = 'orange', --!\n  shape = '##',\n}",
            "#ff8800",
        ),
        (
            "rules.pieces = {\n  A = { color = '#fff', shape = '#' },\n  B = {\n    color = 7, --!\n    shape = '#' },\n}",
            "rules.pieces.B.color",
        ),
        (
            "local x = { color = 'teal', shape = '#' } --!\nrules.name = 'x'\nrules.pieces.X = x",
            "teal",
        ),
        (
            "rules.pieces.X = {\n  colour = '#fff', --!\n  shape = '##',\n}",
            "did you mean \"color\"",
        ),
        ("rules.pieces.X = { color = '#fff' } --!", "needs a shape"),
        ("rules.pieces.X = {\n  shape = [[ --!\n###\n#]] }", "row 1"),
        (
            "rules.pieces.X = { shape = 'xx' } --!",
            "# is the piece's own tile",
        ),
        (
            "rules.pieces.X = { shape = '#########' } --!",
            "at most 8 by 8",
        ),
        (
            "rules.pieces.X = { shape = '...' } --!",
            "at least one cell",
        ),
        (
            "rules.pieces.X = { shapes = { '#', '#', '#' } } --!",
            "1, 2 or 4",
        ),
        (
            "rules.pieces.T.kicks = { ['0-1'] = { { 0, 0 } } } --!",
            "\"0>1\"",
        ),
        (
            "rules.pieces.T.kicks = { ['0>1'] = { 0, 0 } } --!",
            "an offset",
        ),
        ("rules.tiles.Red = { color = '#f00' } --!", "one character"),
        (
            "rules.actions.bomb.keys = { 'spcae' } --!",
            "did you mean \"space\"",
        ),
        ("rules.actions.bomb.keys = { 'Q' } --!", "reserved"),
        (
            "rules.actions.bomb.keys = { 'a' } --!",
            "both bomb and left",
        ),
        ("rules.actions.bomb.keys = 'x' --!", "must be a list"),
        (
            "rules.actions.rotate_cww = { keys = { 'x' } } --!",
            "did you mean \"rotate_c",
        ),
        ("rules.state.bombs = 'five' --!", "must be a number"),
        ("rules.state.hook = print --!", "is a function"),
        (
            "rules:on('claer', function() end) --!",
            "did you mean \"clear\"",
        ),
        ("rules.on('clear', function() end) --!", "with a colon"),
        ("rules:on('clear', 'name') --!", "needs a function"),
        ("rules:off('clear', 'scroe') --!", "did you mean \"score\""),
        (
            "rules:show('bombs', { style = 'pip' }) --!",
            "did you mean \"pips\"",
        ),
        ("require('parts.bom') --!", "did you mean \"parts.bomb\""),
        (
            "require('parts.bomb')(rules, { bomb = 1 }) --!",
            "did you mean \"bombs\"",
        ),
        (
            "require('parts.bomb')(rules, { keys = { 'escape' } }) --!",
            "reserved",
        ),
        ("rules.state.n = math.random(6) --!", "only during play"),
    ]);
}

#[test]
fn runtime_errors_report_line_and_cause() {
    assert_each_fails(&[
        (
            "rules:on('lock', function(game)\n  game.scroe = 1 --!\nend)",
            "did you mean \"score\"",
        ),
        (
            "rules:on('lock', function(game)\n  game.score = 5 / 2 --!\nend)",
            "whole number, not 2.5",
        ),
        (
            "rules:on('lock', function(game)\n  game.lines = 1 --!\nend)",
            "can only be read",
        ),
        (
            "rules:on('lock', function(game)\n  game.bombs = 1 --!\nend)",
            "game.state.bombs",
        ),
        (
            "rules:on('lock', function(game)\n  total = 1 --!\nend)",
            "keep it in game.state",
        ),
        (
            "rules:on('lock', function()\n  game.score = 1 --!\nend)",
            "first argument",
        ),
        (
            "rules:on('lock', function(game)\n  game.score = game.state.bomb + 1 --!\nend)",
            "did you mean \"bombs\"",
        ),
        (
            "rules:on('lock', function(game)\n  game.score = game.piece.x --!\nend)",
            "nil from lock until",
        ),
        (
            "rules:on('lock', function(game)\n  game.field.clear() --!\nend)",
            "with a colon",
        ),
        (
            "rules:on('lock', function(game)\n  game.field:claer() --!\nend)",
            "did you mean \"clear\"",
        ),
        (
            "rules:on('lock', function(game)\n  game.field:set(0, 1, '#') --!\nend)",
            "outside",
        ),
        (
            "rules:on('lock', function(game)\n  game.field:push('##') --!\nend)",
            "2 wide",
        ),
        (
            "rules:on('lock', function(game)\n  game:finish('win') --!\nend)",
            "did you mean \"won\"",
        ),
        (
            "rules:on('lock', function(game)\n  game:emit('done') --!\nend)",
            "colon",
        ),
        (
            "rules:on('move', function(game)\n  return game:swap_piece('X') --!\nend)",
            "unknown piece",
        ),
        (
            "rules:on('lock', function()\n  require('default') --!\nend)",
            "only while loading",
        ),
        (
            "rules:on('lock', function()\n  error({}) --!\nend)",
            "in place of a message",
        ),
        (
            "rules:on('lock', function()\n  table.insert(nil, 1) --!\nend)",
            "needs a table",
        ),
        (
            "function rules.next_piece()\n  return 't' --!\nend",
            "did you mean \"T\"",
        ),
        (
            "function rules.next_piece(game)\n  game.score = 1 --!\nend",
            "may only read",
        ),
        (
            "function rules.find_clears()\n  return { 1 } --!\nend",
            "not a bare list",
        ),
        (
            "rules.actions.bomb.cost = 'bomb' --!",
            "did you mean \"bombs\"",
        ),
        (
            "rules.actions.left.enabled = false --!",
            "must be a function",
        ),
        (
            "rules:on('move', function(game)\n  game.field:set_data(1, 9, 1) --!\nend)",
            "holds no tile",
        ),
        (
            "rules:on('move', function(game)\n  game.field:set_data(1, 1, {}) --!\nend)",
            "a number, a string",
        ),
        (
            "rules:on('move', function(game)\n  game:act('bmob') --!\nend)",
            "did you mean \"bomb\"",
        ),
        (
            "rules:on('move', function(game)\n  game:after(-1, 'a:b') --!\nend)",
            "a whole number from 0",
        ),
        (
            "rules:on('move', function(game)\n  while true do game:after(9, 'a:b') end --!\nend)",
            "1000 events",
        ),
        (
            "rules:on('move', function(game)\n  game.palette.X = '#fff' --!\nend)",
            "unknown tile",
        ),
        (
            "rules:on('move', function(game)\n  game.options = {} --!\nend)",
            "can only be read",
        ),
        (
            "rules:on('move', function(game)\n  game.save.hook = print --!\nend)",
            "game.save.hook is a function",
        ),
        (
            "rules.actions.bomb.run = function(game) game.field:load('####.#####') game.field:push('##########') end\nrules.state.last = {} --!",
            "game.state.last",
        ),
        (
            "rules:on('lock', function(game)\n  game.state.me = game.state --!\nend)",
            "game.state.me has a cycle",
        ),
        (
            "rules:on('lock', function(game)\n  game.state.log = {}\n  for i = 1, 200000 do game.state.log[i] = i end --!\nend)",
            "game.state.log is too large",
        ),
        (
            "rules:on('lock', function(game)\n  for _ = 1, 200 do game.state.deep = { game.state.deep } end --!\nend)",
            "too deep",
        ),
    ]);
}

#[test]
fn file_level_errors_report_file_and_cause() {
    let cases: [(&[u8], &str); 6] = [
        (
            b"local rules = require('default')\nrules.previews = 1\n\n",
            "r.lua:2: missing `return`",
        ),
        (b"", "r.lua:1: missing `return`"),
        (
            b"return { field = {} }",
            "r.lua:1: the file must return rules",
        ),
        (
            b"-- fine\n-- caf\xe9\n",
            "r.lua:2: this file is not UTF-8 text; save it as UTF-8",
        ),
        (b"\xff\xfer\0e\0", "save it as UTF-8"),
        (b"\x1bLuaT", "r.lua:1: "),
    ];
    for (script, message) in cases {
        Sandbox::new()
            .write("r.lua", script)
            .run(&["run", "r.lua"])
            .assert_exit(1, &[message]);
    }
    Sandbox::new()
        .write("r.lua", " ".repeat(2 << 20))
        .run(&["run", "r.lua"])
        .assert_exit(1, &["too large"]);
}

#[test]
fn error_in_required_module_reports_that_module() {
    let cases = [
        (
            "return function(rules)\n  rules.das = 'x'\nend",
            "mods/part.lua:2: rules.das",
        ),
        (
            "return function(rules)\n  rules.x.y = 1\nend",
            "called from mods/variant.lua:2",
        ),
        ("\nreturn function(", "mods/part.lua:2: "),
        (
            "local function part() end",
            "part.lua is missing a `return`",
        ),
        ("require('variant')", "in a circle"),
    ];
    for (part, message) in cases {
        let sandbox = Sandbox::new();
        sandbox.write(
            "mods/variant.lua",
            "local rules = require('default')\nrequire('part')(rules)\nreturn rules",
        );
        sandbox
            .write("mods/part.lua", part)
            .run(&["run", "mods/variant.lua"])
            .assert_exit(1, &[message]);
    }
}

#[test]
fn scripts_exceeding_resource_limits_are_aborted() {
    let (timeout_text, event_loop_text) = ("runs too long", "endless chain");
    assert_each_fails(&[
        ("while true do end --!", timeout_text),
        (
            "rules:on('tick', function()\n  repeat until false --!\nend)",
            timeout_text,
        ),
        (
            "while true do pcall(function() while true do end end) end --!",
            timeout_text,
        ),
        (
            "xpcall(error, function() while true do end end) --!",
            timeout_text,
        ),
        (
            "while true do xpcall(function() while true do end end, function() end) end --!",
            timeout_text,
        ),
        ("local function f() return f() end f() --!", timeout_text),
        (
            "local function f() return 1 + f() end pcall(f) --!",
            "too deep",
        ),
        ("local function f() pcall(f) end f() --!", "too deep"),
        (
            "local function f() ('x'):gsub('.', f) end f() --!",
            "too deep",
        ),
        (
            "local t = setmetatable({}, { __index = function(t, k) return t[k] + 1 end }) print(t.x) --!",
            "too deep",
        ),
        (
            "local t = {} while true do t[#t + 1] = { 1, 2, 3, 4, 5, 6, 7, 8 } end --!",
            "memory",
        ),
        ("local s = 'x'\nwhile true do s = s .. s end --!", "memory"),
        (
            "rules:on('tick', function()\n  local s = 'x'\n  pcall(function() while true do s = s .. s end end) --!\nend)",
            "memory",
        ),
        (
            "local s = ('x'):rep(8e6)\nwhile true do local _ = s .. 'y' end --!",
            timeout_text,
        ),
        ("local s = string.rep('', 1e15) --!", timeout_text),
        (
            "local s = ('a'):rep(40):match(('a?'):rep(40) .. ('a'):rep(40)) --!",
            timeout_text,
        ),
        (
            "local s = ('a'):rep(5000):find('.-.-.-.-b') --!",
            timeout_text,
        ),
        (
            "local s = ('a'):rep(1e6):find(('a'):rep(1e5) .. 'b', 1, true) --!",
            timeout_text,
        ),
        (
            "for _ in ('^' .. ('a'):rep(5000)):gmatch('^.-.-.-.-b') do end --!",
            timeout_text,
        ),
        ("table.move({}, 1, 1e15, 2) --!", "goes to table.move"),
        (
            "local s = ('a'):rep(5000):gsub('(.*)(.*)b', '') --!",
            "goes to the pattern \"(.*)(.*)b\"",
        ),
        (
            "local s = ('('):rep(1e5):find('%b()') --!",
            "goes to the pattern",
        ),
        (
            "local t = {} for i = 1, 1e5 do t[i] = i end\nwhile next(t) do t[next(t)] = nil end --!",
            "goes to next",
        ),
        (
            "local a = 'x' for _ = 1, 22 do a = a .. a end local b = a:sub(2) .. 'x'\nwhile a == b do end --!",
            "huge string",
        ),
        (
            "rules:on('lock', function(game)\n  while true do game.field:collapse('groups') end --!\nend)",
            "goes to game.field:collapse",
        ),
        (
            "rules:on('clear', function(game)\n  game.field:push('##########') game:resolve() --!\nend)\nrules:on('lock', function(game) game.field:push('##########') end)",
            event_loop_text,
        ),
        (
            "table.insert(setmetatable({}, { __len = function() return 1e15 // 1 end }), 1, 0) --!",
            timeout_text,
        ),
        (
            "table.remove(setmetatable({}, { __len = function() return 1 << 50 end }), 1) --!",
            timeout_text,
        ),
        (
            "table.concat(setmetatable({}, { __index = type }), '', 1, 1e15) --!",
            timeout_text,
        ),
        (
            "table.sort(setmetatable({}, { __len = function() return 1 << 30 end }), rawequal) --!",
            timeout_text,
        ),
        (
            "rules:on('a:b', function(game) game:emit('a:b') end) --!\nrules:on('start', function(game) game:emit('a:b') end)",
            "endless chain",
        ),
        (
            "rules:on('move', function(game, move)\n  game:move(-move.dx, 0) --!\nend)",
            event_loop_text,
        ),
        (
            "rules:on('start', function(game)\n  game:restart() --!\nend)",
            event_loop_text,
        ),
        (
            "rules:on('settle', function(game)\n  while true do game:choose('?', { 'a' }) end --!\nend)",
            "choices",
        ),
        (
            "rules:on('spawn', function(game)\n  game:swap_piece() --!\nend)",
            event_loop_text,
        ),
        (
            "rules:on('lock', function(game)\n  while true do game.field:groups() end --!\nend)",
            timeout_text,
        ),
    ]);
}

#[test]
fn sandbox_rejects_unsafe_lua_features() {
    let (unavailable_text, escape_text) = ("not available in the sandbox", "cannot leave");
    assert_each_fails(&[
        ("io.open('note.txt', 'w') --!", unavailable_text),
        ("os.getenv('HOME') --!", unavailable_text),
        ("debug.sethook() --!", unavailable_text),
        ("coroutine.wrap(print) --!", unavailable_text),
        ("load('return 1') --!", unavailable_text),
        ("dofile('b') --!", unavailable_text),
        ("loadfile('b') --!", unavailable_text),
        ("print(package.path) --!", unavailable_text),
        ("collectgarbage('count') --!", unavailable_text),
        ("string.dump(print) --!", "dump"),
        ("require('os') --!", "unknown module"),
        ("require('../outside') --!", escape_text),
        ("require('/outside') --!", escape_text),
        ("require('..\\\\outside') --!", escape_text),
        ("setmetatable({}, { __gc = print }) --!", unavailable_text),
        ("setmetatable({}, { __mode = 'k' }) --!", unavailable_text),
        (
            "local _ <close> = setmetatable({}, { __close = print }) --!",
            unavailable_text,
        ),
        ("print(('%5p'):format({})) --!", unavailable_text),
        ("for _ in pairs({ [{}] = 1 }) do end --!", "in order"),
        ("getmetatable('').__index = {} --!", "boolean"),
        ("math.randomseed(1) --!", "--seed"),
        (
            "rules:on('lock', function(game)\n  setmetatable(game, {}) --!\nend)",
            "protected",
        ),
    ]);
}

#[cfg(unix)]
#[test]
fn require_rejects_symlink_out_of_mod_directory() {
    let sandbox = Sandbox::new();
    sandbox
        .write("outside.lua", "return require('default')")
        .write("mods/r.lua", "return require('link')");
    std::os::unix::fs::symlink(sandbox.path("outside.lua"), sandbox.path("mods/link.lua")).unwrap();
    sandbox
        .run(&["run", "mods/r.lua"])
        .assert_exit(1, &["link.lua", "cannot leave"]);
}
