//! Tests of the standard library functions that the sandbox reimplements.

use crate::support::run_and_read_log;

fn evaluate_expression(expression: &str) -> String {
    run_and_read_log(&format!("log(game, {expression})"), "").remove(0)
}

#[test]
fn pairs_and_next_iterate_in_sorted_order() {
    let table = "{ b = 1, [true] = 1, a = 1, [2] = 1, [false] = 1, [-1.5] = 1, [1] = 1 }";
    for iterator in ["pairs(t)", "next, t"] {
        let code = format!(
            "local t, keys = {table}, {{}} for key in {iterator} do keys[#keys + 1] = key t.a = nil end log(game, keys)"
        );
        assert_eq!(run_and_read_log(&code, ""), ["{-1.5 1 2 b false true}"]);
    }
    assert_eq!(evaluate_expression("next({ a = 1, c = 3 }, 'b')"), "c 3");
}

#[test]
fn iterating_large_table_with_next_stays_within_limits() {
    let code = "local t, sum = {}, 0 for i = 1, 20000 do t['k' .. i] = 1 end for _, one in next, t do sum = sum + one end log(game, sum)";
    assert_eq!(run_and_read_log(code, ""), ["20000"]);
}

#[test]
fn table_functions_match_stock_lua() {
    let code = "local t = { 'a', 'b' }
        table.insert(t, 'd') table.insert(t, 3, 'c') table.insert(t, 1, 'z') log(game, t)
        log(game, table.remove(t, 1), table.remove(t), table.remove({}), table.remove(t, 4), t)
        table.sort(t, function(a, b) return a > b end) log(game, table.concat(t, '-', 2), table.unpack(t))
        table.sort(t) log(game, table.move(t, 1, 3, 2))";
    assert_eq!(
        run_and_read_log(code, ""),
        [
            "{z a b c d}",
            "z d nil nil {a b c}",
            "b-a c b a",
            "{a a b c}"
        ]
    );
}

#[test]
fn common_patterns_match_long_text_within_limits() {
    let code = "local text, count = ('  key = some value  \\n'):rep(200), 0
        for _, _ in text:gmatch('%s*([%w_]+)%s*=%s*([^\\n]-)%s*\\n') do count = count + 1 end
        log(game, count, #text:match('^%s*(.-)%s*$'), select(2, text:gsub('%f[%w]%w+', '%0')), ('(' .. text .. ')'):find('%b()'))";
    assert_eq!(run_and_read_log(code, ""), ["200 4195 600 1 4202"]);
}

#[test]
fn tostring_omits_addresses() {
    assert_eq!(
        evaluate_expression("tostring({}), tostring(print), ('%s %d%%p'):format(game, 5)"),
        "table function table 5%p"
    );
}

#[test]
fn metatables_support_index_and_tostring() {
    let code = "local Class = { __tostring = function() return 'mine' end } Class.__index = Class Class.n = 3
        local object = setmetatable(setmetatable({}, {}), Class)
        log(game, object.n, tostring(object), getmetatable(object) == Class)";
    assert_eq!(run_and_read_log(code, ""), ["3 mine true"]);
}

#[test]
fn pcall_catches_errors_as_strings() {
    assert_eq!(
        evaluate_expression("pcall(game.move, game, 'x')"),
        "false game:move: dx must be a whole number, not the string \"x\""
    );
    assert_eq!(
        evaluate_expression("xpcall(error, string.upper, 'oops')"),
        "false OOPS"
    );
    assert_eq!(evaluate_expression("pcall(select, 2, 'a', 'b')"), "true b");
}

#[test]
fn math_random_stays_within_range() {
    let code = "local seen = {} for _ = 1, 200 do seen[math.random(3)], seen[math.random(-1, 0)] = true, true assert(math.random() < 1) end
        log(game, seen[-2], seen[-1], seen[0], seen[1], seen[3], seen[4], math.type(math.random(math.mininteger, math.maxinteger)))";
    assert_eq!(
        run_and_read_log(code, ""),
        ["nil true true true true nil integer"]
    );
}
