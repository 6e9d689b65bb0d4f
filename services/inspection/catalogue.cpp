#include "catalogue.hpp"

#include "engine/module_call.hpp"
#include "protocol/wire_value.hpp"

#include <fmt/core.h>

#include <array>

namespace orrery {
namespace {

using Fields = google::protobuf::RepeatedPtrField<api::SchemaReply::Field>;

std::string range_of(const orr_field& field) {
    const bool has_max = (field.range & ORR_RANGE_MAX) != 0;
    if ((field.range & ORR_RANGE_ABOVE_MIN) != 0) {
        return fmt::format("above {}{}", field.min,
                           has_max ? fmt::format(", at most {}", field.max) : "");
    }
    if ((field.range & ORR_RANGE_MIN) != 0) {
        return has_max ? fmt::format("{} to {}", field.min, field.max)
                       : fmt::format("at least {}", field.min);
    }
    return has_max ? fmt::format("at most {}", field.max) : "";
}

void describe_fields(World world, const orr_layout& layout, Fields& fields) {
    const orr_schema schema{.layout = &layout};
    const std::vector<std::byte> zeros(layout.size);
    const auto* defaults =
        layout.defaults != nullptr ? static_cast<const std::byte*>(layout.defaults) : zeros.data();
    for (const Place& member : members(whole_row(schema))) {
        api::SchemaReply::Field& field = *fields.Add();
        field.set_name(std::string(view(member.field.name)));
        field.set_type(type_name(member.field));
        field.set_range(range_of(member.field));
        to_wire(read_place(world, member, defaults), *field.mutable_default_value());
        if (member.field.type == ORR_TYPE_STRUCT) {
            describe_fields(world, *member.field.nested, *field.mutable_fields());
        }
    }
}

void describe_command(World world, const OfferedCommand& command,
                      api::ModulesReply::Command& entry) {
    entry.set_name(command.name);
    entry.set_help(as_utf8(command.help));
    entry.set_journalled(writes_world(command, world));
    if (command.abi.arguments != nullptr) {
        describe_fields(world, *command.abi.arguments, *entry.mutable_arguments());
    }
    if (command.abi.result != nullptr) {
        describe_fields(world, *command.abi.result, *entry.mutable_result());
    }
}

} // namespace

api::SchemaReply describe_schema(const Engine& engine, const api::GetSchemaRequest& request) {
    constexpr std::array kinds{"component", "singleton", "rows", "event", "owned"};
    std::vector<TableInfo> tables =
        request.tables().empty() ? engine.reader().tables() : std::vector<TableInfo>();
    for (const std::string& name : request.tables()) {
        tables.push_back(engine.reader().table(name));
    }

    api::SchemaReply reply;
    const orr_state& state = engine.world().abi();
    for (const TableInfo& info : tables) {
        api::SchemaReply::Table& table = *reply.add_tables();
        table.set_name(std::string(info.name()));
        table.set_kind(kinds.at(info.schema->kind));
        table.set_local(info.is_local());
        table.set_rows(state.row_count(&state, info.id));
        table.set_row_bytes(info.schema->layout->size);
        describe_fields(engine.world(), *info.schema->layout, *table.mutable_fields());
    }
    for (const auto& [action, bindings] : engine.scene().actions) {
        reply.add_actions(action);
    }
    return reply;
}

api::ModulesReply describe_modules(const Engine& engine) {
    constexpr std::array kinds{"exact", "inexact", "presentation"};
    api::ModulesReply reply;
    for (const auto& running : engine.modules().all()) {
        const orr_module& descriptor = running->descriptor();
        api::ModulesReply::Module& module = *reply.add_modules();
        module.set_name(std::string(running->name()));
        module.set_version(as_utf8(view(descriptor.version)));
        module.set_behaviour(descriptor.behaviour);
        module.set_kind(kinds.at(descriptor.kind));
        for (const orr_str id : names_in(descriptor.provides)) {
            module.add_provides(std::string(view(id)));
        }
        for (const auto& [name, command] : engine.kernel().commands.all()) {
            if (command.module == running->name()) {
                describe_command(engine.world(), command, *module.add_commands());
            }
        }
        for (std::uint32_t phase = 0; phase < ORR_PHASE_COUNT; ++phase) {
            for (const System* system : engine.kernel().schedule.phase(phase)) {
                if (system->module == running->name()) {
                    api::ModulesReply::System& entry = *module.add_systems();
                    entry.set_name(system->name);
                    entry.set_phase(std::string(phase_name(phase)));
                }
            }
        }
    }
    return reply;
}

api::ProfileReply describe_profile(const Profile& profile, const api::GetProfileRequest& request) {
    api::ProfileReply reply;
    for (const Profile::Total& total : profile.totals()) {
        api::ProfileReply::Zone& zone = *reply.add_zones();
        zone.set_name(as_utf8(total.name));
        zone.set_calls(total.calls);
        zone.set_nanoseconds(static_cast<std::uint64_t>(total.time.count()));
        zone.set_longest_nanoseconds(static_cast<std::uint64_t>(total.longest.count()));
    }
    if (request.spans()) {
        for (const Profile::Span& kept : profile.spans()) {
            api::ProfileReply::Span& span = *reply.add_spans();
            span.set_zone(static_cast<std::uint32_t>(kept.total));
            span.set_start_nanoseconds(static_cast<std::uint64_t>(kept.start.count()));
            span.set_nanoseconds(static_cast<std::uint64_t>(kept.time.count()));
        }
    }
    return reply;
}

} // namespace orrery
