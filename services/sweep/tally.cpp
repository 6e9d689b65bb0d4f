#include "tally.hpp"

#include <fmt/core.h>

#include <tuple>

namespace orrery::sweep {

void Tally::add(const Verdict& verdict) {
    if (verdict.seed < plan_->seeds.first || verdict.seed > plan_->seeds.last ||
        has(verdict.seed)) {
        return;
    }
    early_.emplace(verdict.seed, verdict);
    while (const auto next = early_.extract(plan_->seeds.first + hashes_.size())) {
        count(next.mapped());
    }
}

void Tally::count(const Verdict& verdict) {
    hashes_.push_back(verdict.hash);
    if (!verdict.mishap) {
        return;
    }
    Mishap mishap = *verdict.mishap;
    if (causes_.size() >= most_causes && !cause_numbers_.contains(mishap.cause)) {
        mishap.cause =
            fmt::format("any other {}, past the first {} causes", mishap.kind, most_causes);
    }
    const auto [place, is_new] = cause_numbers_.emplace(mishap.cause, causes_.size());
    const std::size_t number = place->second;
    if (is_new) {
        causes_.push_back({std::move(mishap)});
    }
    causes_[number].seeds.push_back(verdict.seed);
    failures_.push_back({verdict.seed, verdict.mishap->tick, number});
    if (causes_[number].seeds.size() <= plan_->keep) {
        to_keep_.emplace(verdict.seed, verdict);
    }
}

void Tally::add(const Exhibit& exhibit) {
    if (to_keep_.erase(exhibit.seed) != 0) {
        exhibits_.emplace(exhibit.seed, exhibit);
    }
}

bool Tally::has(std::uint64_t seed) const {
    return seed - plan_->seeds.first < hashes_.size() || early_.contains(seed);
}

std::optional<Verdict> Tally::next_to_keep() {
    const auto next = last_given_ ? to_keep_.upper_bound(*last_given_) : to_keep_.begin();
    if (next == to_keep_.end()) {
        return std::nullopt;
    }
    last_given_ = next->first;
    return next->second;
}

const Exhibit* Tally::exhibit_of(std::uint64_t seed) const {
    const auto found = exhibits_.find(seed);
    return found != exhibits_.end() ? &found->second : nullptr;
}

const Exhibit* Tally::best_exhibit(const Cause& cause) const {
    const auto size = [](const Exhibit* exhibit) {
        return std::tuple(!exhibit->recurs, exhibit->shrunk_inputs, exhibit->mishap.tick);
    };
    const Exhibit* best = nullptr;
    for (const std::uint64_t seed : cause.seeds) {
        const Exhibit* exhibit = exhibit_of(seed);
        if (exhibit != nullptr && (best == nullptr || size(exhibit) < size(best))) {
            best = exhibit;
        }
    }
    return best;
}

} // namespace orrery::sweep
