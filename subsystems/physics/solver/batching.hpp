#pragma once

#include "contacts/pair_check.hpp"

#include <orrery/jobs.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

/// Lines contacts up in batches of one colour, with one contact in each lane.
class Batching {
public:
    void arrange(std::span<const Findings> findings, std::uint32_t lanes, Jobs jobs);

    /// The lanes of all batches. One that is not used has a contact with no points and no objects.
    [[nodiscard]] std::span<const Contact* const> lanes() const { return lanes_; }

    [[nodiscard]] std::uint32_t batch_count() const {
        return uncoloured_.first + uncoloured_.count;
    }

    /// The runs of batches that are one colour each, in the order in which to solve them.
    [[nodiscard]] std::span<const orr_run> colours() const { return colours_; }

    /// The batches for which no colour was left. Each has one contact, and they must go in order.
    [[nodiscard]] orr_run uncoloured() const { return uncoloured_; }

private:
    using Places = std::array<std::uint32_t, bucket_count>;

    std::uint32_t place_colour(std::uint32_t colour, std::span<const Findings> findings,
                               std::size_t lists_per_region, std::uint32_t next);
    void spread_uncoloured(std::size_t first, std::uint32_t lanes);

    std::vector<Places> places_; ///< For each list of findings, where its buckets begin.
    std::vector<const Contact*> lanes_;
    std::vector<orr_run> colours_;
    orr_run uncoloured_{};
};

} // namespace orrery::physics
