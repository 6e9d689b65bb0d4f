// The script subsystem: runs the Lua files of `script` components, and makes modules of others.
#include "api.hpp"
#include "entity_scripts.hpp"
#include "lua_plugin.hpp"
#include "sources.hpp"

namespace orrery::script {
namespace {

ORRERY_DECLARE(Scripted);
ORRERY_DECLARE(Signal);
ORRERY_DECLARE(ScriptTimer);
ORRERY_DECLARE(LocalScript);

class ScriptSubsystem {
public:
    using Needs = Services::Needs;
    using CanUse = Services::CanUse;
    static constexpr std::array file_types{".lua"};
    static constexpr orr_module_maker maker{sizeof(orr_module_maker), 0, to_abi(".lua"),
                                            make_plugin, discard_plugin};

    explicit ScriptSubsystem(Setup& setup)
        : services_(setup), scripts_(services_, resource_reader(setup.resources())) {
        add_loaders(setup.resources());
        setup.system("start", Phase::startup, [this](const Tick& tick) { scripts_.startup(tick); },
                     {.access = Services::all_tables()});
        setup.system("timers", Phase::logic,
                     [this](const Tick& tick) { fire_timers(services_, tick); },
                     {.before = "tick", .access = Access::of(services_.timers, services_.signals)});
        setup.system("tick", Phase::logic, [this](const Tick& tick) { scripts_.tick(tick); },
                     {.access = Services::all_tables()});
        setup.system("present", Phase::present,
                     [this](const Tick& tick) { scripts_.present(tick); },
                     {.before = Services::presenters, .access = Services::all_tables()});
    }

    void drop_derived() { scripts_.drop_derived(); }

private:
    Services services_;
    EntityScripts scripts_;
};

} // namespace
} // namespace orrery::script

ORRERY_PLUGIN(orrery::script::ScriptSubsystem, "script", "1.0.0");
