-- What a robot picks up, carries, spills and brings home.
local effects = require "lib.effects"
local layers = require "lib.layers"
local sounds = require "lib.sounds"

local M = { FULL = 5 }

local FULL_BONUS = 2
local PAD_RADIUS = 1.6
local TURBO_SECONDS = 7
local GREEN = { 0.1, 1, 0.45 }

-- The points that a robot would get at home.
function M.worth(robot)
  return robot.carried + (robot.carried == M.FULL and FULL_BONUS or 0)
end

function M.award(self, points, reason)
  self.robot.score = self.robot.score + points
  orrery.send("scored", { points = points, reason = reason })
  orrery.play_sound(sounds.score, { pitch = 1 + points / 14 })
end

local function take(self, pickup)
  local robot, kind = self.robot, pickup.pickup.kind
  if kind == "crystal" then
    effects.sound(self, sounds.pickup, 2 ^ (robot.carried / 6))
    robot.carried = robot.carried + 1
  else
    effects.sound(self, sounds.power)
    if kind == "turbo" then
      robot.turbo = TURBO_SECONDS
    else
      robot.shielded = true
    end
  end
  effects.burst(pickup.transform.position, pickup.emitter.start_color, { burst = 10, speed = 4 })
  pickup:despawn()
end

function M.collect(self)
  for _, hit in ipairs(orrery.overlap({ radius = 0.6 }, self.transform.position, { mask = layers.pickup })) do
    local pickup = hit.entity.alive and hit.entity.pickup
    if pickup and orrery.time() >= pickup.ready_at and (pickup.kind ~= "crystal" or self.robot.carried < M.FULL) then
      take(self, hit.entity)
    end
  end
end

function M.deliver(self)
  local robot = self.robot
  local pad = robot.home.transform.position
  if robot.carried > 0 and self.transform.position:distance(pad + vec3(0, 0.9, 0)) < PAD_RADIUS then
    M.award(self, M.worth(robot), robot.carried == M.FULL and "Full load!" or "")
    effects.burst(pad, GREEN, { burst = 14 * robot.carried, speed = 18, cone = 0.45 })
    robot.carried = 0
  end
end

function M.spill(self)
  local robot = self.robot
  local turn = math.random() * 2 * math.pi
  for i = 1, robot.carried do
    local out = orrery.around(vec3(0, 1, 0), turn + 2 * math.pi * i / robot.carried) * vec3(1, 0, 0)
    orrery.spawn("prefabs/crystal.toml", {
      transform = { position = self.transform.position + out + vec3(0, 1, 0) },
      velocity = { linear = out * 3 + vec3(0, 7, 0) },
      pickup = { ready_at = orrery.time() + 0.45 },
    })
  end
  robot.carried = 0
end

return M
