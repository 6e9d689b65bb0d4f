// Signals, timers, sounds and other events.
#include "api.hpp"

#include "fields.hpp"
#include "tagged_values.hpp"

#include <orrery/components/audio.hpp>

#include <cmath>

namespace orrery::script {
namespace {

constexpr std::int64_t event_cost = 100;

/// The name and the data are the arguments from `first` on.
void send_to(lua_State* lua, Entity target, int first) {
    Runtime& runtime = Runtime::in_call(lua);
    runtime.need_tick("send a signal");
    runtime.sandbox().charge(event_cost);
    runtime.quota().count_event();
    lua_settop(lua, first + 1);
    runtime.services().signals.emit({runtime.keep(need_text(lua, first, "a signal's name")),
                                     runtime.self(), target,
                                     to_tagged(runtime, first + 1, "data")});
}

int send(lua_State* lua) {
    send_to(lua, need_self(lua), 2);
    return 0;
}

int broadcast(lua_State* lua) {
    send_to(lua, {}, 1);
    return 0;
}

Text need_timer_name(Runtime& runtime, int index) {
    runtime.sandbox().charge(event_cost);
    return runtime.keep(need_text(runtime.lua(), index, "a timer's name"));
}

template <bool Repeats> int set_timer(lua_State* lua) {
    Runtime& runtime = Runtime::of(lua);
    runtime.need_tick("set a timer");
    const Entity entity = need_living_self(lua);
    const double seconds = need_number(lua, 2, "a timer's seconds");
    lua_settop(lua, 4);
    const Text name = need_timer_name(runtime, 3);
    const Tagged data = to_tagged(runtime, 4, "data");

    const WorldClock clock = runtime.services().clock.get();
    const auto ticks =
        static_cast<std::uint64_t>(std::clamp(std::round(seconds * clock.tick_rate), 1.0, 0x1p53));
    runtime.timers().set(runtime.services().timers,
                         {entity, name, data, clock.tick + ticks, Repeats ? ticks : 0});
    runtime.rows().moved();
    return 0;
}

int cancel(lua_State* lua) {
    Runtime& runtime = Runtime::of(lua);
    runtime.need_tick("cancel a timer");
    const Entity entity = need_self(lua);
    runtime.timers().cancel(runtime.services().timers, entity, need_timer_name(runtime, 2));
    runtime.rows().moved();
    return 0;
}

int time_left(lua_State* lua) {
    Runtime& runtime = Runtime::of(lua);
    const Services& services = runtime.services();
    const Entity entity = need_self(lua);
    const std::optional<std::uint32_t> row =
        runtime.timers().find(services.timers, entity, need_timer_name(runtime, 2));
    if (!row || !runtime.is_alive(entity)) {
        lua_pushnil(lua);
        return 1;
    }
    const WorldClock clock = services.clock.get();
    const std::uint64_t due = std::max(services.timers.at(*row)->due, clock.tick);
    lua_pushnumber(lua, static_cast<double>(due - clock.tick) / clock.tick_rate);
    return 1;
}

/// Emits `row`, after setting the fields that the argument names.
void emit_row(Runtime& runtime, const Table& table, std::byte* row, int fields) {
    runtime.rows().check_writable(table);
    runtime.sandbox().charge(event_cost);
    runtime.quota().count_event();
    if (!lua_isnoneornil(runtime.lua(), fields)) {
        write_field(runtime, *table.row, {.memory = row}, fields);
    }
    runtime.world().abi().emit(&runtime.world().abi(), table.id, row, 1);
}

int emit(lua_State* lua) {
    Runtime& runtime = Runtime::in_call(lua);
    const Table& table =
        runtime.catalogue().table(need_text(lua, 1, "an event's table"), ORR_TABLE_EVENT);
    alignas(8) std::array<std::byte, ORR_MAX_ROW_SIZE> row{};
    std::memcpy(row.data(), table.schema->layout->defaults, table.schema->layout->size);
    emit_row(runtime, table, row.data(), 2);
    return 0;
}

/// The file and the fields are the arguments from `first` on.
void play_from(lua_State* lua, Entity entity, int first) {
    Runtime& runtime = Runtime::in_call(lua);
    runtime.need_tick("play a sound");
    lua_settop(lua, first + 1);
    PlaySound sound{.file = {runtime.keep(need_text(lua, first, "a sound's file"))}};
    if (entity && runtime.world().alive(entity)) {
        // The place serves if the entity goes in this very tick, as a pickup does.
        sound.position = runtime.world().world_transform(entity).position;
        sound.entity = runtime.is_despawned(entity) ? Entity{} : entity;
    } else if (lua_istable(lua, first + 1)) {
        runtime.sandbox().unwrap(first + 1);
        sound.spatial = push_raw_field(lua, first + 1, "position") != LUA_TNIL ||
                        push_raw_field(lua, first + 1, "entity") != LUA_TNIL;
    } else {
        sound.spatial = false;
    }
    emit_row(runtime, runtime.catalogue().table("play_sound", ORR_TABLE_EVENT),
             reinterpret_cast<std::byte*>(&sound), first + 1);
}

int play_sound_from(lua_State* lua) {
    play_from(lua, need_self(lua), 2);
    return 0;
}

int play_sound(lua_State* lua) {
    play_from(lua, {}, 1);
    return 0;
}

} // namespace

void add_event_api(Runtime& runtime) {
    add_function<broadcast>(runtime.lua(), "send");
    add_function<emit>(runtime.lua(), "emit");
    add_function<play_sound>(runtime.lua(), "play_sound");
    add_method<send>(runtime, "send");
    add_method<set_timer<false>>(runtime, "after");
    add_method<set_timer<true>>(runtime, "every");
    add_method<cancel>(runtime, "cancel");
    add_method<time_left>(runtime, "time_left");
    add_method<play_sound_from>(runtime, "play_sound");
}

} // namespace orrery::script
