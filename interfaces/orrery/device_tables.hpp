// A table whose newest rows may be on a device. The plugin lists `orr_device_tables` in its
// `Needs`.
#pragma once

#include <orrery/abi/device_tables.h>
#include <orrery/host.hpp>

#include <functional>
#include <string_view>
#include <utility>

ORRERY_INTERFACE(orr_device_tables, ORR_DEVICE_TABLES_ID);

namespace orrery {

/// Holds the table for as long as this lives. <orrery/abi/device_tables.h> has the contract.
class DeviceTable {
public:
    struct Calls {
        std::function<void()> write_back;
        std::function<void()> discard;
    };

    DeviceTable(Host host, std::string_view module, orr_table table, Calls calls)
        : tables_(&host.get<orr_device_tables>()), table_(table), calls_(std::move(calls)) {
        const orr_device_table held{sizeof held, table,   to_abi(module),
                                    write_back,  discard, &calls_};
        call(*tables_, &orr_device_tables::hold, &held);
    }
    DeviceTable(const DeviceTable&) = delete;
    DeviceTable& operator=(const DeviceTable&) = delete;
    ~DeviceTable() { tables_->release(tables_, table_); }

    void set_ahead(bool ahead) const { tables_->set_ahead(tables_, table_, ahead); }

private:
    static orr_status write_back(void* calls, orr_error* error) {
        return guard(error, static_cast<Calls*>(calls)->write_back);
    }
    static void discard(void* calls) noexcept { static_cast<Calls*>(calls)->discard(); }

    const orr_device_tables* tables_;
    orr_table table_;
    Calls calls_;
};

} // namespace orrery
