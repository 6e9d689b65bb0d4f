-- Takes the place of the last line of arena's robot.lua. A jump, a dash and then "back", each soon
-- after the one before, make a combination that nobody has written.
-- luacheck: globals M
local WINDOW = 4
local tick = M.tick

function M.tick(self, dt)
  tick(self, dt)
  local vars, seat, now = self.vars, self.robot.seat, orrery.tick()
  if orrery.pressed("back", seat) and now <= (vars.dash_until or 0) then
    vars.combination:finish()
  end
  if orrery.pressed("dash", seat) and now <= (vars.jump_until or 0) then
    vars.dash_until = now + WINDOW
  end
  if orrery.pressed("jump", seat) then
    vars.jump_until = now + WINDOW
  end
end

return M
