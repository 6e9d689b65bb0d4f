-- One robot's score, which all players see.
local M = {}

local function part(self, name)
  return orrery.find(self.name .. "." .. name).hud
end

function M.on_event(self, event)
  if event.name == "scored" and event.sender.name == self.vars.robot then
    part(self, "news").text = "+" .. event.data.points .. "  " .. event.data.reason
    self:after(1.8, "old_news")
  elseif event.name == "old_news" or event.name == "new_round" then
    part(self, "news").text = ""
  end
end

function M.tick(self)
  local robot, target = orrery.find(self.vars.robot).robot, orrery.world.match.target
  local bar = part(self, "bar")
  local width = 28 + (self.hud.size[1] - 28) * math.min(1, robot.score / target)
  bar.size[1] = bar.size[1] + (width - bar.size[1]) * 0.2
  local stars = robot.wins > 3 and "  ★" .. robot.wins or robot.wins > 0 and "  " .. ("★"):rep(robot.wins) or ""
  part(self, "label").text = robot.title .. "  " .. robot.score .. " / " .. target .. stars
end

return M
