-- Vectors and rotations. They are plain tables, and take anything with the same parts as an operand.
local given = ...
local setmetatable, rawset, fail = given.setmetatable, given.rawset, given.fail
local is_number, are_numbers, to_string = given.is_number, given.are_numbers, given.to_string
local is_table, is_reference = given.is_table, given.is_reference
local sqrt, sin, cos = given.sqrt, given.sin, given.cos

local function class(name, parts)
  local methods = {}
  local metatable = { __name = name, __metatable = name, __sealed = true, __concat = given.join_texts }
  local function lacks(key)
    fail(given.join_texts("a " .. name .. " has no part ", key))
  end

  function metatable.__index(self, key)
    local part = parts[key]
    if part then
      return self[part]
    end
    local method = methods[key]
    if method == nil and not is_number(key) then
      lacks(key)
    end
    return method
  end
  function metatable.__newindex(self, key, value)
    for number = 1, #parts do
      if key == number or key == parts[number] then
        return rawset(self, parts[number], value)
      end
    end
    lacks(key)
  end
  function metatable.__len()
    return #parts
  end
  return metatable, methods
end

local Vector, vector = class("vec3", { "x", "y", "z" })
local Rotation, rotation = class("quat", { "x", "y", "z", "w" })

local function new_vector(x, y, z)
  return setmetatable({ x = x, y = y, z = z }, Vector)
end

local function new_rotation(x, y, z, w)
  return setmetatable({ x = x, y = y, z = z, w = w }, Rotation)
end

-- One number fills all three parts. A table may leave out parts, and may be a colour.
local function vec3(x, y, z)
  if y == nil and z == nil then
    if x == nil or is_number(x) then
      x = x or 0
      y, z = x, x
    elseif is_table(x) and #x == 0 then
      x, y, z = x.x or x.r, x.y or x.g, x.z or x.b
      if x or y or z then
        x, y, z = x or 0, y or 0, z or 0
      end
    elseif is_table(x) or is_reference(x) then
      x, y, z = x[1], x[2], x[3] or 0
    end
  end
  if not are_numbers(x, y, z) then
    fail("vec3 takes three numbers, one number, a vector or nothing")
  end
  return new_vector(x + 0.0, y + 0.0, z + 0.0)
end

local function quat(x, y, z, w)
  if y == nil and z == nil and w == nil then
    if x == nil then
      return new_rotation(0.0, 0.0, 0.0, 1.0)
    elseif is_table(x) and #x == 0 then
      x, y, z, w = x.x, x.y, x.z, x.w
    elseif is_table(x) or is_reference(x) then
      x, y, z, w = x[1], x[2], x[3], x[4]
    end
  end
  if not are_numbers(x, y, z, w) then
    fail("quat takes four numbers, a rotation or nothing; orrery.around makes one from an angle")
  end
  return new_rotation(x + 0.0, y + 0.0, z + 0.0, w + 0.0)
end

function Vector.__add(a, b)
  return new_vector(a.x + b.x, a.y + b.y, a.z + b.z)
end

function Vector.__sub(a, b)
  return new_vector(a.x - b.x, a.y - b.y, a.z - b.z)
end

function Vector.__unm(a)
  return new_vector(-a.x, -a.y, -a.z)
end

function Vector.__mul(a, b)
  if is_number(b) then
    return new_vector(a.x * b, a.y * b, a.z * b)
  elseif is_number(a) then
    return new_vector(a * b.x, a * b.y, a * b.z)
  end
  return new_vector(a.x * b.x, a.y * b.y, a.z * b.z)
end

function Vector.__div(a, b)
  if not is_number(b) then
    fail("a vector can be divided only by a number")
  end
  return new_vector(a.x / b, a.y / b, a.z / b)
end

function Vector.__tostring(a)
  return to_string("vec3", a.x, a.y, a.z)
end

local function dot(a, b)
  return a.x * b.x + a.y * b.y + a.z * b.z
end

local function cross(a, b)
  return new_vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
end

local function scaled(a, factor)
  return new_vector(a.x * factor, a.y * factor, a.z * factor)
end

vector.dot = dot
vector.cross = cross

function vector.length_squared(a)
  return dot(a, a)
end

function vector.length(a)
  return sqrt(dot(a, a))
end

function vector.distance(a, b)
  local x, y, z = a.x - b.x, a.y - b.y, a.z - b.z
  return sqrt(x * x + y * y + z * z)
end

-- The zero vector stays zero.
function vector.normalized(a)
  local length = sqrt(dot(a, a))
  if length == 0 then
    return new_vector(0.0, 0.0, 0.0)
  end
  return new_vector(a.x / length, a.y / length, a.z / length)
end

function vector.clamped(a, longest)
  local length = sqrt(dot(a, a))
  return scaled(a, length > longest and longest / length or 1)
end

function vector.lerp(a, b, share)
  return new_vector(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share)
end

function vector.equals(a, b)
  return a.x == b.x and a.y == b.y and a.z == b.z
end

function vector.unpack(a)
  return a.x, a.y, a.z
end

local function unit_rotation(x, y, z, w)
  local length = sqrt(x * x + y * y + z * z + w * w)
  if length == 0 then
    return quat()
  end
  return new_rotation(x / length, y / length, z / length, w / length)
end

-- Rotates by `b` and then by `a`; or rotates the vector `b`.
function Rotation.__mul(a, b)
  local parts = #b
  if parts == 4 or (parts == 0 and b.w) then
    return new_rotation(
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
      a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
      a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
      a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z
    )
  end
  local twice = scaled(cross(a, b), 2)
  return b + scaled(twice, a.w) + cross(a, twice)
end

function Rotation.__tostring(a)
  return to_string("quat", a.x, a.y, a.z, a.w)
end

function rotation.inverse(a)
  return new_rotation(-a.x, -a.y, -a.z, a.w)
end

function rotation.normalized(a)
  return unit_rotation(a.x, a.y, a.z, a.w)
end

-- Goes the shorter way round.
function rotation.lerp(a, b, share)
  local rest = 1 - share
  local part = dot(a, b) + a.w * b.w < 0 and -share or share
  local x, y, z = a.x * rest + b.x * part, a.y * rest + b.y * part, a.z * rest + b.z * part
  return unit_rotation(x, y, z, a.w * rest + b.w * part)
end

local function around(axis, radians)
  local part = scaled(vector.normalized(vec3(axis)), sin(radians / 2))
  return unit_rotation(part.x, part.y, part.z, cos(radians / 2))
end

-- A turn about Y and then one about X, each built from the half of its angle.
local function facing(direction)
  local x, y, z = vector.unpack(vec3(direction))
  local level = sqrt(x * x + z * z)
  local yaw = (x == 0 and z > 0) and quat(0, 1, 0, 0) or unit_rotation(0, -x, 0, level - z)
  return yaw * unit_rotation(y, 0, 0, level + sqrt(level * level + y * y))
end

return {
  vec3 = { make = vec3, metatable = Vector, methods = vector },
  quat = { make = quat, metatable = Rotation, methods = rotation },
  around = around,
  facing = facing,
}
