-- The title's menu, from which a player hosts or joins a match, and the state of the connection.
local screen = require "lib.screen"

local M = {}

local function describe(status)
  if status.state == "waiting" then
    return "Waiting on " .. (status.address or "")
  elseif status.state == "offline" then
    return status.error
  elseif status.connected < status.players then
    return "Your rival has left, and the bot plays on"
  end
  return string.format("%s, ping %.0f ms", status.state == "watching" and "Watching" or "Online", status.ping * 1000)
end

local function read_menu(self, status)
  local locals = self.locals
  if status.state ~= "offline" then
    if orrery.pressed("back") and locals.was_on_title then
      orrery.net.leave()
    end
  elseif orrery.pressed("host") then
    locals.problem = select(2, orrery.net.host(self.vars.address, 2))
  elseif orrery.pressed("join") then
    locals.problem = select(2, orrery.net.join(self.vars.address))
  end
end

function M.present(self)
  local status, on_title = orrery.net.status(), orrery.world.flow.phase == "title"
  if orrery.pressed("quit") then
    orrery.shell.quit()
  elseif on_title then
    read_menu(self, status)
  end
  -- The press that leads back to the title must not also leave the match.
  self.locals.was_on_title = on_title

  local news = describe(status) or self.locals.problem
  screen.show("network", {
    text = news or "",
    hidden = not news or (status.state == "offline" and not on_title),
    offset = on_title and { 0, 165 } or nil,
  })
  screen.show("menu", {
    hidden = not on_title,
    text = status.state == "offline"
        and "Enter or Start: play     B: " .. orrery.world.match.difficulty .. " bot     H: host     J: join"
      or status.state == "playing" and "Enter or Start: play     Backspace: leave"
      or "Backspace: leave",
  })
end

return M
