-- A tile that is given a `crack` glows and shakes, drops into the clouds, and comes back.
local layers = require "lib.layers"

local FALLS_AT, BACK_AT = 1.6, 9
local DEPTH = 18

local M = {}

M.components = { crack = { age = 0 } }

local function depth_at(age)
  if age < FALLS_AT then
    return 0.025 * (1 + math.sin(age * 50))
  end
  local from_top = math.min(age - FALLS_AT, math.max(0, BACK_AT - age))
  return math.min(DEPTH, 11 * from_top * from_top)
end

M.systems = {
  crumble = {
    query = { "crack", "tile", "transform" },
    each = function(entity, crack, tile, transform, dt)
      crack.age = crack.age + dt
      local age = crack.age
      transform.position.y = tile.rest_height - depth_at(age)
      entity.collider.layer = (age < FALLS_AT or age >= BACK_AT) and layers.floor or 0
      entity.shader.parameters[1] = age < BACK_AT - 2 and math.min(1, 0.3 + age / FALLS_AT) or 0
      if age >= BACK_AT then
        entity.crack = nil
      end
    end,
  },
}

return M
