#include "entity_scripts.hpp"

#include "fields.hpp"
#include "module_table.hpp"

#include <orrery/components/physics.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery::script {
namespace {

constexpr std::uint64_t ticking = 0;
constexpr std::uint64_t starting = 1;

/// At startup, `start` may spawn scripts whose `start` spawns more, so many times over.
constexpr int most_rounds = 16;

void find_entities(const Place& place, const std::byte* bytes, std::vector<Entity>& entities) {
    if (place.is(ORR_TYPE_ENTITY)) {
        if (std::ranges::find(entities, load<Entity>(bytes)) == entities.end()) {
            entities.push_back(load<Entity>(bytes));
        }
    } else if (place.is(ORR_TYPE_STRUCT)) {
        for (const Place::Member& member : place.members) {
            find_entities(*member.place, bytes + member.offset, entities);
        }
    }
}

} // namespace

void EntityScripts::run(const Tick& tick, bool presents, const std::function<void()>& body) {
    if (services_->scripts.size() == 0) {
        return;
    }
    if (runtime_.renew()) {
        files_.clear();
    }
    runtime_->run(tick, presents, "script", [&] {
        find_instances();
        body();
    });
}

void EntityScripts::startup(const Tick& tick) {
    run(tick, false, [this] {
        for (int round = 0; round < most_rounds && start_new(); ++round) {
            find_instances();
        }
    });
}

void EntityScripts::tick(const Tick& tick) {
    run(tick, false, [&] {
        start_new();
        deliver_events();
        call_each(&File::tick, tick.dt);
        if (found_in_epoch_ != runtime_->rows().epoch()) {
            find_instances();
            start_new();
        }
    });
}

void EntityScripts::present(const Tick& tick) {
    run(tick, true, [&] { call_each(&File::present, tick.frame_seconds); });
}

EntityScripts::File EntityScripts::load_file(const std::string& name) {
    lua_State* lua = runtime_->lua();
    const Runtime::Aloof aloof(*runtime_);
    runtime_->sandbox().push_file(name);
    if (!lua_istable(lua, -1)) {
        throw Error(fmt::format("{} must return a table of functions, such as tick; does it end "
                                "with \"return M\"?",
                                name));
    }
    for (const char* part : plugin_parts) {
        if (lua_getfield(lua, -1, part) != LUA_TNIL) {
            throw Error(fmt::format("{} declares {}, so it belongs under the scene's plugins, and "
                                    "not on an entity",
                                    name, part));
        }
        lua_pop(lua, 1);
    }
    // Beside a `tick`, a `draw` or a `started` is likely a helper.
    const bool has_tick = lua_getfield(lua, -1, "tick") == LUA_TFUNCTION;
    lua_pop(lua, 1);
    check_near_misses(*runtime_, lua_gettop(lua), LUA_TFUNCTION, name, script_functions,
                      has_tick ? NearMiss::letter_case : NearMiss::any);
    const auto function = [&](const char* key) {
        if (const int type = lua_getfield(lua, -1, key);
            type != LUA_TNIL && type != LUA_TFUNCTION) {
            refuse(lua, -1, fmt::format("the {} of {}", key, name), "a function");
        }
        return luaL_ref(lua, LUA_REGISTRYINDEX);
    };
    File file{name, function("start"), function("on_event"), function("tick"), function("present")};
    lua_pop(lua, 1);
    return file;
}

const EntityScripts::File& EntityScripts::file_for(Entity entity, Text name) {
    auto found = files_.find(name.blob);
    if (found == files_.end()) {
        runtime_->begin_call(entity, starting);
        runtime_->set_file(runtime_->world().text(name));
        found =
            files_.emplace(name.blob, load_file(std::string(runtime_->world().text(name)))).first;
    }
    return found->second;
}

void EntityScripts::find_instances() {
    instances_.clear();
    found_in_epoch_ = runtime_->rows().epoch();
    services_->scripts.each([&](std::uint32_t slot, const Scripted& script) {
        if (!script.file) {
            return;
        }
        const Entity entity = services_->world.entity_at(slot);
        const bool is_same = !instances_.empty() && instances_.back().file_name == script.file.name;
        instances_.push_back(
            {entity, script.file.name,
             is_same ? instances_.back().file : &file_for(entity, script.file.name),
             script.started == script.file.name});
    });
}

const Scripted* EntityScripts::row_of(const Instance& instance) {
    // No entity dies during a system, so its slot is enough.
    const Scripted* row = services_->scripts.at(instance.entity.slot);
    const bool is_same = row != nullptr && row->file.name == instance.file_name;
    return is_same && !runtime_->is_despawned(instance.entity) ? row : nullptr;
}

template <class Push>
void EntityScripts::call(const Instance& instance, int function, std::uint64_t occasion,
                         const Push& push_more) {
    const Scripted* row = function != LUA_REFNIL ? row_of(instance) : nullptr;
    if (row == nullptr || row->started != instance.file_name) {
        return;
    }
    Runtime& runtime = *runtime_;
    runtime.begin_call(instance.entity, occasion);
    runtime.set_file(instance.file->name);
    lua_rawgeti(runtime.lua(), LUA_REGISTRYINDEX, function);
    push(runtime.lua(), Handle::of(instance.entity));
    lua_call(runtime.lua(), 1 + push_more(), 0);
    runtime.end_call();
}

bool EntityScripts::start_new() {
    bool any = false;
    for (const Instance& instance : instances_) {
        if (!instance.is_started && row_of(instance) != nullptr) {
            services_->scripts.edit(instance.entity)->started = instance.file_name;
            call(instance, instance.file->start, starting, [] { return 0; });
            any = true;
        }
    }
    return any;
}

void EntityScripts::deliver_events() {
    if (std::ranges::all_of(instances_, [](const Instance& instance) {
            return instance.file->on_event == LUA_REFNIL;
        })) {
        return;
    }
    const orr_state& state = services_->world.abi();
    for (const Table* table : runtime_->catalogue().event_tables()) {
        const std::uint64_t stream = orr_random_state(0, table->schema->name, 0, 0);
        const std::uint32_t count = state.row_count(&state, table->id);
        for (std::uint32_t number = 0; number < count; ++number) {
            // A call may spawn, which ends every pointer to a row.
            alignas(8) std::array<std::byte, ORR_MAX_ROW_SIZE> event;
            state.gather(&state, table->id, &number, 1, event.data());
            deliver(*table, event.data(), stream + number);
        }
    }
}

void EntityScripts::deliver(const Table& table, const std::byte* event, std::uint64_t occasion) {
    std::vector<Entity> concerned;
    if (table.id != services_->signals.table()) {
        find_entities(*table.row, event, concerned);
    } else if (const Entity target = load<Signal>(event).target) {
        concerned.push_back(target);
    } else {
        for (const Instance& instance : instances_) {
            deliver_to(instance, table, event, occasion);
        }
    }
    for (const Entity entity : concerned) {
        const auto found = std::ranges::lower_bound(instances_, entity, {}, &Instance::entity);
        if (found != instances_.end() && found->entity == entity) {
            deliver_to(*found, table, event, occasion);
        }
    }
}

void EntityScripts::deliver_to(const Instance& instance, const Table& table, const std::byte* event,
                               std::uint64_t occasion) {
    call(instance, instance.file->on_event, occasion, [&] {
        lua_State* lua = runtime_->lua();
        push_plain(*runtime_, *table.row, event);
        push(lua, table.name());
        lua_setfield(lua, -2, "type");
        if (table.name() == view(schema_of<ContactEvent>.name)) {
            const auto contact = load<ContactEvent>(event);
            const bool is_a = instance.entity == contact.a || instance.entity == contact.body_a;
            push(lua, is_a ? contact.body_b : contact.body_a);
            lua_setfield(lua, -2, "other");
        }
        return 1;
    });
}

void EntityScripts::call_each(int File::* function, float seconds) {
    lua_State* lua = runtime_->lua();
    for (const Instance& instance : instances_) {
        call(instance, instance.file->*function, ticking, [&] {
            lua_pushnumber(lua, seconds);
            return 1;
        });
    }
}

} // namespace orrery::script
