local M = {}

-- For `present`. Shows an element of screens.toml to this player alone, with some fields changed.
function M.show(name, fields)
  local element = orrery.find(name)
  element.local_hud = orrery.copy(element.hud)
  element.local_hud = fields
end

return M
