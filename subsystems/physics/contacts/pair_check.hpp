// The work on one pair of colliders whose bounds overlap. It runs on any thread.
#pragma once

#include "broadphase/pair_search.hpp"
#include "contact.hpp"
#include "contact_graph.hpp"
#include "events.hpp"
#include "joints/joint_graph.hpp"
#include "step.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

/// Contacts are solved in buckets by colour and number of points, so that lanes have equal work.
inline constexpr std::uint32_t buckets_per_colour = 3;
inline constexpr std::uint32_t bucket_count = (colour_count + 1) * buckets_per_colour;

inline std::uint32_t bucket_of(const Contact& contact) {
    return contact.colour * buckets_per_colour + std::min<std::uint32_t>(contact.count, 3) - 1;
}

inline constexpr std::uint32_t colliders_per_job = 64;

/// What one job has found.
struct alignas(64) Findings {
    std::vector<Contact> contacts;

    /// The contacts that need a row or a colour, or that have woken a body.
    std::vector<std::uint32_t> unsettled;

    /// Of the others: how many are in each bucket, and a bit for each block that their rows are in.
    std::array<std::uint32_t, bucket_count> counts{};
    std::vector<std::uint64_t> blocks;

    std::vector<std::uint32_t> sleepers; ///< The slots to wake.
    std::vector<Touch> entries;          ///< Into sensors.

    std::size_t pairs = 0;  ///< Whose bounds overlap.
    std::size_t sensed = 0; ///< Overlaps with sensors, new or old.

    void clear();

    [[nodiscard]] std::size_t meetings() const { return contacts.size() + sensed; }

    /// Counts a contact that has its row and its colour.
    void settle(const Contact& contact) {
        const std::uint32_t block = contact.row / block_size;
        if (block / 64 >= blocks.size()) {
            blocks.resize(block / 64 + 1);
        }
        blocks[block / 64] |= std::uint64_t{1} << (block % 64);
        ++counts[bucket_of(contact)];
    }
};

class PairCheck {
public:
    /// It marks the links of the contacts that go on with `stamp`.
    PairCheck(const Step& step, ContactGraph& graph, const JointGraph& joints, std::uint32_t stamp,
              Findings& findings)
        : step_(step), fall_(length(step.gravity) * step.dt * step.dt), graph_(graph),
          joints_(joints), stamp_(stamp), findings_(findings) {}

    void examine(const Object& first, const Object& second);

    /// The same for pairs of places in `objects`.
    void examine_all(std::span<const Pairs::Pair> pairs, std::span<Object* const> objects);

private:
    void find_contacts(const Object& a, const Object& b);
    void add_contact(const Object& a, const Object& b, Vec3 offset, const Manifold& manifold,
                     std::uint8_t number);
    void find_overlap(const Object& sensor, const Object& visitor);

    const Step& step_;
    float fall_; ///< One of two falling bodies may be held up, so gravity is not taken to cancel.
    ContactGraph& graph_;
    const JointGraph& joints_;
    std::uint32_t stamp_;
    Findings& findings_;
    std::array<Manifold, max_manifolds> manifolds_;
};

} // namespace orrery::physics
