local M = {}

function M.tick(self)
  local player = self.vars.player
  local move = vec3(orrery.input("move_x", player), 0, orrery.input("move_z", player)):clamped(1)
  self.character.walk = move * self.vars.speed
  self.character.jump = orrery.pressed("jump", player)

  local figure = self:children()[1]
  if move:length() > 0 then
    figure.transform.rotation = orrery.facing(-move) -- The figure faces +Z.
    figure:play_clip("Run")
  else
    figure:play_clip("Idle")
  end

  if self.transform.position.y < -10 then
    self.transform.position = vec3(0, 3, 0)
  end
end

return M
