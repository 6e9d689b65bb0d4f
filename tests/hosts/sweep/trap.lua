local M = {}

-- The counts that make the plugin "misbehaves" fail.
local NATIVE = { writes_nan = 1, throws = 2, bad_address = 3, aborts = 4, exits = 5, spins = 6, waits = 7 }
local MIXED = { "assertion", "script_error", "writes_nan", "bad_address" }

local function spring(self, way)
  if way == "assertion" then
    self.vars.sprung = true
  elseif way == "script_error" then
    error("the trap sprang at " .. self.vars.sum)
  elseif way == "bytes" then
    error("<\255&\1>")
  elseif way == "endless" then
    repeat until false
  else
    self.gauge.count = NATIVE[way] or 0
  end
end

function M.start(self)
  assert(self.vars.way ~= "at_start", "the trap is broken")
  if self.vars.way == "mixed" then
    self.vars.way = MIXED[math.random(#MIXED)]
  end
end

function M.tick(self)
  self.vars.sum = self.vars.sum + math.random() + orrery.input("stick")
  if orrery.down("arm") and orrery.pressed("fire") then
    spring(self, self.vars.way)
  end
end

return M
