#pragma once

#include "engine/engine.hpp"
#include "reflection/expression.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

/// What a run is held to, as it was typed.
struct Conditions {
    std::vector<std::string> asserts;
    std::vector<std::string> expects;
    std::string expect_hash;
};

struct CheckResult {
    std::string name;
    std::string failure; ///< Empty if it passed.
};

/// For a report: each with `check`, `ok` and `failure`.
Value to_value(const std::vector<CheckResult>& results);

/// Holds a run to `--assert`, `--expect` and `--expect-hash`.
class Checks {
public:
    /// Throws for a check that could never be evaluated.
    Checks(const Conditions& conditions, const Engine& engine);

    /// Returns false once an assertion is broken, which ends the run.
    bool check_tick();

    /// Evaluates the final checks. They fail unseen if the run ended early.
    std::vector<CheckResult> finish(bool ended_early);

    /// The first of each kind that has been found false, as it was typed; else empty.
    [[nodiscard]] std::string broken_assert() const { return first_broken(asserts_); }
    [[nodiscard]] std::string broken_expect() const { return first_broken(expects_); }

private:
    struct Condition {
        std::string option;
        Expression expression;
        std::string failure;
        bool could_be_read = false;
    };

    static std::string first_broken(const std::vector<Condition>& conditions);

    /// With `may_wait`, it passes while it names a script's variable that has never been set.
    void evaluate(Condition& condition, bool may_wait) const;
    [[nodiscard]] std::string hash_failure() const;

    const Engine* engine_;
    std::vector<Condition> asserts_;
    std::vector<Condition> expects_;
    std::optional<std::uint64_t> hash_;
};

} // namespace orrery
