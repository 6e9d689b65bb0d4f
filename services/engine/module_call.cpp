#include "module_call.hpp"

#include "reflection/field_reader.hpp"
#include "reflection/field_writer.hpp"
#include "reflection/outcome.hpp"

#include <orrery/suggestion.hpp>
#include <orrery/table.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace orrery {
namespace {

/// The arguments or the result of a command, which start as their defaults.
class Record {
public:
    Record(std::string_view name, const orr_layout* layout)
        : schema_{.name = to_abi(name), .layout = layout != nullptr ? layout : &nothing} {
        if (schema_.layout->defaults != nullptr) {
            std::memcpy(bytes_.data(), schema_.layout->defaults, schema_.layout->size);
        }
    }

    [[nodiscard]] Place place() const { return whole_row(schema_); }
    std::byte* bytes() { return bytes_.data(); }

private:
    static constexpr orr_layout nothing{};

    orr_schema schema_;
    alignas(16) std::array<std::byte, ORR_MAX_ROW_SIZE> bytes_{};
};

/// As in a system of a tick, the command cannot ask whether a resource is ready.
class Simulating {
public:
    Simulating(ResourceCache& resources, bool simulating) : resources_(&resources) {
        resources.set_simulating(simulating);
    }
    Simulating(const Simulating&) = delete;
    Simulating& operator=(const Simulating&) = delete;
    ~Simulating() { resources_->set_simulating(false); }

private:
    ResourceCache* resources_;
};

} // namespace

const OfferedCommand& find_command(const Kernel& kernel, std::string_view name) {
    const CommandSet::ByName& commands = kernel.commands.all();
    if (const auto found = commands.find(name); found != commands.end()) {
        return found->second;
    }
    std::vector<std::string_view> known;
    for (const auto& [other, command] : commands) {
        known.push_back(other);
    }
    throw Error(fmt::format("there is no command \"{}\"{}", name,
                            known.empty() ? "; no module offers any" : suggest(name, known)));
}

bool writes_world(const OfferedCommand& command, World world) {
    return (command.abi.access.flags & ORR_ACCESS_WRITES_ALL) != 0 ||
           std::ranges::any_of(command.writes, [&](orr_table table) {
               const orr_schema* schema = world.abi().schema(&world.abi(), table);
               return schema != nullptr && (schema->flags & ORR_TABLE_LOCAL) == 0;
           });
}

Value run_command(const EditTarget& target, const CallCommand& call) {
    const OfferedCommand& command = find_command(*target.kernel, call.name);
    const World world = target.world;
    Record arguments(call.name, command.abi.arguments);
    FieldWriter writer(WorldReader(world), target.name_resource);
    for (const auto& [path, value] : call.arguments.assignments) {
        const Path steps = parse_path("arguments." + path);
        writer.write(arguments.place(), arguments.bytes(), steps.steps, value);
    }
    target.start_loaders();

    const bool writes = writes_world(command, world);
    const orr_scope scope{.struct_size = sizeof scope,
                          .kind = writes ? ORR_SCOPE_TICK : ORR_SCOPE_PRESENTATION,
                          .access = command.abi.access};
    const orr_tick tick = tick_from(Read<WorldClock>(world).get());
    Record result(call.name, command.abi.result);
    const Simulating simulating(target.kernel->resources, writes);
    target.kernel->jobs.restart_positions();
    try {
        target.control.in_scope(scope, [&] {
            Cause cause;
            if (command.abi.run(command.abi.user, &tick, arguments.bytes(), result.bytes(),
                                &cause) != ORR_OK) {
                throw Error(fmt::format("{}: {}", call.name, message(cause)));
            }
        });
    } catch (const BrokenRule& broken) {
        throw Error(fmt::format("{} {}", call.name, broken.what()));
    }
    return read_place(world, result.place(), result.bytes());
}

} // namespace orrery
