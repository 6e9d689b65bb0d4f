-- The game's own tables. Scenes set them, scripts use them, and the inspector shows them.
local M = {}

local function whole(default)
  return { type = "integer", default = default, min = 0 }
end

M.singletons = {
  match = {
    target = { type = "integer", default = 30, min = 1 },
    difficulty = { type = "enum", values = { "easy", "fair", "hard" }, default = "fair" },
    seconds = 0, -- Of this round. They are negative during the countdown.
    winner = { type = "entity" },
  },
}

M.components = {
  robot = {
    seat = whole(0),
    title = "",
    color = { type = "color" },
    home = { type = "entity" },
    rival = { type = "entity" },
    figure = { type = "entity" },
    ring = { type = "entity" },

    score = whole(0),
    wins = whole(0),
    carried = whole(0),
    shielded = false,
    heading = vec3(0, 0, 1),

    -- The seconds that are left of each.
    dashing = 0,
    recharging = 0,
    stunned = 0,
    safe = 0,
    turbo = 0,
    shoved = 0, -- Until then, a fall is the rival's doing.
  },
  pickup = {
    kind = { type = "enum", values = { "crystal", "turbo", "shield" } },
    ready_at = 0, -- No robot can take it before this time.
  },
  tile = { fixed = false, rest_height = 0 },
  ball = { owner = { type = "entity" } }, -- The robot that launched it, while it is fast.
}

M.systems = {
  run_down = {
    query = { "robot" },
    each = function(_, robot, dt)
      for _, timer in ipairs({ "dashing", "recharging", "stunned", "safe", "turbo", "shoved" }) do
        robot[timer] = math.max(0, robot[timer] - dt)
      end
    end,
  },
  clear_fallen = {
    query = { "pickup", "transform" },
    each = function(entity, _, transform)
      if transform.position.y < -15 then
        entity:despawn()
      end
    end,
  },
}

return M
