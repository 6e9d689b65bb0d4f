// What the suites of the two state interfaces share.
#pragma once

#include "expect.hpp"

#include <fmt/ranges.h>

#include <array>
#include <vector>

namespace orrery::conformance::state {

struct Score {
    std::int32_t points = 7;
};
ORRERY_REFLECT(Score, "check_score", ORR_TABLE_COMPONENT, 0, points);

struct Marked {};
ORRERY_REFLECT(Marked, "check_marked", ORR_TABLE_COMPONENT, 0);

struct Glow {
    std::int32_t points = 0;
};
ORRERY_REFLECT(Glow, "check_glow", ORR_TABLE_COMPONENT, ORR_TABLE_LOCAL, points);

struct Cell {
    std::int32_t points = 3;
};
ORRERY_REFLECT(Cell, "check_cell", ORR_TABLE_ROWS, 0, points);

struct Ping {
    std::int32_t points = 0;
};
ORRERY_REFLECT(Ping, "check_ping", ORR_TABLE_EVENT, 0, points);

struct Total {
    std::int32_t points = 5;
};
ORRERY_REFLECT(Total, "check_total", ORR_TABLE_SINGLETON, 0, points);

struct Note {
    Tagged value;
};
ORRERY_REFLECT(Note, "check_note", ORR_TABLE_ROWS, 0, value);

struct Knot {
    std::int32_t points = 9;
};
ORRERY_STRUCT(Knot, points);

struct Rope {
    Owned<Knot> knots;
};
ORRERY_REFLECT(Rope, "check_rope", ORR_TABLE_COMPONENT, 0, knots);

using Numbers = std::vector<std::int64_t>;

/// An empty world with the state subsystem alone. The cases drive its scopes and ticks themselves.
struct Bench {
    explicit Bench(const OptionsFor& options_for)
        : engine(options_for("[use]\ninput = 'none'\nphysics = 'none'\nanimation = 'none'\n")) {}

    Engine engine;
    const StateControl& control = engine.control();
    Entities world{engine.world()};
    const orr_state& abi = world.abi();

    Write<Score> scores{world};
    Write<Marked> marks{world};
    Write<Glow> glows{world};
    Write<Cell> cells{world};
    Write<Ping> pings{world};
    Write<Rope> ropes{world};
    Write<Knot> knots = ropes.owned(&Rope::knots);
    Write<Parent> parents{world};
    Write<Name> names{world};
    Write<Transform> transforms{world};

    void edit(const std::function<void()>& body) const { control.in_scope(ORR_SCOPE_EDIT, body); }

    /// A system of a tick, which may write every table of the world.
    void system(std::uint64_t author, const std::function<void()>& body) const {
        control.in_scope(
            {sizeof(orr_scope), ORR_SCOPE_TICK, author, {.flags = ORR_ACCESS_WRITES_ALL}}, body);
    }

    /// The rule that `body` breaks in such a scope; ORR_VIOLATION_NONE if it breaks none.
    [[nodiscard]] orr_violation violation(std::uint32_t kind, const Access& access,
                                          const std::function<void()>& body) const {
        try {
            control.in_scope({sizeof(orr_scope), kind, 0, access.abi()}, body);
        } catch (const BrokenRule& broken) {
            return broken.violation();
        }
        return {};
    }

    /// Each has a score of its place in the list.
    [[nodiscard]] std::vector<Entity> spawn(std::uint32_t count) const {
        std::vector<Entity> entities;
        edit([&] {
            entities = world.spawn(count);
            for (std::uint32_t i = 0; i < count; ++i) {
                scores.attach(entities[i], {static_cast<std::int32_t>(i)});
            }
        });
        return entities;
    }
};

inline Access everything() {
    return {.flags = ORR_ACCESS_WRITES_ALL};
}

/// The numbers of a table's rows, and their points.
template <class T> Numbers rows_of(const Read<T>& table) {
    Numbers rows;
    table.each([&](std::uint32_t row, const T&) { rows.push_back(row); });
    return rows;
}

template <class T> Numbers points_of(const Read<T>& table) {
    Numbers points;
    table.each([&](std::uint32_t, const T& row) { points.push_back(row.points); });
    return points;
}

inline void expect_list(const Numbers& found, const Numbers& expected, std::string_view what) {
    expect_equal(found, expected, what);
}

/// `expected` is such as "0v1 3v2".
inline void expect_entities(const std::vector<Entity>& found, std::string_view expected,
                            std::string_view what) {
    std::string ids;
    for (const Entity entity : found) {
        ids += (ids.empty() ? "" : " ") + to_string(entity);
    }
    expect_equal(std::string_view(ids), expected, what);
}

} // namespace orrery::conformance::state
