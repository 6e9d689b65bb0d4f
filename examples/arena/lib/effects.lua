local M = {}

-- A puff of sparks. `emitter` may change the fields of the prefab's.
function M.burst(position, color, emitter)
  local burst = orrery.spawn("prefabs/burst.toml", { transform = { position = position }, emitter = emitter })
  burst.emitter = {
    start_tick = orrery.tick(),
    start_color = { color[1], color[2], color[3], 1 },
    end_color = { color[1], color[2], color[3], 0 },
  }
end

function M.sound(entity, file, pitch)
  entity:play_sound(file, { radius = 7, pitch = pitch })
end

return M
