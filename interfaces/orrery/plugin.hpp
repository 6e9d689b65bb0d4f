// All that a C++ plugin needs. A plugin is a class that is made from a `Setup&` when its module
// starts, and destroyed when it stops. It may also have:
//
//   using Provides = orrery::Interfaces<orr_physics>;    likewise Needs and CanUse
//   static constexpr orrery::Kind kind = orrery::Kind::presentation;
//   static constexpr std::uint32_t behaviour = 2;        raised whenever its results change
//   static constexpr std::array file_types{".glb"};      what its resource loaders read
//   static constexpr std::array linked_files{"a.wav"};   the files and recipes that its code names
//   static const orr_module_maker maker;                 makes modules of files, such as scripts
//   void drop_derived();                                 forgets what tables can rebuild
//   void migrate(const orrery::Migration& old);          carries over rows of an older layout
//
// Every plugin needs the state interface, unless it provides it.
#pragma once

#include <orrery/command.hpp>
#include <orrery/host.hpp>
#include <orrery/input.hpp>
#include <orrery/migration.hpp>
#include <orrery/resources.hpp>
#include <orrery/system.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace orrery {

enum class Kind : std::uint32_t { exact = ORR_MODULE_EXACT, inexact, presentation };

struct SystemOptions {
    /// Systems of the same phase, separated by commas: "SYSTEM" or "MODULE.SYSTEM".
    std::string_view before;
    std::string_view after;

    /// Tables beyond those that the lambda's parameters declare.
    Access access;

    /// The script that it runs, if any.
    std::string_view source;
};

/// What a plugin starts with. It lives until the plugin is destroyed, and adds systems between
/// ticks too.
class Setup : public Host {
public:
    using Host::Host;

    [[nodiscard]] World world() const { return World(get<orr_state>()); }
    [[nodiscard]] Jobs jobs() const { return Jobs(get<orr_jobs>()); }
    [[nodiscard]] Resources resources() const { return Resources(get<orr_resources>()); }
    [[nodiscard]] Input input() const { return Input(get<orr_input>()); }

    /// `table` must live as long as the plugin.
    template <class Table> void provide(const Table& table) const {
        call(abi(), &orr_host::provide, to_abi(interface_id<Table>), &table);
    }

    /// <orrery/system.hpp> lists what `function` can take.
    template <class Function>
    void system(std::string_view name, Phase phase, Function function, SystemOptions options = {}) {
        systems_.push_back(std::make_unique<detail::LambdaSystem<Function>>(
            std::move(function), world(), jobs(), options.access));
        add_newest_system(name, phase, options);
    }

    /// <orrery/command.hpp> says what `function` can take and return. `access` lists tables beyond
    /// those that its parameters declare.
    template <class Function>
    void command(std::string_view name, std::string_view help, Function function,
                 Access access = {}) {
        commands_.push_back(std::make_unique<detail::LambdaCommand<Function>>(
            std::move(function), world(), jobs(), access));
        add_newest_command(name, help, access);
    }

private:
    void add_newest_command(std::string_view name, std::string_view help, const Access& access) {
        orr_command command{};
        command.struct_size = sizeof command;
        command.name = to_abi(name);
        command.help = to_abi(help);
        command.arguments = commands_.back()->arguments();
        command.result = commands_.back()->result();
        command.access = access.abi();
        command.user = commands_.back().get();
        command.run = [](void* user, const orr_tick* tick, const void* arguments, void* result,
                         orr_error* error) {
            return guard(error, [&] {
                static_cast<detail::ModuleCommand*>(user)->run(Tick{*tick}, arguments, result);
            });
        };
        call(abi(), &orr_host::add_command, &command);
    }

    void add_newest_system(std::string_view name, Phase phase, const SystemOptions& options) {
        orr_system system{};
        system.struct_size = sizeof system;
        system.phase = static_cast<std::uint32_t>(phase);
        system.name = to_abi(name);
        system.access = options.access.abi();
        system.before = to_abi(options.before);
        system.after = to_abi(options.after);
        system.source = to_abi(options.source);
        system.user = systems_.back().get();
        system.run = [](void* user, const orr_tick* tick, orr_error* error) {
            return guard(error, [&] { static_cast<detail::System*>(user)->run(Tick{*tick}); });
        };
        call(abi(), &orr_host::add_system, &system);
    }

    std::vector<std::unique_ptr<detail::System>> systems_;
    std::vector<std::unique_ptr<detail::ModuleCommand>> commands_;
};

/// The descriptor of a plugin class.
template <class Plugin> class ModuleDescriptor {
public:
    ModuleDescriptor(std::string_view name, std::string_view version,
                     std::span<const orr_schema* const> tables = {}) {
        module_.struct_size = sizeof module_;
        module_.abi_version = ORR_ABI_VERSION;
        module_.name = to_abi(name);
        module_.version = to_abi(version);
        module_.tables = tables.data();
        module_.table_count = tables.size();
        describe_traits();
        describe_interfaces();

        module_.start = [](const orr_host* host, void** instance, orr_error* error) {
            return guard(error, [&] { *instance = new Instance(*host); });
        };
        module_.stop = [](void* instance) { delete static_cast<Instance*>(instance); };
        if constexpr (requires(Plugin& plugin) { plugin.drop_derived(); }) {
            module_.drop_derived = [](void* instance) noexcept {
                static_cast<Instance*>(instance)->plugin.drop_derived();
            };
        }
        if constexpr (requires { &Plugin::migrate; }) {
            module_.migrate = [](void* instance, const orr_migration* migration, orr_error* error) {
                return guard(error, [&] {
                    static_cast<Instance*>(instance)->plugin.migrate(Migration(*migration));
                });
            };
        }
    }
    ModuleDescriptor(const ModuleDescriptor&) = delete;
    ModuleDescriptor& operator=(const ModuleDescriptor&) = delete;
    ~ModuleDescriptor() = default;

    [[nodiscard]] const orr_module* abi() const { return &module_; }

private:
    struct Instance {
        explicit Instance(const orr_host& host) : setup(host), plugin(setup) {}

        Setup setup;
        Plugin plugin;
    };

    void describe_traits() {
        module_.behaviour = 1;
        if constexpr (requires { Plugin::behaviour; }) {
            module_.behaviour = Plugin::behaviour;
        }
        if constexpr (requires { Plugin::kind; }) {
            module_.kind = static_cast<std::uint32_t>(Plugin::kind);
        }
        if constexpr (requires { Plugin::maker; }) {
            module_.maker = &Plugin::maker;
        }
        if constexpr (requires { Plugin::linked_files; }) {
            static constexpr auto files = std::apply(
                [](auto... file) { return std::array{to_abi(file)...}; }, Plugin::linked_files);
            module_.linked_files = {files.data(), files.size()};
        }
        if constexpr (requires { Plugin::file_types; }) {
            static constexpr auto types = std::apply(
                [](auto... type) { return std::array{to_abi(type)...}; }, Plugin::file_types);
            module_.file_types = {types.data(), types.size()};
        }
    }

    void describe_interfaces() {
        if constexpr (requires { typename Plugin::Provides; }) {
            module_.provides = {Plugin::Provides::ids.data(), Plugin::Provides::ids.size()};
        }
        if constexpr (requires { typename Plugin::CanUse; }) {
            module_.can_use = {Plugin::CanUse::ids.data(), Plugin::CanUse::ids.size()};
        }
        orr_str* end = needs_.data();
        if constexpr (requires { typename Plugin::Needs; }) {
            static_assert(Plugin::Needs::ids.size() < most_needs);
            end = std::ranges::copy(Plugin::Needs::ids, end).out;
        }
        if (std::ranges::none_of(std::span(module_.provides.names, module_.provides.count),
                                 [](orr_str id) { return view(id) == ORR_STATE_ID; })) {
            *end++ = to_abi(ORR_STATE_ID);
        }
        module_.needs = {needs_.data(), static_cast<std::uint64_t>(end - needs_.data())};
    }

    static constexpr std::size_t most_needs = 32;

    orr_module module_{};
    std::array<orr_str, most_needs> needs_{};
};

} // namespace orrery

/// Exports `Plugin` as this library's module, with every table that the library declares.
#define ORRERY_PLUGIN(Plugin, name, version)                                                       \
    extern "C" ORR_EXPORT const orr_module* orrery_module() {                                      \
        static const ::orrery::ModuleDescriptor<Plugin> descriptor(                                \
            name, version, ::orrery::detail::declared_tables.all());                               \
        return descriptor.abi();                                                                   \
    }                                                                                              \
    static_assert(true)
