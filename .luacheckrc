std = "lua54"
max_line_length = 120
read_globals = {
  "vec3",
  "quat",
  orrery = { other_fields = true, fields = { world = { read_only = false, other_fields = true } } },
}

-- The annotations declare functions and never run.
files["subsystems/script/orrery.lua"] = { globals = { "orrery", "vec3", "quat" }, ignore = { "212", "241" } }
