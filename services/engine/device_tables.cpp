#include "device_tables.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

bool declares(const System& system, orr_table table) {
    return system.abi.access.flags != 0 || std::ranges::count(system.reads, table) != 0 ||
           std::ranges::count(system.writes, table) != 0;
}

} // namespace

DeviceTables::DeviceTables() : abi_(table_for<orr_device_tables>(*this)) {
    abi_.hold = method<&DeviceTables::hold>;
    abi_.release = method<&DeviceTables::release>;
    abi_.set_ahead = method<&DeviceTables::set_ahead>;
}

void DeviceTables::hold(const orr_device_table* table) {
    if (table->write_back == nullptr || table->discard == nullptr) {
        throw Error("a table on a device needs its size and both functions");
    }
    for (const Held& held : held_) {
        if (held.abi.table == table->table) {
            throw Error(
                fmt::format("module \"{}\" holds that table on a device already", held.module));
        }
    }
    held_.push_back({*table, std::string(view(table->module))});
}

void DeviceTables::release(orr_table table) {
    set_ahead(table, false);
    std::erase_if(held_, [table](const Held& held) { return held.abi.table == table; });
}

void DeviceTables::set_ahead(orr_table table, bool ahead) {
    for (Held& held : held_) {
        if (held.abi.table == table && std::exchange(held.ahead, ahead) != ahead) {
            ahead_ += ahead ? 1 : -1;
        }
    }
}

void DeviceTables::write_back(const StateControl& control, const System* reader) {
    for (const Held& held : held_) {
        const orr_device_table& table = held.abi;
        if (!held.ahead || (reader != nullptr &&
                            (reader->module == held.module || !declares(*reader, table.table)))) {
            continue;
        }
        const orr_scope scope{.struct_size = sizeof scope,
                              .kind = ORR_SCOPE_TICK,
                              .access = {.writes = &table.table, .write_count = 1}};
        control.in_scope(scope, [&] {
            Cause cause;
            if (table.write_back(table.user, &cause) != ORR_OK) {
                throw Error(
                    fmt::format("module \"{}\" could not read its table back from its device: {}",
                                held.module, message(cause)));
            }
        });
        set_ahead(table.table, false);
    }
}

void DeviceTables::discard() {
    for (const Held& held : held_) {
        if (held.ahead) {
            held.abi.discard(held.abi.user);
            set_ahead(held.abi.table, false);
        }
    }
}

} // namespace orrery
