-- Statistics panel: adds a box to the side panel, with a label and a value in each row.
local LABEL_STYLE = { align = "left", size = 0.62, color = "#a9b1d0" }
local VALUE_STYLE = { align = "right", size = 0.7 }

---@param rules luamino.Rules
---@param name string The name to pass to `rules:draw`.
---@param caption string
---@param rows { [1]: string, [2]: fun(game: luamino.Game): any }[]
return function(rules, name, caption, rows)
  rules:draw(name, function(game, draw)
    for index, row in ipairs(rows) do
      draw:text(0.5, #rows + 1 - index, row[1], LABEL_STYLE)
      draw:text(7.5, #rows + 1 - index, tostring(row[2](game)), VALUE_STYLE)
    end
  end, { label = caption, width = 7, height = math.max(1, #rows) })
end
