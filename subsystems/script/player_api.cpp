// A player's actions, and what presentation may ask of the match and of the program.
#include "api.hpp"

namespace orrery::script {
namespace {

std::uint32_t need_player(Runtime& runtime, int index) {
    if (lua_isnoneornil(runtime.lua(), index)) {
        return runtime.presents() ? runtime.services().net_status().local_player : 0;
    }
    return static_cast<std::uint32_t>(
        need_integer(runtime.lua(), index, "a player", 0, ORR_MAX_PLAYERS - 1));
}

/// Whether the local player is meant, and has no seat whose actions the world could tell.
bool is_unseated(Runtime& runtime) {
    if (!runtime.presents() || !lua_isnoneornil(runtime.lua(), 2)) {
        return false;
    }
    const std::uint32_t state = runtime.services().net_status().state;
    return state == ORR_NET_WAITING || state == ORR_NET_WATCHING;
}

Action read_action(lua_State* lua) {
    Runtime& runtime = Runtime::in_call(lua);
    if (runtime.services().input == nullptr) {
        throw Error("the scene has no input subsystem");
    }
    const std::string_view name = need_text(lua, 1, "an action");
    runtime.services().scene_files.check_action(name);
    if (const orr_net* net = runtime.services().net; is_unseated(runtime)) {
        return {net->read_unseated(net, to_abi(name))};
    }
    return Input(*runtime.services().input).action(name, need_player(runtime, 2));
}

int input(lua_State* lua) {
    lua_pushnumber(lua, read_action(lua).value);
    return 1;
}

int down(lua_State* lua) {
    lua_pushboolean(lua, static_cast<int>(read_action(lua).down()));
    return 1;
}

template <bool (Action::*InTick)() const, bool FrameEdges::Edges::* InFrame>
int edge(lua_State* lua) {
    const Action action = read_action(lua);
    Runtime& runtime = Runtime::of(lua);
    lua_pushboolean(lua, static_cast<int>(runtime.presents() && !is_unseated(runtime)
                                              ? runtime.services().edges.of(
                                                    text_at(lua, 1), need_player(runtime, 2)).*
                                                    InFrame
                                              : (action.*InTick)()));
    return 1;
}

Services& presenting(lua_State* lua, std::string_view deed) {
    Runtime& runtime = Runtime::in_call(lua);
    runtime.need_presentation(deed);
    return runtime.services();
}

int local_player(lua_State* lua) {
    const orr_net_status status = presenting(lua, "know the local player").net_status();
    status.state == ORR_NET_WATCHING ? lua_pushnil(lua) : lua_pushinteger(lua, status.local_player);
    return 1;
}

int status(lua_State* lua) {
    constexpr std::array states{"offline", "waiting", "playing", "watching"};
    const orr_net_status status = presenting(lua, "use the network").net_status();
    lua_newtable(lua);
    push(lua, states.at(status.state));
    lua_setfield(lua, -2, "state");
    lua_pushinteger(lua, status.players);
    lua_setfield(lua, -2, "players");
    lua_pushinteger(lua, status.connected);
    lua_setfield(lua, -2, "connected");
    lua_pushnumber(lua, status.ping_seconds);
    lua_setfield(lua, -2, "ping");
    for (const auto& [name, text] :
         {std::pair{"address", status.address}, std::pair{"error", status.error}}) {
        text.size != 0 ? push(lua, view(text)) : lua_pushnil(lua);
        lua_setfield(lua, -2, name);
    }
    return 1;
}

/// Returns true to the script, or nil and the reason.
template <class Table, class Request>
int request(lua_State* lua, const Table* Services::* service, const Request& make) {
    const Table* table = presenting(lua, "ask anything of the host").*service;
    try {
        if (table == nullptr) {
            throw Error("this host cannot do that");
        }
        make(*table);
    } catch (const Error& error) {
        lua_pushnil(lua);
        push(lua, error.what());
        return 2;
    }
    lua_pushboolean(lua, 1);
    return 1;
}

int host(lua_State* lua) {
    const orr_str address = to_abi(need_text(lua, 1, "an address"));
    const auto players = static_cast<std::uint32_t>(
        lua_isnoneornil(lua, 2) ? 2 : need_integer(lua, 2, "the players", 0, ORR_MAX_PLAYERS));
    return request(lua, &Services::net,
                   [&](const orr_net& net) { call(net, &orr_net::host, address, players); });
}

int join(lua_State* lua) {
    const orr_str address = to_abi(need_text(lua, 1, "an address"));
    return request(lua, &Services::net,
                   [&](const orr_net& net) { call(net, &orr_net::join, address); });
}

int leave(lua_State* lua) {
    return request(lua, &Services::net, [](const orr_net& net) { net.leave(&net); });
}

int quit(lua_State* lua) {
    return request(lua, &Services::shell, [](const orr_shell& shell) { shell.quit(&shell); });
}

template <auto Function> int with_slot(lua_State* lua) {
    const orr_str slot = to_abi(need_text(lua, 1, "a slot"));
    return request(lua, &Services::shell,
                   [&](const orr_shell& shell) { call(shell, Function, slot); });
}

int has_save(lua_State* lua) {
    const orr_shell* shell = presenting(lua, "look for a save").shell;
    const orr_str slot = to_abi(need_text(lua, 1, "a slot"));
    lua_pushboolean(lua, static_cast<int>(shell != nullptr && shell->has_save(shell, slot)));
    return 1;
}

/// With no argument, it only asks.
int full_screen(lua_State* lua) {
    if (lua_isnoneornil(lua, 1)) {
        const orr_shell* shell = presenting(lua, "ask about the window").shell;
        lua_pushboolean(lua, static_cast<int>(shell != nullptr && shell->is_full_screen(shell)));
        return 1;
    }
    return request(lua, &Services::shell, [&](const orr_shell& shell) {
        shell.set_full_screen(&shell, lua_toboolean(lua, 1) != 0);
    });
}

} // namespace

void add_player_api(lua_State* lua) {
    add_function<input>(lua, "input");
    add_function<down>(lua, "down");
    add_function<edge<&Action::pressed, &FrameEdges::Edges::pressed>>(lua, "pressed");
    add_function<edge<&Action::released, &FrameEdges::Edges::released>>(lua, "released");
    add_function<local_player>(lua, "local_player");

    lua_newtable(lua);
    add_function<status>(lua, "status");
    add_function<host>(lua, "host");
    add_function<join>(lua, "join");
    add_function<leave>(lua, "leave");
    lua_setfield(lua, -2, "net");

    lua_newtable(lua);
    add_function<quit>(lua, "quit");
    add_function<with_slot<&orr_shell::save>>(lua, "save");
    add_function<with_slot<&orr_shell::load>>(lua, "load");
    add_function<has_save>(lua, "has_save");
    add_function<full_screen>(lua, "full_screen");
    lua_setfield(lua, -2, "shell");
}

} // namespace orrery::script
