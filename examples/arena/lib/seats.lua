-- Who plays which robot.
local M = {}

function M.robot(seat)
  return orrery.find(seat == 0 and "orange" or "blue")
end

function M.is_bot(seat)
  return orrery.world.flow.phase == "title" or (seat == 1 and not orrery.down("connected", 1))
end

function M.anyone_pressed(action)
  return orrery.pressed(action, 0) or orrery.pressed(action, 1)
end

return M
