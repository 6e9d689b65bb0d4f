-- Lays the floor, drops crystals, balls and power-ups on it, and cracks it faster as a round goes on.
local sounds = require "lib.sounds"

local M = {}

local TILE = 2
local MOST_CRYSTALS = 6
local OPENING_CRYSTALS = { vec3(-3, 1, 0), vec3(3, 1, 0), vec3(0, 1, 0), vec3(0, 1, -5), vec3(0, 1, 5) }
local POWER_UPS = { "prefabs/turbo.toml", "prefabs/shield.toml" }

local function lay_tile(column, row, inland)
  local height = 1 + 6 * inland + math.random() * 1.8
  local shade = (column + row) % 2 == 0 and 1 or 0.8
  local bears_pad = math.abs(column) >= 3 and math.abs(row) <= 1
  local bears_bumper = math.abs(column) == 2 and math.abs(row) == 2
  orrery.spawn("prefabs/tile.toml", {
    transform = { position = { column * TILE, -height / 2, row * TILE }, scale = { TILE, height, TILE } },
    model = { color = { 0.075 * shade, 0.11 * shade, 0.19 * shade } },
    tile = { fixed = bears_pad or bears_bumper, rest_height = -height / 2 },
  })
end

-- A tile that can crack and has not, within `reach` of the middle line.
local function random_tile(reach)
  local tiles = {}
  for entity, tile, transform in orrery.query("tile", "transform") do
    if not tile.fixed and not entity.crack and math.abs(transform.position.x) <= reach then
      tiles[#tiles + 1] = entity
    end
  end
  return #tiles > 0 and tiles[math.random(#tiles)] or nil
end

local function drop(prefab)
  local tile = random_tile(2 * TILE)
  if tile then
    local place = tile.transform.position
    orrery.spawn(prefab, { transform = { position = { place.x + math.random() - 0.5, 9, place.z } } })
  end
end

local function count(component)
  local total = 0
  for _ in orrery.query(component) do
    total = total + 1
  end
  return total
end

local function crack(self, seconds)
  local tile = seconds > 8 and random_tile(math.huge)
  if tile then
    tile.crack = {}
    tile:play_sound(sounds.crack, { radius = 4 })
  end
  self:after(math.max(0.6, 3 - seconds / 25), "crack")
end

local function reset(self)
  for _, old in orrery.query("crack") do
    old.age = 100
  end
  for _, place in ipairs(OPENING_CRYSTALS) do
    orrery.spawn("prefabs/crystal.toml", { transform = { position = place } })
  end
  for _, z in ipairs({ -2.5, 2.5 }) do
    orrery.spawn("prefabs/ball.toml", { transform = { position = { 0, 3, z } } })
  end
  self:every(1.1, "crystal")
  self:every(4, "ball")
  self:every(14, "power_up")
  self:after(1, "crack")
end

function M.start()
  for column = -5, 5 do
    for row = -3, 3 do
      local inland = 1 - (column / 5.6) ^ 2 - (row / 3.7) ^ 2
      if inland > 0 then
        lay_tile(column, row, inland)
      end
    end
  end
end

function M.on_event(self, event)
  local match = orrery.world.match
  if event.name == "new_round" then
    reset(self)
  elseif match.winner then
    return
  elseif event.name == "crack" then
    crack(self, match.seconds)
  elseif event.name == "crystal" and match.seconds > 0 and count("pickup") < MOST_CRYSTALS then
    drop("prefabs/crystal.toml")
  elseif event.name == "ball" and count("ball") < math.min(5, 2 + match.seconds // 30) then
    drop("prefabs/ball.toml")
  elseif event.name == "power_up" then
    drop(POWER_UPS[math.random(#POWER_UPS)])
  end
end

return M
