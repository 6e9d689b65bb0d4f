#pragma once

#include <orrery/abi/system.h>

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// A system, with copies of all that its descriptor pointed to.
struct System {
    std::string module;
    std::string name;
    std::string full_name; ///< "MODULE.SYSTEM".
    std::uint64_t id = 0;  ///< A hash of `full_name`, never zero.
    std::vector<orr_table> reads;
    std::vector<orr_table> writes;
    std::vector<std::string> before; ///< Full names.
    std::vector<std::string> after;
    std::string source; ///< The script that it runs, if any.
    orr_system abi{};   ///< Its `access` points into this struct, and its strings are empty.
};

std::string_view phase_name(std::uint32_t phase);

/// Puts the systems of each phase in one order, which never depends on the order they came in.
class Schedule {
public:
    /// Throws if the descriptor is unusable or the name is taken.
    void add(std::string_view module, const orr_system& descriptor);

    void remove_module(std::string_view module);

    /// A constraint that names a system of `absent` then holds for its namesake in `module`.
    void set_stand_in(const std::string& absent, const std::string& module) {
        stand_ins_[absent] = module;
        resolved_ = false;
    }

    /// Brings the order up to date. Throws for a cycle, or for a constraint that names a system
    /// which its module lacks.
    void resolve();

    /// As of the last `resolve`.
    [[nodiscard]] std::span<const System* const> phase(std::uint32_t phase) const {
        return order_.at(phase);
    }

private:
    [[nodiscard]] std::vector<const System*> order_phase(std::uint32_t phase) const;
    [[nodiscard]] const System* find_target(const System& system,
                                            const std::string& full_name) const;

    /// Sorted by module, then by name.
    std::vector<std::unique_ptr<System>> systems_;
    std::array<std::vector<const System*>, ORR_PHASE_COUNT> order_;
    std::map<std::string, std::string> stand_ins_;
    bool resolved_ = true;
};

} // namespace orrery
