// No two contacts of one colour share a dynamic body, so a colour can be solved in any order, in
// any lanes and on any threads, with the same result. A contact keeps its colour while it lasts.
#pragma once

#include "contact_graph.hpp"
#include "world/object.hpp"

#include <cstdint>
#include <vector>

namespace orrery::physics {

inline constexpr std::uint8_t colour_count = 32;

/// That of a sensor's contact, and of one for which no colour was left.
inline constexpr std::uint8_t no_colour = colour_count;

/// Gives out colours while no contact is removed. It reads each body's contacts once, so that a
/// tray under thousands of things costs no more than they do.
class Palette {
public:
    Palette(const ContactGraph& graph, std::size_t active_count)
        : graph_(&graph), taken_(active_count) {}

    /// A colour that neither of two bodies had yet.
    std::uint8_t take(const Object& body_a, const Object& body_b);

private:
    std::uint32_t colours_of(const Object& body);

    const ContactGraph* graph_;

    /// By `Object::index`, a bit for each colour. That of `no_colour` says that they were read.
    std::vector<std::uint64_t> taken_;
};

} // namespace orrery::physics
