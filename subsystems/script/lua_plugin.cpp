#include "lua_plugin.hpp"

#include "plugin_file.hpp"

#include <fmt/core.h>

namespace orrery::script {
namespace {

/// One engine's instance of a plugin.
class LuaPlugin {
public:
    using Needs = Services::Needs;
    using CanUse = Services::CanUse;

    explicit LuaPlugin(Setup& setup);

    void drop_derived() { runtime_.drop(); }

private:
    void run(const SystemDeclaration& system, const Tick& tick);
    void push_function(const SystemDeclaration& system, const char* key);

    const PluginFile* file_;
    Services services_;
    LazyRuntime runtime_{services_, file_->reader()};
    std::map<const SystemDeclaration*, EachLoop> loops_;
};

struct MadeModule {
    MadeModule(const std::filesystem::path& path, const std::filesystem::path& folder)
        : file(path, folder), name(path.stem()), tables(all_tables(file)),
          traits(name, "1.0.0", tables), abi(*traits.abi()) {
        for (const std::string& linked_file : file.linked()) {
            linked.push_back(to_abi(linked_file));
        }
        abi.behaviour = file.behaviour();
        abi.linked_files = {linked.data(), linked.size()};
        abi.user = this;
    }

    static std::vector<const orr_schema*> all_tables(const PluginFile& file) {
        std::vector<const orr_schema*> all = file.tables();
        all.insert(all.end(), script_tables.begin(), script_tables.end());
        return all;
    }

    PluginFile file;
    std::string name;
    std::vector<const orr_schema*> tables;
    std::vector<orr_str> linked;
    ModuleDescriptor<LuaPlugin> traits;
    orr_module abi;
};

LuaPlugin::LuaPlugin(Setup& setup)
    : file_(&static_cast<const MadeModule*>(setup.abi().user)->file), services_(setup) {
    for (const SystemDeclaration& system : file_->systems()) {
        const std::string before = system.phase == Phase::present
                                       ? fmt::format("{},{}", system.before, Services::presenters)
                                       : system.before;
        setup.system(system.name, system.phase,
                     [this, &system](const Tick& tick) { run(system, tick); },
                     {before, system.after, Services::all_tables(), file_->name()});
    }
}

void LuaPlugin::push_function(const SystemDeclaration& system, const char* key) {
    lua_State* lua = runtime_->lua();
    const Runtime::Aloof aloof(*runtime_);
    runtime_->sandbox().push_file(file_->name());
    for (const char* step : {"systems", system.name.c_str(), key}) {
        lua_getfield(lua, -1, step);
        lua_remove(lua, -2);
    }
}

void LuaPlugin::run(const SystemDeclaration& system, const Tick& tick) {
    if (runtime_.renew()) {
        loops_.clear();
    }
    Runtime& runtime = *runtime_;
    const float seconds = system.phase == Phase::present ? tick.frame_seconds : tick.dt;
    const std::string stream = fmt::format("{} {}", file_->name(), system.name);
    runtime.run(tick, system.phase >= Phase::observe, stream, [&] {
        runtime.set_file(file_->name());
        if (system.query.with.empty()) {
            push_function(system, "run");
            runtime.begin_call({}, 0);
            lua_pushnumber(runtime.lua(), seconds);
            lua_call(runtime.lua(), 1, 0);
            runtime.end_call();
        } else {
            EachLoop& loop =
                loops_.try_emplace(&system, runtime, system.query, file_->field_names())
                    .first->second;
            push_function(system, "each");
            loop.run(seconds);
        }
    });
}

} // namespace

orr_status make_plugin(orr_str file, orr_str folder, const orr_module** module, orr_error* error) {
    return guard(error, [&] { *module = &(new MadeModule(view(file), view(folder)))->abi; });
}

void discard_plugin(const orr_module* module) {
    delete static_cast<const MadeModule*>(module->user);
}

} // namespace orrery::script
