#pragma once

#include "broadphase/broadphase.hpp"
#include "broadphase/pair_search.hpp"
#include "crowding.hpp"
#include "pair_check.hpp"
#include "world/activity.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace orrery::physics {

/// Finds the contacts of the active objects, and keeps the contact table to match.
class Contacts {
public:
    Contacts(const Tables& tables, const Objects& objects, Broadphase& broadphase,
             ContactGraph& graph, Activity& activity, Jobs jobs)
        : tables_(&tables), objects_(&objects), broadphase_(&broadphase), graph_(&graph),
          activity_(&activity), jobs_(jobs) {}

    /// Removes the contacts of the object in a slot, and wakes the bodies that it touched.
    void remove_all(std::uint32_t slot);

    /// Wakes every sleeper that an active object comes near, and finds its contacts too. So no
    /// contact joins an awake body to a sleeping one. This and `commit` throw past the limits of
    /// crowding.hpp.
    void find(const Step& step);

    /// Adds and removes rows for what was found, and opens the others for writing.
    void commit();

    /// In an order that depends on history. They last until the system ends.
    [[nodiscard]] std::span<Findings> findings() { return std::span(findings_).first(used_); }

    template <class Visit> void each(const Visit& visit) {
        for (std::size_t list = 0; list < used_; ++list) {
            std::ranges::for_each(findings_[list].contacts, visit);
        }
    }

    /// The touches of the rows that were removed, and of sensors, since the last call.
    std::vector<Touch> take_touches() { return std::exchange(touches_, {}); }

private:
    /// Runs `search(piece, findings)` for that many pieces, and wakes the sleepers that they found.
    template <class Search> void search_wave(std::size_t pieces, const Search& search);

    void search_moving(const Step& step);
    void search_piece(const Step& step, std::uint32_t piece, Findings& found);
    void search_disturbed(const Step& step, std::span<const Object* const> wave);
    void remove(std::uint32_t row);
    void remove_lost();
    void settle_contacts();
    void settle(Contact& contact, Palette& palette);
    void settle_entries();
    void open_records();

    const Tables* tables_;
    const Objects* objects_;
    Broadphase* broadphase_;
    ContactGraph* graph_;
    Activity* activity_;
    Jobs jobs_;

    std::uint32_t stamp_ = 0;
    Crowding crowding_;
    std::vector<Findings> findings_;
    std::size_t used_ = 0;
    std::vector<Pairs> pairs_;
    std::vector<std::vector<std::uint32_t>> lost_;
    std::vector<Touch> touches_;
};

} // namespace orrery::physics
