local M = {}

local CHIME = "recipe:synth?frequency=880&slide=1760&decay=0.3"

local function place_coin()
  local position = vec3(math.random(-7, 7), 0.8, math.random(-5, 5))
  orrery.spawn("coin.toml", { transform = { position = position } })
end

function M.start()
  for _ = 1, 3 do
    place_coin()
  end
end

function M.on_event(self, event)
  if event.name == "coin" and not self.vars.winner then
    local robot = event.data
    robot.vars.coins = robot.vars.coins + 1
    self.hud.text = robot.name .. " has " .. robot.vars.coins .. " of " .. self.vars.goal
    orrery.play_sound(CHIME)
    if robot.vars.coins < self.vars.goal then
      place_coin()
    else
      self.vars.winner = robot
      self.hud.text = robot.name .. " wins!"
    end
  end
end

return M
