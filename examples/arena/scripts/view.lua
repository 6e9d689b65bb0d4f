-- This player's camera and ears. The view leans towards their robot, and closes in on a winner.
local seats = require "lib.seats"

local M = {}

local function wanted_view(own)
  local winner = orrery.world.match.winner
  if winner then
    local place = winner.transform.position
    return vec3(place.x, 1.2, place.z), vec3(0, 6, 9)
  elseif orrery.world.flow.phase == "title" or not own then
    return vec3(0, -1, 0), orrery.around(vec3(0, 1, 0), 0.3 * math.sin(orrery.time() / 6)) * vec3(0, 15, 22)
  end
  local place = own.transform.position
  return vec3(place.x * 0.2, 0, place.z * 0.2 + 0.4), vec3(0, 15, 14.5)
end

function M.present(self, dt)
  local seat, locals = orrery.local_player(), self.locals
  local own = seat and seats.robot(seat)
  local focus, offset = wanted_view(own)
  local share = math.min(1, 4 * dt)
  locals.focus = (locals.focus or focus):lerp(focus, share)
  locals.offset = (locals.offset or offset):lerp(offset, share)

  local jolt = own and orrery.world.flow.phase == "playing" and math.max(0, own.robot.stunned - 0.5) or 0
  local shake = vec3(math.sin(orrery.time() * 70), math.cos(orrery.time() * 55), 0) * jolt
  orrery.world.local_camera = {
    entity = self,
    posed = true,
    position = locals.focus + locals.offset + shake,
    rotation = orrery.facing(-locals.offset),
  }
  orrery.world.local_audio.listener = own or self
end

return M
