#include "broadphase.hpp"

#include <algorithm>

namespace orrery::physics {
namespace {

constexpr double room_per_size = 0.1;
constexpr float ticks_of_room = 8;

/// A collider that has slowed or shrunk gives up fat bounds of this many times the area it needs.
constexpr double most_waste = 4;

constexpr std::uint32_t queries_per_job = 64;

Bounds fatten(const Bounds& bounds, Vec3 travel) {
    const DVec3 size = bounds.high - bounds.low;
    const double room = room_per_size * std::min({size.x, size.y, size.z});
    return sweep(inflate(bounds, room), travel * ticks_of_room);
}

} // namespace

void Broadphase::place(std::uint32_t slot, const Bounds& bounds, Vec3 travel, bool dynamic) {
    Proxy& proxy = proxies_[slot];
    const Bounds fat_bounds = fatten(bounds, travel);
    if (proxy.leaf != BoundsTree::none) {
        if (proxy.dynamic == dynamic && contains(proxy.fat_bounds, bounds) &&
            half_area(proxy.fat_bounds) <= most_waste * half_area(fat_bounds)) {
            return;
        }
        tree_of(proxy).remove(proxy.leaf);
    }

    proxy.dynamic = dynamic;
    proxy.fat_bounds = fat_bounds;
    proxy.leaf = tree_of(proxy).insert(fat_bounds, slot);
    if (!proxy.moved) {
        proxy.moved = true;
        moved_.push_back(slot);
    }
}

void Broadphase::remove(std::uint32_t slot) {
    if (proxies_.at(slot).leaf == BoundsTree::none) {
        return;
    }
    Proxy& proxy = proxies_[slot];
    tree_of(proxy).remove(proxy.leaf);
    proxy.leaf = BoundsTree::none;
    set_partners(slot, {});
}

void Broadphase::update_pairs(Jobs jobs) {
    found_.resize(std::max(found_.size(), moved_.size()));
    jobs.parallel_for(moved_.size(), queries_per_job, [&](std::uint32_t begin, std::uint32_t end) {
        std::vector<std::uint32_t> scratch;
        for (std::uint32_t i = begin; i < end; ++i) {
            find_partners(moved_[i], found_[i], scratch);
        }
    });

    for (std::size_t i = 0; i < moved_.size(); ++i) {
        set_partners(moved_[i], found_[i]);
        proxies_[moved_[i]].moved = false;
    }
    moved_.clear();
}

void Broadphase::find_partners(std::uint32_t slot, std::vector<std::uint32_t>& found,
                               std::vector<std::uint32_t>& scratch) const {
    found.clear();
    const Proxy& proxy = proxies_.at(slot);
    if (proxy.leaf == BoundsTree::none) {
        return;
    }
    dynamic_tree_.query(proxy.fat_bounds, found, scratch);
    if (proxy.dynamic) {
        std::erase(found, slot);
        other_tree_.query(proxy.fat_bounds, found, scratch);
    }
    std::ranges::sort(found);
}

/// Walks the old list and the new together, and tells each partner that is lost or gained.
void Broadphase::set_partners(std::uint32_t slot, std::span<const std::uint32_t> partners) {
    std::vector<std::uint32_t>& own = proxies_[slot].partners;
    auto before = own.begin();
    auto after = partners.begin();
    while (before != own.end() || after != partners.end()) {
        if (after == partners.end() || (before != own.end() && *before < *after)) {
            std::vector<std::uint32_t>& lost = proxies_[*before++].partners;
            lost.erase(std::ranges::lower_bound(lost, slot));
        } else if (before == own.end() || *after < *before) {
            std::vector<std::uint32_t>& gained = proxies_[*after++].partners;
            gained.insert(std::ranges::lower_bound(gained, slot), slot);
        } else {
            ++before;
            ++after;
        }
    }
    own.assign(partners.begin(), partners.end());
}

} // namespace orrery::physics
