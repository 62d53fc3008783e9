-- A whole reader for the default lookup table of Perudo. It prints each move with its chance.
--   lua lookup.lua perudo.csv "1 2 4 4 6" "5 5 5" "3x4 4x4" [palifico]
-- The arguments are the table, your hand, the others' dice in turn, and this round's bids.
local function numbers(text)
  local found = {}
  for digits in (text or ""):gmatch("%d+") do found[#found + 1] = tonumber(digits) end
  return found
end
local hand, others, bids, wild = numbers(arg[2]), numbers(arg[3]), numbers(arg[4]), arg[5] and 0 or 1
local quantity, same, unseen = bids[#bids - 1] or 0, bids[#bids] or 0, 0
for _, count in ipairs(others) do unseen = unseen + count end
local dice, held, said, least, expected, merit, rest = unseen + #hand, { [0] = 0 }, { [0] = 0 }, { [0] = 99 }, { [0] = 0 }, {}, {}
for face = 1, 6 do
  held[face], said[face], least[face] = 0, 0, quantity + (face <= same and 1 or 0)
  for _, die in ipairs(hand) do if die == face or die == wild then held[face] = held[face] + 1 end end
  for index = 2, #bids, 2 do if bids[index] == face then said[face] = said[face] + 1 end end
  if same == 0 then least[face] = face == wild and 99 or 1
  elseif face ~= same and wild == 0 then least[face] = 99
  elseif face ~= same and (face == 1 or same == 1) then least[face] = face == 1 and (quantity + 1) // 2 or 2 * quantity + 1 end
  expected[face], merit[face] = held[face] + unseen // ((face == wild or wild == 0) and 6 or 3), 2 * (held[face] - least[face]) + math.min(said[face], 2)
  if face ~= same and face ~= wild and least[face] <= dice then rest[#rest + 1] = face end
end
table.sort(rest, function(a, b) return merit[a] > merit[b] or merit[a] == merit[b] and a > b end)
local faces = { same = same, best = rest[1] or 0, second = rest[2] or 0, wild = same == wild and 0 or wild }
local function within(margin) return math.max(math.min(margin, 4), -4) end
local function margin_of(face) return least[face] > dice and -4 or within(expected[face] - least[face]) end
local now = { facing = same == 0 and "nothing" or same == wild and "wild_bid" or "bid", heads_up = #others == 1 and 1 or 0, palifico = 1 - wild,
  margin = within(expected[same] - quantity), support = math.min(said[same], 4), wild_margin = margin_of(faces.wild), best_margin = margin_of(faces.best),
  held = held[same], left_over = unseen % 3, face = same, best_support = math.min(said[faces.best], 2), best_face = faces.best, best_held = held[faces.best],
  wild_held = held[wild], own_dice = #hand, dice = dice, next_dice = others[1], bidder_dice = others[#others],
  rise = #bids < 4 and "none" or bids[#bids - 2] ~= same and "new_face" or ({ 1, 2 })[quantity - bids[#bids - 3]] or "3+" }
for _, most in ipairs({ 40, 29, 21, 15, 11, 8, 6, 4, 3, 2 }) do if dice <= most then now.dice_up_to = most end end
local offsets, names, deepest, mix, total = { least = -99, under_2 = -2, under_1 = -1, expected = 0, over_1 = 1 }, nil, 0, { challenge = 1 }, 1
for line in io.lines(arg[1]) do
  local cells, moves, sum, fits = {}, {}, 0, true
  for cell in (line:gsub("\r", "") .. ","):gmatch("([^,]*),") do cells[#cells + 1] = cell end
  names = names or cells
  for column = 2, (tonumber(cells[1]) or 0) > deepest and #names - 1 or 0 do
    local name, cell, which, height = names[column], cells[column], names[column]:match("^p_(%a+)_?(.*)")
    local face, move = faces[which or ""], which == "challenge" and same > 0 and which
    if face and least[face] <= dice then move = math.min(math.max(least[face], expected[face] + offsets[height]), dice) .. "x" .. face end
    fits = fits and (which or cell == "" or cell == tostring(now[name]))
    if move and cell ~= "" then moves[move], sum = (moves[move] or 0) + cell, sum + cell end
  end
  if fits and sum > 0 then deepest, mix, total = tonumber(cells[1]), moves, sum end
end
for move, chance in pairs(mix) do print(move, chance / total) end
