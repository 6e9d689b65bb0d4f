// Calls the functions of the files that `script` components name.
#pragma once

#include "runtime.hpp"

#include <map>
#include <string>
#include <vector>

namespace orrery::script {

class EntityScripts {
public:
    EntityScripts(Services& services, Sandbox::Reader reader)
        : services_(&services), runtime_(services, std::move(reader)) {}

    void startup(const Tick& tick);
    void tick(const Tick& tick);
    void present(const Tick& tick);
    void drop_derived() { runtime_.drop(); }

private:
    /// References into Lua's registry.
    struct File {
        std::string name;
        int start = LUA_REFNIL;
        int on_event = LUA_REFNIL;
        int tick = LUA_REFNIL;
        int present = LUA_REFNIL;
    };

    struct Instance {
        Entity entity;
        Text file_name;
        const File* file;
        bool is_started;
    };

    void run(const Tick& tick, bool presents, const std::function<void()>& body);
    const File& file_for(Entity entity, Text name);
    File load_file(const std::string& name);
    void find_instances();
    /// Null once it has been despawned, or has lost its script or been given another.
    const Scripted* row_of(const Instance& instance);

    /// Returns whether there was any to start.
    bool start_new();
    void deliver_events();
    void deliver(const Table& table, const std::byte* event, std::uint64_t occasion);
    void deliver_to(const Instance& instance, const Table& table, const std::byte* event,
                    std::uint64_t occasion);
    void call_each(int File::* function, float seconds);

    template <class Push>
    void call(const Instance& instance, int function, std::uint64_t occasion,
              const Push& push_more);

    Services* services_;
    LazyRuntime runtime_;
    std::map<orr_blob, File> files_;
    std::vector<Instance> instances_; ///< In order of slot.
    std::uint32_t found_in_epoch_ = 0;
};

} // namespace orrery::script
