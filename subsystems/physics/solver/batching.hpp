#pragma once

#include "contact_passes.hpp"
#include "contacts/pair_check.hpp"

#include <orrery/jobs.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

/// Lines contacts up in batches of one colour, with one contact in each lane.
class Batching {
public:
    void arrange(std::span<const Findings> findings, std::uint32_t lanes, Jobs jobs);

    /// The lanes of all batches. One that is not used has a contact with no points and no objects,
    /// and so have those of `batches_ahead` more.
    [[nodiscard]] std::span<const Contact* const> lanes() const { return lanes_; }

    [[nodiscard]] std::uint32_t batch_count() const {
        return uncoloured_.first + uncoloured_.count;
    }

    /// The runs of batches that are one colour each, in the order in which to solve them.
    [[nodiscard]] std::span<const orr_run> colours() const { return colours_; }

    /// The batches for which no colour was left. Each has one contact, and they must go in order.
    [[nodiscard]] orr_run uncoloured() const { return uncoloured_; }

    /// For work that needs no order. A slice is the same part of every colour, and so about one
    /// part of the world.
    [[nodiscard]] std::uint32_t slice_count() const {
        return batch_count() / batches_per_slice + 1;
    }

    template <class Visit> void each_run_of(std::uint32_t slice, const Visit& visit) const {
        const auto visit_part = [&](orr_run whole) {
            const auto border = [&](std::uint64_t number) {
                return static_cast<std::uint32_t>(number * whole.count / slice_count());
            };
            visit(orr_run{whole.first + border(slice), border(slice + 1) - border(slice)});
        };
        std::ranges::for_each(colours_, visit_part);
        visit_part(uncoloured_);
    }

private:
    static constexpr std::uint32_t batches_per_slice = 128;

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
