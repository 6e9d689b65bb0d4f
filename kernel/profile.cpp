#include "profile.hpp"

#include <algorithm>

namespace orrery {

void Profile::begin(std::string_view name) {
    const std::size_t parent = open_.empty() ? 0 : open_.back().zone;
    const auto known = zones_[parent].children.find(name);
    std::size_t zone = zones_.size();
    if (known != zones_[parent].children.end()) {
        zone = known->second;
    } else {
        const std::string prefix = parent == 0 ? "" : zones_[parent].total.name + '/';
        zones_[parent].children.emplace(name, zone);
        zones_.push_back({.total = {.name = prefix + std::string(name)}});
    }
    open_.push_back({zone, std::chrono::steady_clock::now()});
}

void Profile::end() {
    if (open_.empty()) {
        return;
    }
    const Duration time = std::chrono::steady_clock::now() - open_.back().start;
    Total& total = zones_[open_.back().zone].total;
    ++total.calls;
    total.time += time;
    total.longest = std::max(total.longest, time);

    if (spans_.size() == spans_kept) {
        spans_.pop_front();
    }
    spans_.push_back({open_.back().zone - 1, open_.back().start - made_, time});
    open_.pop_back();
}

void Profile::end_all(std::size_t kept) {
    while (open_.size() > kept) {
        end();
    }
}

std::vector<Profile::Total> Profile::totals() const {
    std::vector<Total> totals(zones_.size() - 1);
    std::transform(zones_.begin() + 1, zones_.end(), totals.begin(),
                   [](const Zone& zone) { return zone.total; });
    return totals;
}

} // namespace orrery
