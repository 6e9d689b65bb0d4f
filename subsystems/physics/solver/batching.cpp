#include "batching.hpp"

#include <algorithm>
#include <numeric>

namespace orrery::physics {
namespace {

/// A colour is ordered by region before it is by number of points. A thread that takes the same
/// part of each colour then keeps to the same bodies, which stay in its cache.
constexpr std::size_t contacts_per_region = 3000;

} // namespace

void Batching::arrange(std::span<const Findings> findings, std::uint32_t lanes, Jobs jobs) {
    std::size_t total = 0;
    Places counts{};
    for (const Findings& found : findings) {
        total += found.contacts.size();
        for (std::size_t bucket = 0; bucket < bucket_count; ++bucket) {
            counts[bucket] += found.counts[bucket];
        }
    }
    const std::size_t lists_per_region = findings.size() / (total / contacts_per_region + 1) + 1;

    places_.resize(findings.size());
    lanes_.resize(total + std::size_t{colour_count} * lanes);
    colours_.clear();
    std::uint32_t next = 0;
    for (std::uint32_t colour = 0; colour < colour_count; ++colour) {
        const auto* first = &counts[std::size_t{colour} * buckets_per_colour];
        if (std::reduce(first, first + buckets_per_colour) == 0) {
            continue;
        }
        const std::uint32_t start = next;
        next = place_colour(colour, findings, lists_per_region, next);
        for (; next % lanes != 0; ++next) {
            lanes_[next] = &no_contact;
        }
        colours_.push_back({start / lanes, (next - start) / lanes});
    }
    lanes_.resize(place_colour(no_colour, findings, lists_per_region, next));

    jobs.parallel_for(findings.size(), 4, [&](std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t list = begin; list < end; ++list) {
            Places places = places_[list];
            for (const Contact& contact : findings[list].contacts) {
                lanes_[places[bucket_of(contact)]++] = &contact;
            }
        }
    });
    spread_uncoloured(next, lanes);
    lanes_.insert(lanes_.end(), std::size_t{batches_ahead} * lanes, &no_contact);
}

/// Gives the colour the lanes from `next` on, and returns the first after them.
std::uint32_t Batching::place_colour(std::uint32_t colour, std::span<const Findings> findings,
                                     std::size_t lists_per_region, std::uint32_t next) {
    for (std::size_t first = 0; first < findings.size(); first += lists_per_region) {
        const std::size_t end = std::min(first + lists_per_region, findings.size());

        // Every other region is turned round, so that like meets like at their border.
        const bool reversed = first / lists_per_region % 2 != 0;
        for (std::uint32_t i = 0; i < buckets_per_colour; ++i) {
            const std::uint32_t bucket =
                colour * buckets_per_colour + (reversed ? buckets_per_colour - 1 - i : i);
            for (std::size_t list = first; list < end; ++list) {
                places_[list][bucket] = next;
                next += findings[list].counts[bucket];
            }
        }
    }
    return next;
}

void Batching::spread_uncoloured(std::size_t first, std::uint32_t lanes) {
    std::vector contacts(lanes_.begin() + static_cast<std::ptrdiff_t>(first), lanes_.end());
    std::ranges::sort(contacts, {}, &Contact::row);

    uncoloured_ = {static_cast<std::uint32_t>(first / lanes),
                   static_cast<std::uint32_t>(contacts.size())};
    lanes_.resize(first);
    for (const Contact* contact : contacts) {
        lanes_.push_back(contact);
        lanes_.insert(lanes_.end(), lanes - 1, &no_contact);
    }
}

} // namespace orrery::physics
