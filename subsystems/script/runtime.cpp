#include "runtime.hpp"

#include "api.hpp"
#include "fields.hpp"
#include "prelude.hpp"
#include "tagged_values.hpp"

#include <fmt/core.h>

#include <cmath>

namespace orrery::script {
namespace {

constexpr std::string_view part_names = "xyzw";

const orr_state* state_of(const Services* services) {
    return services != nullptr ? &services->world.abi() : nullptr;
}

template <double (*Function)(double)> int of_number(lua_State* lua) {
    lua_pushnumber(lua, Function(luaL_checknumber(lua, 1)));
    return 1;
}

double square_root(double number) {
    return std::sqrt(number);
}

int set_metatable(lua_State* lua) {
    lua_setmetatable(lua, 1);
    return 1;
}

int set_raw(lua_State* lua) {
    lua_rawset(lua, 1);
    return 0;
}

template <int Type> int has_type(lua_State* lua) {
    lua_pushboolean(lua, static_cast<int>(lua_type(lua, 1) == Type));
    return 1;
}

int fail(lua_State* lua) {
    throw Error(std::string(text_at(lua, 1)));
}

} // namespace

Runtime::Nesting::Nesting(Runtime& runtime) : depth_(&runtime.depth_) {
    if (*depth_ > 2 * ORR_MAX_TABLE_DEPTH) {
        runtime.sandbox_.stop(
            "a table cannot be stored or copied: it holds itself, or nests without end");
    }
    ++*depth_;
}

Runtime::Runtime(Services* services, Sandbox::Reader reader)
    : services_(services), sandbox_(std::move(reader), {}), lua_(sandbox_.lua()),
      catalogue_(state_of(services), lua_), rows_(state_of(services)) {
    *static_cast<Runtime**>(lua_getextraspace(lua_)) = this;
    if (services_ != nullptr) {
        table_count_ = world().abi().table_count(&world().abi());
    }
    sandbox_.enter([this] { install(); });
}

void Runtime::install() {
    sandbox_.push_trusted(prelude);
    lua_newtable(lua_);
    add_function<set_metatable>(lua_, "setmetatable");
    add_function<set_raw>(lua_, "rawset");
    add_function<fail>(lua_, "fail");
    add_function<has_type<LUA_TNUMBER>>(lua_, "is_number");
    add_function<has_type<LUA_TTABLE>>(lua_, "is_table");
    add_function<of_number<square_root>>(lua_, "sqrt");
    add_function<of_number<orr_sin>>(lua_, "sin");
    add_function<of_number<orr_cos>>(lua_, "cos");
    add_function<parts_to_string>(lua_, "to_string");
    add_function<join_texts>(lua_, "join_texts");
    lua_call(lua_, 1, 1);
    const int library = lua_gettop(lua_);
    vector_ = take_class(library, "vec3");
    rotation_ = take_class(library, "quat");

    install_references(*this);
    install_entities(*this);
    lua_newtable(lua_);
    add_world_api(lua_);
    add_event_api(*this);
    add_physics_api(*this);
    add_player_api(lua_);
    for (const char* name : {"around", "facing"}) {
        lua_getfield(lua_, library, name);
        lua_setfield(lua_, -2, name);
    }
    sandbox_.add_global("orrery");
    install_library(*this);
    lua_settop(lua_, library - 1);
}

Runtime::Class Runtime::take_class(int library, const char* name) {
    lua_getfield(lua_, library, name);
    Class type;
    lua_getfield(lua_, -1, "metatable");
    type.metatable = luaL_ref(lua_, LUA_REGISTRYINDEX);
    lua_getfield(lua_, -1, "methods");
    type.methods = luaL_ref(lua_, LUA_REGISTRYINDEX);
    lua_getfield(lua_, -1, "make");
    sandbox_.add_global(name);
    lua_pop(lua_, 1);
    return type;
}

Runtime& Runtime::in_call(lua_State* lua) {
    Runtime& runtime = of(lua);
    if (runtime.is_aloof_ || runtime.services_ == nullptr || runtime.sandbox_.is_loading()) {
        throw Error("the world is out of reach while a file loads; use it in start or tick");
    }
    return runtime;
}

bool Runtime::is_current() const {
    return table_count_ == world().abi().table_count(&world().abi());
}

void Runtime::run(const Tick& tick, bool presents, std::string_view stream,
                  const std::function<void()>& body) {
    tick_ = tick;
    presents_ = presents;
    stream_ = stream;
    has_settled_ = false;
    self_ = {};
    file_ = {};
    despawned_.clear();
    rows_.begin(presents);
    try {
        sandbox_.enter(body);
    } catch (const ScriptError& error) {
        sandbox_.enter([this] { variables_.discard(); });
        const std::string_view source = error.file().empty() ? file_ : error.file();
        const bool names_it = std::string_view(error.what()).find(source) != std::string_view::npos;
        const orr_host& host = services_->host.abi();
        host.blame(&host, to_abi(self_), to_abi(source), to_abi(error.traceback()));
        throw Error(names_it ? error.what() : fmt::format("{}: {}", source, error.what()));
    }
}

void Runtime::need_tick(std::string_view deed) const {
    if (presents_) {
        throw Error(
            fmt::format("present cannot {}, which would change the world; do that in tick", deed));
    }
}

void Runtime::need_presentation(std::string_view deed) const {
    if (!presents_) {
        throw Error(fmt::format("only present can {}, since that differs between players", deed));
    }
}

std::uint64_t Runtime::random_bits() {
    if (draws_ == 0) {
        const std::uint64_t frame = std::bit_cast<std::uint32_t>(tick_.fraction);
        random_state_ = orr_splitmix64(
            orr_random_state(tick_.seed, to_abi(stream_), tick_.number, Handle::of(self_).bits),
            occasion_ ^ frame << 32U);
    }
    return orr_splitmix64(random_state_, draws_++);
}

Text Runtime::keep(std::string_view content) {
    sandbox_.charge(32 + std::ssize(content) / 4);
    return world().store(content);
}

void Runtime::settle() {
    world().settle();
    rows_.moved();
    has_settled_ = true;
}

void Runtime::log(std::string_view line) const {
    if (services_ != nullptr) {
        services_->host.info(line);
    }
}

void Runtime::despawn(Entity entity) {
    if (is_alive(entity)) {
        world().despawn(entity);
        despawned_.insert(entity);
    }
}

bool Runtime::is_in_despawned(Entity entity) const {
    const orr_state& state = world().abi();
    const Read<Parent> parents(world(), state.find_table(&state, schema_of<Parent>.name));
    while (!despawned_.contains(entity)) {
        const Parent* parent = parents.find(entity);
        if (parent == nullptr) {
            return false;
        }
        entity = parent->entity;
    }
    return true;
}

void Runtime::push_parts(std::span<const double> parts, const Class& type) {
    lua_createtable(lua_, 0, static_cast<int>(parts.size()));
    for (std::size_t index = 0; index < parts.size(); ++index) {
        push(lua_, part_names.substr(index, 1));
        lua_pushnumber(lua_, parts[index]);
        lua_rawset(lua_, -3);
    }
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, type.metatable);
    lua_setmetatable(lua_, -2);
}

void Runtime::push_vector(DVec3 vector) {
    push_parts(std::array{vector.x, vector.y, vector.z}, vector_);
}

void Runtime::push_rotation(Quat rotation) {
    push_parts(std::array<double, 4>{rotation.x, rotation.y, rotation.z, rotation.w}, rotation_);
}

void Runtime::push_method(const Place& vector, int key) {
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, (vector.is(ORR_TYPE_QUAT) ? rotation_ : vector_).methods);
    sandbox_.unwrap(lua_gettop(lua_));
    lua_pushvalue(lua_, key);
    lua_rawget(lua_, -2);
    lua_remove(lua_, -2);
}

bool Runtime::has_type_name(int index, std::string_view name) const {
    if (!lua_istable(lua_, index) || luaL_getmetafield(lua_, index, "__name") == LUA_TNIL) {
        return false;
    }
    const bool matches = lua_type(lua_, -1) == LUA_TSTRING && text_at(lua_, -1) == name;
    lua_pop(lua_, 1);
    return matches;
}

bool Runtime::is_own_table(int index) const {
    if (!lua_istable(lua_, index)) {
        return false;
    }
    const int top = lua_gettop(lua_);
    lua_pushvalue(lua_, index);
    sandbox_.unwrap(top + 1);
    const bool is_own = lua_rawequal(lua_, index, top + 1) != 0 &&
                        luaL_getmetafield(lua_, top + 1, Sandbox::sealed_mark) == LUA_TNIL;
    lua_settop(lua_, top);
    return is_own;
}

void Runtime::need_parts(int index, std::string_view what, std::span<double> parts) {
    luaL_checkstack(lua_, 4, nullptr);
    push_copy(index);
    if (!lua_istable(lua_, -1)) {
        refuse(lua_, index, what, parts.size() == 3 ? "a vector" : "a rotation");
    }
    sandbox_.unwrap(lua_gettop(lua_));
    for (std::size_t part = 0; part < parts.size(); ++part) {
        if (push_raw_field(lua_, -1, part_names.substr(part, 1)) == LUA_TNIL) {
            lua_pop(lua_, 1);
            lua_rawgeti(lua_, -1, static_cast<lua_Integer>(part) + 1);
        }
        parts[part] = lua_tonumber(lua_, -1);
        if (lua_type(lua_, -1) != LUA_TNUMBER || !std::isfinite(parts[part])) {
            refuse(lua_, -1, fmt::format("the {} of {}", part_names[part], what),
                   "a finite number");
        }
        lua_pop(lua_, 1);
    }
    lua_pop(lua_, 1);
}

DVec3 Runtime::need_vector(int index, std::string_view what) {
    std::array<double, 3> parts{};
    need_parts(index, what, parts);
    return {parts[0], parts[1], parts[2]};
}

Quat Runtime::need_rotation(int index, std::string_view what) {
    std::array<double, 4> parts{};
    need_parts(index, what, parts);
    return unit_rotation({static_cast<float>(parts[0]), static_cast<float>(parts[1]),
                          static_cast<float>(parts[2]), static_cast<float>(parts[3])},
                         what);
}

void Runtime::push_copy(int index) {
    const Handle handle = lua_islightuserdata(lua_, index) ? Handle::at(lua_, index) : Handle{};
    if (handle.kind() == Handle::Kind::place) {
        const Place& place = catalogue_.place(handle.place());
        if (!place.is_vector()) {
            variables_.store_in(handle.index());
        }
        push_plain(*this, place, rows_.read(handle.index()) + handle.offset());
    } else if (handle.kind() == Handle::Kind::variables) {
        push_item(*this, {ORR_TAG_TABLE, variables_.entries(handle)});
    } else if (handle.kind() == Handle::Kind::world) {
        throw Error("orrery.world cannot be copied; name one of its singletons");
    } else if (is_mirror(index)) {
        lua_getmetatable(lua_, index);
        lua_rawgetp(lua_, -1, &copier_key);
        lua_remove(lua_, -2);
        lua_call(lua_, 0, 1);
    } else {
        lua_pushvalue(lua_, index);
    }
}

bool Runtime::is_mirror(int index) const {
    if (!lua_istable(lua_, index) || lua_getmetatable(lua_, index) == 0) {
        return false;
    }
    const bool has_copier = lua_rawgetp(lua_, -1, &copier_key) != LUA_TNIL;
    lua_pop(lua_, 2);
    return has_copier;
}

void Runtime::push_deep_copy(int index) {
    luaL_checkstack(lua_, 8, nullptr);
    if (!lua_istable(lua_, index) || is_mirror(index)) {
        push_copy(index);
        return;
    }
    const Nesting nesting(*this);
    lua_newtable(lua_);
    const int copy = lua_gettop(lua_);
    each_entry(index, [&](int key, int value) {
        lua_pushvalue(lua_, key);
        push_deep_copy(value);
        lua_rawset(lua_, copy);
    });
    if (is_vector(index) || is_rotation(index)) {
        lua_rawgeti(lua_, LUA_REGISTRYINDEX, (is_vector(index) ? vector_ : rotation_).metatable);
        lua_setmetatable(lua_, copy);
    }
}

} // namespace orrery::script
