#pragma once

#include "findings.hpp"
#include "plan.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace orrery::sweep {

/// The results of a sweep. Verdicts may come in any order, and count in the order of their seeds,
/// so that nothing here depends on which worker was quickest.
class Tally {
public:
    /// Past these, the failures of each kind count as one cause.
    static constexpr std::size_t most_causes = 100;

    struct Cause {
        Mishap first; ///< That of its lowest seed.
        std::vector<std::uint64_t> seeds;
    };

    struct Failed {
        std::uint64_t seed = 0;
        std::uint64_t tick = 0;
        std::size_t cause = 0;
    };

    explicit Tally(const Plan& plan) : plan_(&plan) {}

    /// Each ignores what it has already, or has not asked for.
    void add(const Verdict& verdict);
    void add(const Exhibit& exhibit);

    [[nodiscard]] bool has(std::uint64_t seed) const;

    /// A failure that is to be shrunk and recorded. Each is given once.
    std::optional<Verdict> next_to_keep();

    [[nodiscard]] std::uint64_t runs() const { return hashes_.size() + early_.size(); }
    [[nodiscard]] std::size_t exhibits_to_come() const { return to_keep_.size(); }
    [[nodiscard]] bool is_complete() const {
        return hashes_.size() == plan_->seeds.count() && to_keep_.empty();
    }

    /// From the first seed on.
    [[nodiscard]] std::span<const std::optional<std::uint64_t>> hashes() const { return hashes_; }
    [[nodiscard]] std::span<const Failed> failures() const { return failures_; }

    /// In the order of their lowest seeds.
    [[nodiscard]] std::span<const Cause> causes() const { return causes_; }

    /// Null if that seed was not kept.
    [[nodiscard]] const Exhibit* exhibit_of(std::uint64_t seed) const;

    /// The one that recurs with the fewest inputs, and then the fewest ticks; null if none was
    /// kept.
    [[nodiscard]] const Exhibit* best_exhibit(const Cause& cause) const;

private:
    void count(const Verdict& verdict);

    const Plan* plan_;
    std::map<std::uint64_t, Verdict> early_;
    std::vector<std::optional<std::uint64_t>> hashes_;
    std::vector<Failed> failures_;
    std::vector<Cause> causes_;
    std::map<std::string, std::size_t> cause_numbers_;
    std::map<std::uint64_t, Verdict> to_keep_;
    std::optional<std::uint64_t> last_given_;
    std::map<std::uint64_t, Exhibit> exhibits_;
};

} // namespace orrery::sweep
