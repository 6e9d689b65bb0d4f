-- A robot: it takes its controls from its player or from the bot, and both have the same moves.
local bot = require "lib.bot"
local cargo = require "lib.cargo"
local combat = require "lib.combat"
local effects = require "lib.effects"
local looks = require "lib.looks"
local seats = require "lib.seats"
local sounds = require "lib.sounds"

local M = {}

local RUN_SPEED, TURBO_SPEED = 6.5, 8.5
local SLOWING = 0.35 -- For each crystal.
local KNOCK_OUT_POINTS = 3

local function controls(self)
  local match, seat = orrery.world.match, self.robot.seat
  if match.seconds < 0 or match.winner or self.robot.stunned > 0 then
    return { move = vec3() }
  elseif seats.is_bot(seat) then
    return bot.controls(self)
  end
  return {
    move = vec3(orrery.input("move_x", seat), 0, orrery.input("move_z", seat)):clamped(1),
    jump = orrery.pressed("jump", seat),
    dash = orrery.pressed("dash", seat),
  }
end

local function move(self, wanted)
  local robot, character = self.robot, self.character
  if robot.dashing == 0 and wanted.move:length() > 0.1 then
    robot.heading = wanted.move:normalized()
  end
  if wanted.dash and robot.recharging == 0 then
    combat.start_dash(self)
  end
  if wanted.jump and character.on_ground then
    character.jump = true
    effects.sound(self, sounds.jump)
  end

  local speed = robot.turbo > 0 and TURBO_SPEED or RUN_SPEED - SLOWING * robot.carried
  character.walk = wanted.move * speed
  character.acceleration = robot.stunned > 0 and 9 or 60
  if robot.dashing > 0 then
    -- A dash is level, so it can cross a hole. Its last ticks brake.
    character.velocity = robot.heading * math.min(combat.DASH_SPEED, speed + 200 * robot.dashing)
    combat.strike(self)
  end
end

local function go_home(self, height)
  local home = self.robot.home.transform.position
  self.transform.position = home + vec3(0, height, 0)
  self.character.velocity = vec3()
  self.robot = { carried = 0, turbo = 0, stunned = 0, shoved = 0, dashing = 0, shielded = false }
  self.robot.heading = combat.towards(home, vec3())
end

local function fall(self)
  local robot = self.robot
  if robot.shoved > 0 and not orrery.world.match.winner then
    robot.rival:send("knocked_out_rival")
  end
  orrery.play_sound(sounds.fall)
  go_home(self, 8)
  robot.safe, robot.stunned = 3, 0.9
end

function M.start(self)
  self.vars.stack = {}
end

function M.on_event(self, event)
  if event.name == "new_round" then
    go_home(self, 0.91)
    self.robot = { score = 0, safe = 0, recharging = 0 }
  elseif orrery.world.match.winner then
    return
  elseif event.name == "struck" then
    combat.suffer(self, event.data.direction)
  elseif event.name == "knocked_out_rival" then
    cargo.award(self, KNOCK_OUT_POINTS, "Knock-out!")
  end
end

function M.tick(self)
  move(self, controls(self))
  if orrery.world.match.winner then
    self.robot.heading = vec3(0, 0, 1)
  elseif self.robot.stunned == 0 then
    cargo.collect(self)
    cargo.deliver(self)
  end
  if self.transform.position.y < -12 then
    fall(self)
  end
  looks.update(self)
end

return M
