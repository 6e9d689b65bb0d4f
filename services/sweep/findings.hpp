// What the processes of a sweep tell each other. Each message is one line of JSON, and the ledger
// is made of the same lines.
#pragma once

#include "mishap.hpp"

#include "reflection/outcome.hpp"
#include "reflection/value.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace orrery::sweep {

/// How one run of a world ended.
struct Verdict {
    std::uint64_t seed = 0;

    /// Of its last tick; none if that was abandoned.
    std::optional<std::uint64_t> hash;
    std::optional<Mishap> mishap;
};

/// A failure that has been shrunk and recorded.
struct Exhibit {
    static constexpr std::size_t most_listed = 100;

    std::uint64_t seed = 0;
    Mishap mishap;

    /// The commands up to the failure, before and after shrinking, and the first of those left.
    std::uint64_t original_inputs = 0;
    std::uint64_t shrunk_inputs = 0;
    Value::List inputs;

    /// How many runs the shrinking took.
    std::uint64_t runs = 0;

    /// False if the same seed and input did not fail in the same way again.
    bool recurs = true;

    /// False if the world failed before it had a first tick.
    bool is_recorded = false;
};

/// What a sweep's results depend on, by what a message calls each part.
using Identity = std::map<std::string, std::string>;

/// Why a worker cannot go on.
struct Complaint {
    std::string message;
    Outcome outcome = Outcome::bad_input;
};

/// From a worker: first its identity, and then one answer to each order.
using Finding = std::variant<Identity, std::vector<Verdict>, Exhibit, Complaint>;

/// To a worker: seeds to run, or a failure to shrink and record.
using Order = std::variant<std::vector<std::uint64_t>, Verdict>;

std::string encode(const Finding& finding);
std::string encode(const Order& order);

/// These throw an `Error` for a line that `encode` did not write.
Finding decode_finding(std::string_view line);
Order decode_order(std::string_view line);

/// The member of that name. Each throws an `Error` if there is none of that type.
const std::string& text_in(const Value& object, std::string_view key);
std::uint64_t number_in(const Value& object, std::string_view key);

} // namespace orrery::sweep
