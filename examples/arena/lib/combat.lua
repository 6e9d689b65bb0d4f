-- Dashes, and what they do to robots and balls.
local cargo = require "lib.cargo"
local effects = require "lib.effects"
local layers = require "lib.layers"
local sounds = require "lib.sounds"

local M = { DASH_SPEED = 17, RECHARGE_SECONDS = 1.3 }

local DASH_SECONDS = 0.22
local KNOCK_SPEED = 8.5
local WHITE = { 1, 0.9, 0.7 }

-- The level direction from one place to another.
function M.towards(from, to)
  return vec3(to.x - from.x, 0, to.z - from.z):normalized()
end

-- Keys give only eight directions, so an aim that is nearly at the rival is made exact.
local function assisted(self, from)
  local robot = self.robot
  local exact = M.towards(from, robot.rival.transform.position)
  return exact:dot(robot.heading) > 0.9 and exact or vec3(robot.heading)
end

function M.start_dash(self)
  local robot = self.robot
  if self.transform.position:distance(robot.rival.transform.position) < 5 then
    robot.heading = assisted(self, self.transform.position)
  end
  robot.dashing = DASH_SECONDS
  robot.recharging = M.RECHARGE_SECONDS * (robot.turbo > 0 and 0.45 or 1)
  effects.sound(self, sounds.dash)
end

-- Ends a dash that meets something. The blow is a signal, so two that cross arrive in the same tick.
function M.strike(self)
  local robot = self.robot
  local ahead = self.transform.position + robot.heading * 0.45 - vec3(0, 0.4, 0) -- Low, so that a jump clears it.
  local hit = orrery.overlap({ radius = 0.6 }, ahead, { ignore = self, mask = layers.robot | layers.ball })[1]
  if hit and hit.entity.alive then
    hit.entity:send("struck", { direction = assisted(self, hit.entity.transform.position) })
    robot.dashing = 0
    self.vars.struck_at = orrery.tick()
    self.character.velocity = robot.heading * -2
  end
end

-- A robot that is dashing itself parries a blow, and a shield takes one. Both are only pushed back.
function M.suffer(self, direction)
  local robot = self.robot
  if robot.safe > 0 then
    return
  end
  local parried = robot.dashing > 0 or self.vars.struck_at == orrery.tick() - 1
  robot.dashing = 0
  effects.burst(self.transform.position, WHITE, { burst = 40, speed = 12 })
  if parried or robot.shielded then
    robot.shielded = robot.shielded and parried
    self.character.velocity = direction * KNOCK_SPEED + vec3(0, 3, 0)
    effects.sound(self, sounds.clang)
  else
    robot.stunned, robot.safe, robot.shoved = 0.8, 1.7, 3
    self.character.velocity = direction * KNOCK_SPEED + vec3(0, 6, 0)
    effects.sound(self, sounds.hit)
    cargo.spill(self)
  end
end

return M
