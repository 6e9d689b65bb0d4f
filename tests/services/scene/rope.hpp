// A component that has every kind of field.
#pragma once

#include <orrery/plugin.hpp>

#include <array>
#include <cstdint>

namespace orrery::test {

struct Knot {
    Vec3 position;
    float mass = 2;
};
ORRERY_STRUCT(Knot, position, (mass, .above = 0));

struct Variable {
    Text name;
    Tagged value;
    Owned<Knot> history;
};
ORRERY_STRUCT(Variable, name, value, history);

struct Rope {
    Owned<Knot> knots;
    Owned<Variable> variables;
    Array<float> weights;
    std::uint64_t serial = 0;
    Entity anchor;
    std::array<Knot, 2> ends;
    std::int8_t twist = 0;
    bool frayed = false;
    Padding<6> padding;
};
ORRERY_COMPONENT(Rope, "rope", knots, variables, weights, serial, anchor, ends, twist, frayed,
                 padding);

} // namespace orrery::test
