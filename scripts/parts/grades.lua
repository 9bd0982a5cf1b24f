-- Grades similar to TGM's: 9 down to 1, then S1 to S9, by score. The top grade, GM (Grand Master), requires meeting
-- the score and time limits at all three checkpoint levels.
local luamino = require("luamino")

-- Each entry is { minimum score, grade }.
-- stylua: ignore
local GRADES = {
  { 0, "9" }, { 400, "8" }, { 800, "7" }, { 1400, "6" }, { 2000, "5" }, { 3500, "4" },
  { 5500, "3" }, { 8000, "2" }, { 12000, "1" }, { 16000, "S1" }, { 22000, "S2" }, { 30000, "S3" },
  { 40000, "S4" }, { 52000, "S5" }, { 66000, "S6" }, { 82000, "S7" }, { 100000, "S8" }, { 120000, "S9" },
}
local CHECKPOINTS = {
  { level = 300, score = 12000, tick = 15300 },
  { level = 500, score = 40000, tick = 27000 },
  { level = 999, score = 126000, tick = 48600 },
}

---@param rules luamino.Rules
---@param options? {}
return function(rules, options)
  luamino.options(options, {})
  rules.state.grade = GRADES[1][2]
  rules.state.next_grade = GRADES[2][1]
  rules.state.checkpoints = 0

  rules:on("level:changed", "checkpoints", function(game, change)
    for _, checkpoint in ipairs(CHECKPOINTS) do
      local is_reached = change.from < checkpoint.level and change.to >= checkpoint.level
      if is_reached and game.score >= checkpoint.score and game.tick <= checkpoint.tick then
        game.state.checkpoints = game.state.checkpoints + 1
      end
    end
  end)

  rules:on("settle", "grade", function(game, settle)
    if settle.lines == 0 then
      return
    end
    local state, score, index = game.state, game.score, #GRADES
    while index > 1 and score < GRADES[index][1] do
      index = index - 1
    end
    local grade = state.checkpoints == #CHECKPOINTS and "GM" or GRADES[index][2]
    if grade ~= state.grade then
      state.grade, state.next_grade = grade, GRADES[index + 1] and GRADES[index + 1][1]
      game:say("Grade " .. grade)
      game:sound("level")
    end
  end)

  rules:show("grade", { label = "Grade" })
  rules:show("next_grade", { label = "Next grade" })
end
