#pragma once

#include "state_control.hpp"

#include "kernel/schedule.hpp"

#include <orrery/abi/device_tables.h>

#include <string>
#include <vector>

namespace orrery {

/// Implements `orr_device_tables`.
class DeviceTables {
public:
    DeviceTables();
    DeviceTables(const DeviceTables&) = delete;
    DeviceTables& operator=(const DeviceTables&) = delete;
    ~DeviceTables() = default;

    [[nodiscard]] const orr_device_tables& abi() const { return abi_; }

    [[nodiscard]] bool any_ahead() const { return ahead_ != 0; }

    /// Outside a scope. Of every table that is ahead, or of those that `reader` needs.
    void write_back(const StateControl& control, const System* reader = nullptr);

    /// For when the world has been restored.
    void discard();

private:
    struct Held {
        orr_device_table abi;
        std::string module;
        bool ahead = false;
    };

    void hold(const orr_device_table* table);
    void release(orr_table table);
    void set_ahead(orr_table table, bool ahead);

    std::vector<Held> held_;
    int ahead_ = 0;
    orr_device_tables abi_;
};

} // namespace orrery
