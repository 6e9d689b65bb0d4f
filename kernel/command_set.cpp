#include "command_set.hpp"

#include <orrery/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace orrery {
namespace {

bool owns_rows(const orr_layout& layout) {
    return std::ranges::any_of(
        std::span(layout.fields, layout.field_count), [](const orr_field& field) {
            return field.storage == ORR_STORAGE_OWNED ||
                   (field.type == ORR_TYPE_STRUCT && owns_rows(*field.nested));
        });
}

bool is_usable(const orr_layout* layout) {
    return layout == nullptr || (layout->size <= ORR_MAX_ROW_SIZE && !owns_rows(*layout));
}

} // namespace

void CommandSet::add(std::string_view module, const orr_command& descriptor) {
    if (descriptor.run == nullptr || descriptor.name.size == 0) {
        throw Error("a command needs its size, a name and a function");
    }
    const std::string full_name = fmt::format("{}.{}", module, view(descriptor.name));
    if (!is_usable(descriptor.arguments) || !is_usable(descriptor.result)) {
        throw Error(fmt::format(
            "the arguments and the result of {} may have {} bytes each, and may own no rows",
            full_name, int{ORR_MAX_ROW_SIZE}));
    }
    const auto [entry, added] = commands_.try_emplace(full_name);
    if (!added) {
        throw Error(fmt::format("there are two commands named {}", full_name));
    }

    const orr_access& access = descriptor.access;
    OfferedCommand& command = entry->second;
    command = {std::string(module),
               std::string(view(descriptor.name)),
               std::string(view(descriptor.help)),
               {access.reads, access.reads + access.read_count},
               {access.writes, access.writes + access.write_count},
               descriptor};
    command.abi.name = command.abi.help = {};
    command.abi.access.reads = command.reads.data();
    command.abi.access.writes = command.writes.data();
}

void CommandSet::remove_module(std::string_view module) {
    std::erase_if(commands_, [&](const auto& entry) { return entry.second.module == module; });
}

} // namespace orrery
