#pragma once

#include <orrery/plugin.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace orrery::input {

/// One player's action. It has a row only while one of its values is not zero, so an action that is
/// at rest leaves no trace in the hash.
struct ActionRow {
    Text name;
    std::uint32_t player = 0;
    float value = 0;
    float previous = 0;
    float next = 0;
};
ORRERY_ROWS(ActionRow, "action", name, player, value, previous, next);

/// The inner side of the journal: the actions as the world knows them.
class ActionTable {
public:
    explicit ActionTable(World world) : rows_(world), access_(Access::of(rows_)) {}

    [[nodiscard]] const Access& access() const { return access_; }
    [[nodiscard]] orr_action read(std::string_view action, std::uint32_t player) const;
    void set_next(std::string_view action, std::uint32_t player, float value) const;

    /// At the start of a tick.
    void advance() const;

private:
    [[nodiscard]] std::optional<std::uint32_t> find(std::string_view action,
                                                    std::uint32_t player) const;

    Write<ActionRow> rows_;
    Access access_;
};

} // namespace orrery::input
