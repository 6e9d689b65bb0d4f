#pragma once

#include "broadphase.hpp"
#include "collide.hpp"
#include "contact_graph.hpp"
#include "objects.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

/// Two objects that touch, or may within this tick.
struct Contact {
    static constexpr std::uint32_t no_row = UINT32_MAX;

    const Object* a = nullptr; ///< The one in the lower slot.
    const Object* b = nullptr;
    ContactRecord* record = nullptr; ///< Open for writing.
    std::uint32_t row = no_row;
    Manifold manifold;
};

/// Finds the contacts of the active objects, and keeps the contact table to match.
class Contacts {
public:
    Contacts(const Tables& tables, Jobs jobs) : graph_(tables.contacts), jobs_(jobs) {}

    /// Wakes every sleeper that an active object touches or has left, and finds its contacts too.
    /// So a whole island wakes within the tick, and no contact joins an awake body to a sleeping
    /// one.
    void update(const Step& step, std::uint64_t cursor, const Broadphase& broadphase,
                Objects& objects);

    /// In an order that depends on the tables alone. They last until the system ends.
    [[nodiscard]] std::span<const Contact* const> all() const { return contacts_; }

private:
    void remove_departed(Objects& objects);
    void commit(Contact& contact, std::uint32_t next_wave, Objects& objects);

    ContactGraph graph_;
    Jobs jobs_;
    std::vector<std::vector<Contact>> findings_; ///< One list for each job.
    std::vector<const Contact*> contacts_;
};

} // namespace orrery::physics
