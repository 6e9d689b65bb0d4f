#include "contact_graph.hpp"

#include <algorithm>
#include <utility>

namespace orrery::physics {

void ContactGraph::load(std::uint64_t cursor) {
    const auto settle = [this](std::uint32_t row, Ends ends) {
        if (ends_.at(row) != ends) {
            unlink(row);
            link(row, ends);
        }
    };

    table_.changed_since(cursor, [&](orr_run rows) {
        std::uint32_t next = rows.first;
        const auto settle_absent_before = [&](std::uint32_t end) {
            for (; next < end; ++next) {
                settle(next, {});
            }
        };
        table_.each(
            [&](std::uint32_t row, const ContactRecord& contact) {
                settle_absent_before(row);
                settle(next++, {contact.a.slot, contact.b.slot});
            },
            rows);
        settle_absent_before(rows.first + rows.count);
    });
}

std::uint32_t ContactGraph::add(Entity a, Entity b) {
    const std::uint32_t row = table_.insert({.a = a, .b = b});
    link(row, {a.slot, b.slot});
    return row;
}

void ContactGraph::remove(std::uint32_t row) {
    table_.erase(row);
    unlink(row);
}

void ContactGraph::link(std::uint32_t row, Ends ends) {
    const auto add_link = [&](std::vector<Link>& links, std::uint32_t other) {
        links.insert(std::ranges::lower_bound(links, other, {}, &Link::other), {other, row});
    };
    ends_[row] = ends;
    if (ends.a != ends.b) {
        add_link(links_[ends.a], ends.b);
        add_link(links_[ends.b], ends.a);
    }
}

/// In the middle of `load` a pair can be linked twice, by its old row and by its new one.
void ContactGraph::unlink(std::uint32_t row) {
    const auto drop_link = [&](std::vector<Link>& links, std::uint32_t other) {
        const auto first = std::ranges::lower_bound(links, other, {}, &Link::other);
        links.erase(std::ranges::find(first, links.end(), row, &Link::row));
    };
    const Ends ends = std::exchange(ends_[row], {});
    if (ends.a != ends.b) {
        drop_link(links_[ends.a], ends.b);
        drop_link(links_[ends.b], ends.a);
    }
}

} // namespace orrery::physics
