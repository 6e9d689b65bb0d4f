std = "lua54"
max_line_length = 120
read_globals = { "orrery", "vec3", "quat" }

-- The annotations declare functions and never run.
files["subsystems/script/orrery.lua"] = { globals = { "orrery", "vec3", "quat" }, ignore = { "212", "241" } }
