#pragma once

#include "prefetch.hpp"
#include "tables.hpp"
#include "world/slot_array.hpp"

#include <orrery/jobs.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

/// The contact table, with an index by slot that it keeps in step. The order of a slot's links
/// depends on history, and must never reach a result.
class ContactGraph {
public:
    struct Link {
        std::uint32_t other = 0; ///< The slot at the far end.
        std::uint32_t row = 0;
        std::uint32_t seen = 0; ///< Free for the search to mark.
        std::uint8_t manifold = 0;
        std::uint8_t colour = 0;
    };

    ContactGraph(Write<ContactRecord> table, Jobs jobs) : table_(table), jobs_(jobs) {}

    /// Mends the index where the table has changed since `cursor`, as it does in a restore.
    void refresh(std::uint64_t cursor);

    /// The contacts in which `slot` is `a`. Any thread.
    [[nodiscard]] std::span<const Link> as_a(std::uint32_t slot) const {
        return slots_.at(slot).as_a;
    }
    [[nodiscard]] std::span<const Link> as_b(std::uint32_t slot) const {
        return slots_.at(slot).as_b;
    }

    template <class Visit> void each_link(std::uint32_t slot, const Visit& visit) const {
        for (const std::span<const Link> links : {as_a(slot), as_b(slot)}) {
            for (const Link& link : links) {
                visit(link);
            }
        }
    }

    void prefetch_slot(std::uint32_t slot) const { prefetch(&slots_.at(slot).as_b); }

    /// The link on the side of `b`; null if there is none. Any thread.
    Link* find(std::uint32_t a, std::uint32_t b, std::uint32_t manifold) {
        if (as_b(b).empty()) {
            return nullptr;
        }
        if (as_b(b).size() > few_links && as_a(a).size() < as_b(b).size()) {
            return find_from_a(a, b, manifold);
        }
        for (Link& link : slots_.existing(b).as_b) {
            if (link.other == a && link.manifold == manifold) {
                return &link;
            }
        }
        return nullptr;
    }

    /// The link of a row on the side of `b`. Any thread.
    [[nodiscard]] const Link& link_of(std::uint32_t row) const {
        const Edge& edge = edges_.at(row);
        return as_b(edge.key.b)[edge.place_in_b];
    }

    [[nodiscard]] const ContactRecord& record(std::uint32_t row) const { return *table_.at(row); }

    /// Puts the record in the lowest free row, and returns that.
    std::uint32_t add(const ContactRecord& record);

    void remove(std::uint32_t row);
    void set_colour(std::uint32_t row, std::uint8_t colour);

private:
    /// Up to this many, looking through them costs less than fetching the other end's.
    static constexpr std::size_t few_links = 32;

    /// What the index takes from a row. The slots are equal if the row is absent.
    struct Key {
        std::uint32_t a = 0;
        std::uint32_t b = 0;
        std::uint8_t manifold = 0;
        std::uint8_t colour = 0;

        friend bool operator==(Key, Key) = default;
    };

    struct Edge {
        Key key;
        std::uint32_t place_in_a = 0;
        std::uint32_t place_in_b = 0;
    };

    struct Links {
        std::vector<Link> as_a;
        std::vector<Link> as_b;
    };

    static Key key_of(const ContactRecord* record);
    Link* find_from_a(std::uint32_t a, std::uint32_t b, std::uint32_t manifold);

    /// Indexes a row anew.
    void relink(std::uint32_t row, Key key);

    Write<ContactRecord> table_;
    Jobs jobs_;
    SlotArray<Edge> edges_; ///< By row.
    SlotArray<Links> slots_;
};

} // namespace orrery::physics
