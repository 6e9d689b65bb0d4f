#pragma once

#include <orrery/abi/module.h>
#include <orrery/interface.hpp>

#include <string>
#include <string_view>

namespace orrery {

/// A module's link to its engine. It may be kept until the module stops.
class Host {
public:
    explicit Host(const orr_host& host) : host_(&host) {}

    [[nodiscard]] const orr_host& abi() const { return *host_; }

    /// An interface from the plugin's `CanUse`; null if nothing provides it.
    template <class Table> [[nodiscard]] const Table* find() const {
        return static_cast<const Table*>(host_->find_interface(host_, to_abi(interface_id<Table>)));
    }

    /// An interface from the plugin's `Needs`, or one of the kernel's.
    template <class Table> [[nodiscard]] const Table& get() const {
        const auto* table = find<Table>();
        if (table == nullptr) {
            throw Error("it uses " + std::string(interface_id<Table>) +
                        " without listing it in its Needs");
        }
        return *table;
    }

    void debug(std::string_view text) const { host_->log(host_, ORR_LOG_DEBUG, to_abi(text)); }
    void info(std::string_view text) const { host_->log(host_, ORR_LOG_INFO, to_abi(text)); }
    void warn(std::string_view text) const { host_->log(host_, ORR_LOG_WARNING, to_abi(text)); }
    void error(std::string_view text) const { host_->log(host_, ORR_LOG_ERROR, to_abi(text)); }

private:
    const orr_host* host_;
};

/// Times a named part of a system, for as long as it lives.
class Zone {
public:
    Zone(Host host, std::string_view name) : host_(&host.abi()) {
        host_->begin_zone(host_, to_abi(name));
    }
    Zone(const Zone&) = delete;
    Zone& operator=(const Zone&) = delete;
    ~Zone() { host_->end_zone(host_); }

private:
    const orr_host* host_;
};

} // namespace orrery
