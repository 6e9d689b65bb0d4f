-- Makes a robot's figure, ring, load and bubble show the state that it is in.
local combat = require "lib.combat"
local effects = require "lib.effects"

local M = {}

local UP, RIGHT = vec3(0, 1, 0), vec3(1, 0, 0)
local YELLOW = { 1, 0.7, 0.1 }

local function pose(self)
  local robot, character = self.robot, self.character
  local figure, speed = robot.figure, character.walk:length()

  -- The model faces +Z.
  local rotation = orrery.facing(-robot.heading)
  if robot.stunned > 0 then
    rotation = rotation * orrery.around(UP, robot.stunned * 20) * orrery.around(RIGHT, -0.6)
  elseif robot.dashing > 0 then
    rotation = rotation * orrery.around(RIGHT, 0.8)
  end
  figure.transform.rotation = figure.transform.rotation:lerp(rotation, 0.35)

  if orrery.world.match.winner == self then
    figure:play_clip("Wave", { speed = 1.4 })
  elseif orrery.world.match.winner then
    figure:play_clip("Nod", { speed = 0.3 })
  elseif not character.on_ground then
    figure:play_clip("Run", { speed = 0.3 })
  elseif speed > 0.5 then
    figure:play_clip(speed > 2.5 and "Run" or "Walk", { speed = math.min(2.5, 0.7 + speed / 6) })
  else
    figure:play_clip("Idle", { speed = 1 })
  end
end

local function stack_load(self)
  local stack = self.vars.stack
  while #stack > self.robot.carried do
    table.remove(stack):despawn()
  end
  while #stack < self.robot.carried do
    local gem = orrery.spawn("prefabs/gem.toml", { parent = self })
    gem.transform = { position = { 0, 1.65 + 0.5 * #stack, 0 }, scale = { 0.4, 0.4, 0.4 } }
    stack[#stack + 1] = gem
  end
end

local function wear_bubble(self)
  local vars = self.vars
  if self.robot.shielded and not vars.bubble then
    vars.bubble = orrery.spawn("prefabs/bubble.toml", { parent = self })
  elseif vars.bubble and not self.robot.shielded then
    vars.bubble:despawn()
    vars.bubble = nil
  end
end

function M.update(self)
  local robot, tick = self.robot, orrery.tick()
  pose(self)
  stack_load(self)
  wear_bubble(self)

  robot.ring.shader.color = robot.color
  robot.ring.shader.parameters[1] = 1 - robot.recharging / combat.RECHARGE_SECONDS
  local flash = vec3(robot.color) * (robot.safe > 0 and tick % 10 < 5 and 0.8 or 0)
  robot.figure.material = { emissive = { flash:unpack() } }
  if (robot.dashing > 0 and tick % 2 == 0) or (robot.turbo > 0 and tick % 5 == 0) then
    local color = robot.turbo > 0 and YELLOW or robot.color
    effects.burst(self.transform.position, color, { burst = 5, speed = 2.5, start_size = 0.9, lifetime = 0.4 })
  end
end

return M
