#pragma once

#include "kernel/kernel.hpp"
#include "reflection/outcome.hpp"
#include "reflection/world_reader.hpp"

#include <orrery/abi/state_control.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace orrery {

/// Who did something, and where. What is not known is empty.
struct Blame {
    std::uint64_t tick = 0;
    std::string module;
    std::string system;
    std::string table;
    std::optional<std::uint32_t> row;
    std::string entity; ///< Its name, else its id.
    std::string field;  ///< "TABLE.FIELD".
    std::string source; ///< A script's file.
};

/// With null for what is not known.
Value to_value(const Blame& blame);

/// A system failed or broke a rule, and its tick was abandoned.
class Fault : public Failure {
public:
    /// `kind` is one of the ORR_VIOLATION constants; none if the system itself reported the
    /// failure.
    Fault(const std::string& message, std::uint32_t kind, const Blame& blame)
        : Failure(Outcome::game_faulted, message), kind_(kind),
          blame_(std::make_shared<const Blame>(blame)) {}

    [[nodiscard]] std::uint32_t kind() const { return kind_; }
    [[nodiscard]] const Blame& blame() const { return *blame_; }

private:
    std::uint32_t kind_;
    std::shared_ptr<const Blame> blame_;
};

/// Puts names to a violation, from the world that the system left behind.
Fault make_fault(const WorldReader& reader, const System& system, const orr_violation& violation,
                 const std::string& cause, const Whereabouts& whereabouts);

} // namespace orrery
