-- What only this player is told: what to do next, and whether they won.
local cargo = require "lib.cargo"
local screen = require "lib.screen"
local seats = require "lib.seats"

local M = {}

local function hint(robot)
  if orrery.world.match.seconds < 1.5 then
    return "You are " .. robot.title .. ". Carry crystals to your pad."
  end
  local text = ("◆"):rep(robot.carried) .. ("◇"):rep(cargo.FULL - robot.carried)
  if robot.carried == cargo.FULL then
    text = text .. "   Full: run home!"
  end
  if robot.turbo > 0 then
    text = text .. "   Turbo " .. math.ceil(robot.turbo)
  end
  return robot.shielded and text .. "   Shield" or text
end

function M.present()
  local seat, winner = orrery.local_player(), orrery.world.match.winner
  local own = seat and seats.robot(seat)
  screen.show("hint", own and orrery.world.flow.phase == "playing" and { text = hint(own.robot), hidden = false } or {})
  screen.show("verdict", own and winner and { text = winner == own and "You win!" or "You lose" } or {})
end

return M
