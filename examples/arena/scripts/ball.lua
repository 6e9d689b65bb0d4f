-- A heavy ball. A dash launches it, and while it is fast it floors anyone but the robot that sent it.
local combat = require "lib.combat"
local effects = require "lib.effects"
local sounds = require "lib.sounds"

local M = {}

local LAUNCH_SPEED, HARMFUL_SPEED = 19, 6
local UNLIT = { 0.03, 0.03, 0.04 }

function M.on_event(self, event)
  local ball = self.ball
  if event.name == "struck" then
    ball.owner = event.sender
    self.velocity.linear = event.data.direction * LAUNCH_SPEED
    self.shader.color = event.sender.robot.color
    effects.sound(self, sounds.clang, 0.5)
  elseif event.type == "contact" and event.kind == "hit" and ball.owner then
    local victim = event.other
    if victim.robot and victim ~= ball.owner then
      victim:send("struck", { direction = combat.towards(self.transform.position, victim.transform.position) })
    end
  end
end

function M.tick(self)
  local ball, position = self.ball, self.transform.position
  if position.y < -16 then
    self:despawn()
  elseif ball.owner and self.velocity.linear:length() < HARMFUL_SPEED then
    ball.owner = nil
    self.shader.color = UNLIT
  elseif ball.owner and orrery.tick() % 3 == 0 then
    effects.burst(position, ball.owner.robot.color, { burst = 4, speed = 2, start_size = 1.4, lifetime = 0.4 })
  end
end

return M
