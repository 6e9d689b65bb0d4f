#include "contacts.hpp"

#include <algorithm>

namespace orrery::physics {
namespace {

constexpr std::uint32_t objects_per_job = 64;

/// Keeps the points that the two could close within this tick. They are speculative: the solver
/// lets a gap close, and no more, which is what stops a fast body at a thin wall.
Manifold find_manifold(const Object& a, const Object& b, const Step& step) {
    // One of two falling bodies may be held up, so gravity cannot be taken to cancel.
    const float fall = length(step.gravity) * step.dt * step.dt;
    const float margin = contact_margin + a.swell + b.swell + fall;
    const Vec3 travel = (b.velocity.linear - a.velocity.linear) * step.dt;

    Manifold manifold = collide(a.geometry, a.rotation, b.geometry, b.rotation,
                                {narrow(b.position - a.position), travel, margin + length(travel)});
    const float reach = margin + std::max(-dot(travel, manifold.normal), 0.0F);
    const auto distant = std::ranges::remove_if(
        std::span(manifold.storage.data(), manifold.count),
        [&](const ManifoldPoint& point) { return point.separation > reach; });
    manifold.count -= static_cast<std::uint32_t>(distant.size());
    return manifold;
}

/// Of two active objects, the one that became active first takes their pair; else the lower slot.
bool takes_pair(const Object& object, const Object& other) {
    return other.wave == 0 || (other.wave == object.wave && object.entity.slot < other.entity.slot);
}

/// The part of the search that only reads, and so runs on any thread.
struct Search {
    const Step& step;
    const Broadphase& broadphase;
    const ContactGraph& graph;
    const Objects& objects;

    /// Appends the contacts that `object` has, and with an empty manifold those that it has lost,
    /// in order of the other slot.
    void around(const Object& object, std::vector<Contact>& found) const {
        const std::span links = graph.links(object.entity.slot);
        auto link = links.begin();
        for (const std::uint32_t partner : broadphase.partners(object.entity.slot)) {
            for (; link != links.end() && link->other < partner; ++link) {
                examine(object, link->other, link->row, found);
            }
            const bool linked = link != links.end() && link->other == partner;
            examine(object, partner, linked ? link++->row : Contact::no_row, found);
        }
        for (; link != links.end(); ++link) {
            examine(object, link->other, link->row, found);
        }
    }

    void examine(const Object& object, std::uint32_t other_slot, std::uint32_t row,
                 std::vector<Contact>& found) const {
        const Object& other = objects.at(other_slot);
        if (!takes_pair(object, other)) {
            return;
        }
        const bool near = object.root_slot != other_slot && other.root_slot != object.entity.slot &&
                          overlap(object.bounds, other.bounds);
        if (!near && row == Contact::no_row) {
            return;
        }

        const Object& a = object.entity.slot < other_slot ? object : other;
        const Object& b = object.entity.slot < other_slot ? other : object;
        const Manifold manifold = near ? find_manifold(a, b, step) : Manifold{};
        if (manifold.count > 0 || row != Contact::no_row) {
            found.push_back({.a = &a, .b = &b, .row = row, .manifold = manifold});
        }
    }
};

} // namespace

void Contacts::update(const Step& step, std::uint64_t cursor, const Broadphase& broadphase,
                      Objects& objects) {
    graph_.load(cursor);
    remove_departed(objects);
    contacts_.clear();

    const Search search{step, broadphase, graph_, objects};
    std::size_t searched = 0;
    std::size_t list = 0;
    for (std::uint32_t wave = 1; searched < objects.active().size(); ++wave) {
        const std::span members = objects.active().subspan(searched);
        const std::size_t end_list = list + (members.size() - 1) / objects_per_job + 1;
        findings_.resize(std::max(findings_.size(), end_list));
        searched += members.size();

        jobs_.parallel_for(
            members.size(), objects_per_job, [&](std::uint32_t begin, std::uint32_t end) {
                std::vector<Contact>& found = findings_[list + begin / objects_per_job];
                found.clear();
                for (const Object* object : members.subspan(begin, end - begin)) {
                    search.around(*object, found);
                }
            });

        for (; list < end_list; ++list) {
            for (Contact& contact : findings_[list]) {
                commit(contact, wave + 1, objects);
            }
        }
    }
}

void Contacts::remove_departed(Objects& objects) {
    for (const std::uint32_t slot : objects.departed()) {
        while (!graph_.links(slot).empty()) {
            const ContactGraph::Link link = graph_.links(slot).back();
            graph_.remove(link.row);
            objects.wake(link.other, 1);
        }
    }
}

void Contacts::commit(Contact& contact, std::uint32_t next_wave, Objects& objects) {
    const Object& a = *contact.a;
    const Object& b = *contact.b;
    const auto disturb = [&](const Object& body, const Object& by) {
        if (body.asleep || (by.wave != 0 && !by.is_dynamic())) {
            objects.wake(body.entity.slot, next_wave);
        }
    };
    disturb(a, b);
    disturb(b, a);

    if (contact.manifold.count == 0) {
        graph_.remove(contact.row);
        return;
    }
    if (contact.row == Contact::no_row) {
        contact.row = graph_.add(a.entity, b.entity);
    }
    contact.record = &graph_.edit(contact.row);
    contacts_.push_back(&contact);
}

} // namespace orrery::physics
