-- The title's menu, from which a player hosts or joins a match, and the state of the connection.
local screen = require "lib.screen"

local M = {}

local function describe(status, patience)
  if status.state == "waiting" then
    return "Waiting on " .. (status.address or "") .. (patience and " for " .. math.ceil(patience) .. " s" or "")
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
    locals.patience = self.vars.wait_seconds
  elseif orrery.pressed("join") then
    locals.problem = select(2, orrery.net.join(self.vars.address))
  end
end

-- The world stands still while it waits for a guest, so no key reaches a script. A time limit is the way out.
local function wait(self, status, dt)
  local locals = self.locals
  locals.patience = status.state == "waiting" and locals.patience and locals.patience - dt or nil
  if locals.patience and locals.patience <= 0 then
    orrery.net.leave()
    locals.problem = "Nobody joined"
  end
end

function M.present(self, dt)
  local status, on_title = orrery.net.status(), orrery.world.flow.phase == "title"
  wait(self, status, dt)
  if orrery.pressed("quit") then
    orrery.shell.quit()
  elseif on_title then
    read_menu(self, status)
  end
  -- The press that leads back to the title must not also leave the match.
  self.locals.was_on_title = on_title

  local news = describe(status, self.locals.patience) or self.locals.problem
  screen.show("network", {
    text = news or "",
    hidden = not news or (status.state == "offline" and not on_title),
    offset = on_title and { 0, 165 } or nil,
  })
  screen.show("menu", {
    hidden = not on_title or status.state == "waiting",
    text = status.state == "offline"
        and "Enter or Start: play     B: " .. orrery.world.match.difficulty .. " bot     H: host     J: join"
      or "Enter or Start: play     Backspace: leave",
  })
end

return M
