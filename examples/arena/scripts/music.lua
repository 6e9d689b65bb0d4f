-- A sequencer. More of the band joins in as a robot nears the target.
local seats = require "lib.seats"
local sounds = require "lib.sounds"

local M = {}

local TICKS_A_STEP = 7

-- In semitones from A: four chords of sixteen steps each, and which note of one a step plays.
local CHORDS = { { 0, 3, 7, 12 }, { -4, 0, 3, 8 }, { 3, 7, 10, 15 }, { -2, 2, 5, 10 } }
local BASS = { 1, 0, 0, 1, 0, 0, 4, 0, 1, 0, 0, 1, 0, 0, 3, 0 }
local TUNE = { 4, 0, 3, 0, 2, 3, 0, 1, 0, 2, 0, 3, 4, 0, 3, 2 }

local function play(file, semitones)
  if semitones then
    orrery.play_sound(file, { bus = "music", pitch = 2 ^ (semitones / 12) })
  end
end

function M.tick()
  local match = orrery.world.match
  if orrery.tick() % TICKS_A_STEP ~= 0 or match.winner or match.seconds < 0 then
    return
  end
  local step = orrery.tick() // TICKS_A_STEP
  local chord, beat = CHORDS[step // 16 % #CHORDS + 1], step % 16 + 1
  local lead = math.max(seats.robot(0).robot.score, seats.robot(1).robot.score) / match.target

  play(sounds.bass, chord[BASS[beat]])
  if orrery.world.flow.phase == "title" or lead > 0.3 then
    play(sounds.pluck, chord[TUNE[beat]])
  end
  if orrery.world.flow.phase == "playing" then
    if step % 4 == 0 then
      play(sounds.kick, 0)
    elseif step % 4 == 2 or lead > 0.7 then
      play(sounds.hat, 0)
    end
  end
end

return M
