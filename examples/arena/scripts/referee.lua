-- Starts rounds and ends them. Behind the title, two bots play a round that nobody wins.
local seats = require "lib.seats"
local sounds = require "lib.sounds"

local M = {}

local COUNTDOWN_SECONDS = 3
local DEMO_SECONDS = 90
local HARDER = { easy = "fair", fair = "hard", hard = "easy" }

local function count_down(seconds)
  local text = seconds < 0 and tostring(math.ceil(-seconds)) or seconds < 0.7 and "Go!" or ""
  local hud = orrery.find("countdown").hud
  if hud.text ~= text then
    hud.text = text
    if text ~= "" then
      orrery.play_sound(sounds.beep, { pitch = seconds < 0 and 1 or 2 })
    end
  end
end

local function crown(winner)
  local robot = winner.robot
  orrery.world.match.winner = winner
  robot.wins = robot.wins + 1
  orrery.find("verdict").hud.text = robot.title .. " wins"
  orrery.spawn("prefabs/confetti.toml", {
    parent = winner,
    emitter = { start_tick = orrery.tick(), start_color = robot.color },
  })
  orrery.play_sound(sounds.fanfare)
  orrery.send("flow.win")
end

-- A tie at the target goes on until one robot leads.
local function look_for_winner(match)
  for entity, robot in orrery.query("robot") do
    if not match.winner and robot.score >= match.target and robot.score > robot.rival.robot.score then
      crown(entity)
    end
  end
end

local function read_menu(self, phase, match)
  local has_guest = orrery.down("connected", 1)
  if has_guest and not self.vars.had_guest then
    seats.robot(0).robot.wins, seats.robot(1).robot.wins = 0, 0
    orrery.send("flow.restart")
  elseif phase ~= "playing" and seats.anyone_pressed("start") then
    orrery.send("flow.restart")
  elseif phase ~= "title" and seats.anyone_pressed("back") and (phase == "won" or not has_guest) then
    orrery.send("flow.quit")
  elseif phase == "title" and seats.anyone_pressed("difficulty") then
    match.difficulty = HARDER[match.difficulty]
  end
  self.vars.had_guest = has_guest
end

function M.on_event(_, event)
  if event.name == "flow.playing" or event.name == "flow.title" then
    orrery.world.match = { seconds = event.name == "flow.playing" and -COUNTDOWN_SECONDS or 0, winner = false }
    orrery.send("new_round")
  end
end

function M.tick(self, dt)
  local phase, match = orrery.world.flow.phase, orrery.world.match
  read_menu(self, phase, match)
  if phase ~= "won" then
    match.seconds = match.seconds + dt
  end
  if phase == "playing" then
    count_down(match.seconds)
    if match.seconds > 0 then
      look_for_winner(match)
    end
  elseif phase == "title" and match.seconds > DEMO_SECONDS then
    orrery.send("flow.quit")
  end
end

return M
