#pragma once

#include "world/object.hpp"
#include "world/row_block.hpp"

#include <orrery/jobs.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

inline constexpr std::uint32_t node_width = 8;

/// Eight bounds, laid out so that one vector instruction compares them all.
struct alignas(32) WideNode {
    /// Low x, y and z, then high x, y and z.
    std::array<std::array<float, node_width>, 6> sides;

    [[nodiscard]] Bounds at(std::uint32_t lane) const {
        return {{sides[0][lane], sides[1][lane], sides[2][lane]},
                {sides[3][lane], sides[4][lane], sides[5][lane]}};
    }

    void set(std::uint32_t lane, const Bounds& bounds) {
        sides[0][lane] = bounds.low.x;
        sides[1][lane] = bounds.low.y;
        sides[2][lane] = bounds.low.z;
        sides[3][lane] = bounds.high.x;
        sides[4][lane] = bounds.high.y;
        sides[5][lane] = bounds.high.z;
    }
};

/// The objects that move, in an order that keeps neighbours together, under a full tree of eight
/// branches a node. All its bounds are renewed on each tick, which is cheaper than moving leaves
/// when most of them move, and the order only once it has grown costly. The order depends on
/// history, and must never reach a result.
class MovingTree {
public:
    /// The place of an object. `sort` changes them all.
    std::uint32_t add(Object& object);
    void remove(std::uint32_t place);

    /// Notes how many leaves a search of all pairs compared.
    void count_work(std::uint64_t leaves_compared);

    [[nodiscard]] bool needs_sorting() const;
    void sort(Jobs jobs);

    /// Takes the objects' bounds.
    void fit(Jobs jobs);

    /// By place, with null in the gaps. Each eight are a leaf.
    [[nodiscard]] std::span<Object* const> objects() const { return objects_; }

    /// The leaves first. Lane `i` of node `n` is around node `8 n + i` of the level before, and the
    /// last level has one node. There are none if it is empty.
    [[nodiscard]] std::span<const std::vector<WideNode>> levels() const { return levels_; }

    /// Visits the objects whose bounds, and all that lie above them, pass `test`. Any thread.
    template <class Test, class Visit> void each(const Test& test, const Visit& visit) const {
        if (!levels_.empty()) {
            descend(levels_.size() - 1, 0, test, visit);
        }
    }

private:
    template <class Test, class Visit>
    void descend(std::size_t level, std::uint32_t node, const Test& test,
                 const Visit& visit) const {
        for (std::uint32_t lane = 0; lane < node_width; ++lane) {
            const Bounds bounds = levels_[level][node].at(lane);
            if (bounds.low.x > bounds.high.x || !test(bounds)) {
                continue;
            }
            if (level == 0) {
                visit(*objects_[node * node_width + lane]);
            } else {
                descend(level - 1, node * node_width + lane, test, visit);
            }
        }
    }

    void size_levels();

    std::vector<Object*> objects_;
    std::vector<std::vector<WideNode>> levels_;

    // Since the last sort.
    std::uint32_t arrivals_and_gaps_ = 0;
    std::uint64_t least_work_ = UINT64_MAX;
    std::uint64_t wasted_work_ = 0;
};

} // namespace orrery::physics
