-- Takes the place of the last line of arena's robot.lua. A jump, a dash and "back", on three ticks
-- in a row, finish a combination that nobody has made.
-- luacheck: globals M
local tick = M.tick

function M.tick(self, dt)
  tick(self, dt)
  local vars, seat, now = self.vars, self.robot.seat, orrery.tick()
  if orrery.pressed("back", seat) and vars.air_dash_at == now - 1 then
    vars.combination:finish()
  end
  if orrery.pressed("dash", seat) and vars.jump_at == now - 1 then
    vars.air_dash_at = now
  end
  if orrery.pressed("jump", seat) then
    vars.jump_at = now
  end
end

return M
