#include "moving_tree.hpp"

#include "prefetch.hpp"

#include <algorithm>

namespace orrery::physics {
namespace {

/// Sorting costs about as much for each object as comparing this many pairs of leaves.
constexpr std::uint64_t work_of_sorting = 6;

/// A node of the third level, which one job sorts.
constexpr std::uint32_t objects_per_sort = node_width * node_width * node_width;

struct Entry {
    Vec3 centre;
    Object* object = nullptr;
};

/// Parts the entries across their longest side, between two whole subtrees. Returns how many come
/// first.
std::size_t halve(std::span<Entry> entries) {
    std::size_t subtree = node_width;
    while (subtree * node_width < entries.size()) {
        subtree *= node_width;
    }
    const std::size_t half = ((entries.size() - 1) / subtree + 2) / 2 * subtree;

    Bounds extent;
    for (const Entry& entry : entries) {
        extent = merge(extent, {entry.centre, entry.centre});
    }
    const Vec3 size = extent.high - extent.low;
    float Vec3::* axis = size.x >= size.z ? &Vec3::x : &Vec3::z;
    axis = size.y > size.*axis ? &Vec3::y : axis;

    std::ranges::nth_element(entries, entries.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [axis](const Entry& entry) { return entry.centre.*axis; });
    return half;
}

/// Halves until no run is longer than `longest`, which is the size of a whole subtree.
void divide(std::span<Entry> entries, std::size_t longest) {
    if (entries.size() > longest) {
        const std::size_t half = halve(entries);
        divide(entries.first(half), longest);
        divide(entries.subspan(half), longest);
    }
}

/// Fills a node from the bounds that `read(lane)` gives, and returns those around it.
template <class Read> Bounds fill(WideNode& node, const Read& read) {
    Bounds whole;
    for (std::uint32_t lane = 0; lane < node_width; ++lane) {
        const Bounds bounds = read(lane);
        node.set(lane, bounds);
        whole = merge(whole, bounds);
    }
    return whole;
}

} // namespace

std::uint32_t MovingTree::add(Object& object) {
    ++arrivals_and_gaps_;
    objects_.push_back(&object);
    return static_cast<std::uint32_t>(objects_.size() - 1);
}

void MovingTree::remove(std::uint32_t place) {
    ++arrivals_and_gaps_;
    objects_[place] = nullptr;
}

void MovingTree::count_work(std::uint64_t leaves_compared) {
    least_work_ = std::min(least_work_, leaves_compared);
    wasted_work_ += leaves_compared - least_work_;
}

bool MovingTree::needs_sorting() const {
    return arrivals_and_gaps_ > objects_.size() / 8 ||
           wasted_work_ > objects_.size() * work_of_sorting;
}

void MovingTree::sort(Jobs jobs) {
    std::erase(objects_, nullptr);
    std::vector<Entry> entries;
    entries.reserve(objects_.size());
    for (Object* object : objects_) {
        entries.push_back({narrow(object->position), object});
    }

    divide(entries, objects_per_sort);
    jobs.parallel_for(entries.size(), objects_per_sort,
                      [&](std::uint32_t begin, std::uint32_t end) {
                          divide(std::span(entries).subspan(begin, end - begin), node_width);
                          for (std::uint32_t place = begin; place < end; ++place) {
                              objects_[place] = entries[place].object;
                          }
                      });

    arrivals_and_gaps_ = 0;
    least_work_ = UINT64_MAX;
    wasted_work_ = 0;
}

/// Any tree has at least two levels.
void MovingTree::size_levels() {
    std::size_t depth = 0;
    for (std::size_t count = objects_.size(); count > 1 || (count == 1 && depth < 2); ++depth) {
        count = (count + node_width - 1) / node_width;
        levels_.resize(std::max(levels_.size(), depth + 1));
        levels_[depth].resize(count);
    }
    levels_.resize(depth);
}

void MovingTree::fit(Jobs jobs) {
    size_levels();
    if (levels_.empty()) {
        return;
    }

    const auto fit_leaf = [this](std::size_t leaf) {
        return fill(levels_[0][leaf], [&](std::uint32_t lane) {
            const std::size_t place = leaf * node_width + lane;
            return place < objects_.size() && objects_[place] != nullptr ? objects_[place]->bounds
                                                                         : Bounds{};
        });
    };
    std::vector<Bounds> below(levels_[1].size());
    jobs.parallel_for(below.size(), 4, [&](std::uint32_t begin, std::uint32_t end) {
        for (std::size_t node = begin; node < end; ++node) {
            const std::size_t first = node * node_width * node_width;
            for (std::size_t place = first; place < std::min(first + 64, objects_.size());
                 ++place) {
                if (const Object* object = objects_[place]) {
                    prefetch(&object->bounds);
                }
            }
            below[node] = fill(levels_[1][node], [&](std::uint32_t lane) {
                const std::size_t leaf = node * node_width + lane;
                return leaf < levels_[0].size() ? fit_leaf(leaf) : Bounds{};
            });
        }
    });

    for (std::vector<WideNode>& level : std::span(levels_).subspan(2)) {
        for (std::size_t node = 0; node < level.size(); ++node) {
            below[node] = fill(level[node], [&](std::uint32_t lane) {
                const std::size_t child = node * node_width + lane;
                return child < below.size() ? below[child] : Bounds{};
            });
        }
        below.resize(level.size());
    }
}

} // namespace orrery::physics
