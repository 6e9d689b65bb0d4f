#include "runtime.hpp"

#include "api.hpp"
#include "prelude.hpp"

#include <fmt/core.h>

#include <cmath>

namespace orrery::script {
namespace {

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

int are_numbers(lua_State* lua) {
    bool all = true;
    for (int index = lua_gettop(lua); index > 0; --index) {
        all = all && lua_type(lua, index) == LUA_TNUMBER;
    }
    lua_pushboolean(lua, static_cast<int>(all));
    return 1;
}

int is_reference(lua_State* lua) {
    lua_pushboolean(lua, static_cast<int>(lua_islightuserdata(lua, 1) && !is_entity(lua, 1)));
    return 1;
}

int fail(lua_State* lua) {
    throw Error(std::string(text_at(lua, 1)));
}

} // namespace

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
    add_function<are_numbers>(lua_, "are_numbers");
    add_function<is_reference>(lua_, "is_reference");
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
    quota_.renew();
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
    quota_.count_bytes(content.size());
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

} // namespace orrery::script
