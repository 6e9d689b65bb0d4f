---@meta
-- What Orrery gives a script, for the Lua language server. It is never run.

---@class vec3
---@field x number
---@field y number
---@field z number
---@operator add(vec3): vec3
---@operator sub(vec3): vec3
---@operator mul(number|vec3): vec3
---@operator div(number): vec3
---@operator unm: vec3
local Vector = {}

---Takes three numbers, one for all three, a vector, or nothing.
---@param x? number|vec3|number[]
---@param y? number
---@param z? number
---@return vec3
function vec3(x, y, z) end

---@return number
function Vector:length() end

---@return number
function Vector:length_squared() end

---The zero vector stays zero.
---@return vec3
function Vector:normalized() end

---@param other vec3
---@return number
function Vector:dot(other) end

---@param other vec3
---@return vec3
function Vector:cross(other) end

---@param other vec3
---@return number
function Vector:distance(other) end

---@param other vec3
---@param share number
---@return vec3
function Vector:lerp(other, share) end

---Shortened to a length, if it is longer.
---@param length number
---@return vec3
function Vector:clamped(length) end

---@param other vec3
---@return boolean
function Vector:equals(other) end

---@return number x, number y, number z
function Vector:unpack() end

---@class quat
---@field x number
---@field y number
---@field z number
---@field w number
---@operator mul(quat): quat
---@operator mul(vec3): vec3
local Rotation = {}

---With no arguments, no rotation.
---@param x? number|quat|number[]
---@param y? number
---@param z? number
---@param w? number
---@return quat
function quat(x, y, z, w) end

---@return quat
function Rotation:inverse() end

---@return quat
function Rotation:normalized() end

---Goes the shorter way round.
---@param other quat
---@param share number
---@return quat
function Rotation:lerp(other, share) end

---@class Transform
---@field position vec3
---@field rotation quat
---@field scale vec3

---@class Velocity
---@field linear vec3
---@field angular vec3

---Any component is a field of an entity, and is nil if the entity lacks it.
---@class Entity
---@field vars table What its script keeps in the world.
---@field locals table What its script keeps for this player. In `present` only.
---@field name? string
---@field parent? Entity
---@field alive boolean
---@field transform Transform
---@field velocity Velocity
---@field [string] any
local Entity = {}

---It gets no more calls, and goes with its children when the scripts' turn ends.
function Entity:despawn() end

---@return Entity[]
function Entity:children() end

---@return vec3
function Entity:world_position() end

---@return quat
function Entity:world_rotation() end

---@param impulse vec3
---@param point? vec3 The centre of mass unless given.
function Entity:apply_impulse(impulse, point) end

---@param force vec3
---@param point? vec3 The centre of mass unless given.
function Entity:apply_force(force, point) end

---@param name string
---@param fields? { speed?: number, fade?: number, start?: number, loop?: boolean, restart?: boolean }
function Entity:play_clip(name, fields) end

---@class SoundFields
---@field position? vec3
---@field volume? number
---@field pitch? number
---@field radius? number
---@field rolloff? number
---@field spatial? boolean
---@field bus? "effects"|"music"|"speech"|"ambience"|"menus"

---@param file string
---@param fields? SoundFields
function Entity:play_sound(file, fields) end

---Its `on_event` gets the signal in the next tick.
---@param name string
---@param data? any
function Entity:send(name, data) end

---Signals the entity once, in place of any timer of that name.
---@param seconds number
---@param name string
---@param data? any
function Entity:after(seconds, name, data) end

---Signals the entity again and again, in place of any timer of that name.
---@param seconds number
---@param name string
---@param data? any
function Entity:every(seconds, name, data) end

---@param name string
function Entity:cancel(name) end

---The seconds until the timer signals, or nil if there is none.
---@param name string
---@return number?
function Entity:time_left(name) end

---@class Event
---@field type string The name of its table: "signal", "contact", and so on.
---@field name? string Of a signal.
---@field sender? Entity
---@field data? any
---@field kind? "begin"|"end"|"hit" Of a contact.
---@field other? Entity The body on the other side of a contact.
---@field [string] any

---What an entity's file returns.
---@class Script
---@field start? fun(self: Entity)
---@field on_event? fun(self: Entity, event: Event)
---@field tick? fun(self: Entity, dt: number)
---@field present? fun(self: Entity, dt: number)

---@class FieldOptions
---@field type "number"|"integer"|"boolean"|"vec3"|"rotation"|"color"|"entity"|"text"|"file"|"any"|"enum"
---@field default? any
---@field min? number
---@field max? number
---@field values? string[]
---@field formerly? string|string[]

---@alias Fields table<string, number|boolean|string|vec3|quat|FieldOptions>

---@class System
---@field query? string[]
---@field without? string[]
---@field each? fun(entity: Entity, ...) Gets each component of the query, and then dt.
---@field run? fun(dt: number)
---@field phase? "startup"|"input"|"logic"|"animate"|"physics"|"react"|"observe"|"present"
---@field before? string|string[]
---@field after? string|string[]

---What a file under a scene's `plugins` returns.
---@class Plugin
---@field components? table<string, Fields>
---@field singletons? table<string, Fields>
---@field events? table<string, Fields>
---@field systems? table<string, System>
---@field behaviour? integer Raised whenever its results change.

---@class Filter
---@field ignore? Entity
---@field mask? integer
---@field sensors? boolean

---@class Hit
---@field entity Entity The body, or the collider if it has none.
---@field collider Entity
---@field point vec3
---@field normal vec3
---@field distance number

orrery = {}

---The singletons, by name.
---@type table<string, table>
orrery.world = {}

---@param name string
---@return Entity?
function orrery.find(name) end

---@param prefab string A scene file.
---@param components? table
---@return Entity
---@overload fun(components?: table): Entity
function orrery.spawn(prefab, components) end

---Gives each entity that has all the components, and those.
---@param ... string
---@return fun(): Entity, ...
function orrery.query(...) end

---@param name string A table that numbers its own rows, or an event.
---@return fun(): integer, table
function orrery.rows(name) end

---@param name string
---@param number integer
---@param fields? table Nil erases the row.
function orrery.set_row(name, number, fields) end

---Plain values, which do not follow later changes.
---@generic T
---@param reference T
---@return T
function orrery.copy(reference) end

---@return integer
function orrery.tick() end

---@return number seconds
function orrery.time() end

---@param axis vec3
---@param radians number
---@return quat
function orrery.around(axis, radians) end

---The turn that points -Z along a direction, with Y up.
---@param direction vec3
---@return quat
function orrery.facing(direction) end

---@param action string
---@param player? integer
---@return number
function orrery.input(action, player) end

---@param action string
---@param player? integer
---@return boolean
function orrery.down(action, player) end

---@param action string
---@param player? integer
---@return boolean
function orrery.pressed(action, player) end

---@param action string
---@param player? integer
---@return boolean
function orrery.released(action, player) end

---@param origin vec3
---@param direction vec3
---@param distance? number
---@param filter? Filter
---@return Hit?
function orrery.cast_ray(origin, direction, distance, filter) end

---@param collider table The fields of a `collider`.
---@param origin vec3|Transform
---@param direction vec3
---@param distance? number
---@param filter? Filter
---@return Hit?
function orrery.cast_shape(collider, origin, direction, distance, filter) end

---@param collider table The fields of a `collider`.
---@param position vec3|Transform
---@param filter? Filter
---@return Hit[]
function orrery.overlap(collider, position, filter) end

---@param file string
---@param fields? SoundFields
function orrery.play_sound(file, fields) end

---Every script's `on_event` gets the signal in the next tick.
---@param name string
---@param data? any
function orrery.send(name, data) end

---@param name string An event's table.
---@param fields? table
function orrery.emit(name, fields) end

---In `present` only. Nil for a spectator.
---@return integer?
function orrery.local_player() end

---In `present` only.
orrery.net = {}

---@class NetStatus
---@field state "offline"|"waiting"|"playing"|"watching"
---@field players integer
---@field connected integer
---@field ping number In seconds.
---@field address? string
---@field error? string

---@return NetStatus
function orrery.net.status() end

---@param address string "HOST:PORT"
---@param players? integer
---@return true?, string? reason
function orrery.net.host(address, players) end

---@param address string "HOST:PORT"
---@return true?, string? reason
function orrery.net.join(address) end

---@return true?, string? reason
function orrery.net.leave() end

---In `present` only.
orrery.shell = {}

---@return true?, string? reason
function orrery.shell.quit() end

---@param slot string
---@return true?, string? reason
function orrery.shell.save(slot) end

---@param slot string
---@return true?, string? reason
function orrery.shell.load(slot) end

---@param slot string
---@return boolean
function orrery.shell.has_save(slot) end

---With no argument, it tells whether the window fills the screen.
---@param on? boolean
---@return boolean?, string? reason
function orrery.shell.full_screen(on) end
