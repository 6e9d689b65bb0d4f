#include "contact_graph.hpp"

#include <algorithm>

namespace orrery::physics {
namespace {

using Links = std::vector<ContactGraph::Link>;

Links::iterator place_of(Links& links, std::uint32_t other) {
    return std::ranges::lower_bound(links, other, {}, &ContactGraph::Link::other);
}

} // namespace

void ContactGraph::load(std::uint64_t cursor) {
    bool changed = false;
    table_.changed_since(cursor, [&](orr_run /*rows*/) { changed = true; });
    if (!changed) {
        return;
    }

    links_.each([](Links& links) { links.clear(); });
    table_.each([&](std::uint32_t row, const ContactRecord& contact) {
        links_[contact.a.slot].push_back({contact.b.slot, row});
        links_[contact.b.slot].push_back({contact.a.slot, row});
    });
    links_.each([](Links& links) { std::ranges::sort(links, {}, &Link::other); });
}

std::uint32_t ContactGraph::add(Entity a, Entity b) {
    const std::uint32_t row = table_.insert({.a = a, .b = b});
    links_[a.slot].insert(place_of(links_[a.slot], b.slot), {b.slot, row});
    links_[b.slot].insert(place_of(links_[b.slot], a.slot), {a.slot, row});
    return row;
}

void ContactGraph::remove(std::uint32_t slot, Link link) {
    table_.erase(link.row);
    links_[slot].erase(place_of(links_[slot], link.other));
    links_[link.other].erase(place_of(links_[link.other], slot));
}

} // namespace orrery::physics
