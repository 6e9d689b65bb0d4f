#include "action_table.hpp"

#include <cmath>
#include <vector>

namespace orrery::input {
namespace {

/// Each read searches them. A scene's own actions, for all players, are half as many.
constexpr std::uint32_t most_active = 8192;

} // namespace

std::optional<std::uint32_t> ActionTable::find(std::string_view action,
                                               std::uint32_t player) const {
    std::optional<std::uint32_t> found;
    rows_.each([&](std::uint32_t number, const ActionRow& row) {
        if (row.player == player && rows_.world().text(row.name) == action) {
            found = number;
        }
    });
    return found;
}

orr_action ActionTable::read(std::string_view action, std::uint32_t player) const {
    const AccessScope scope(rows_.world(), access_);
    const std::optional<std::uint32_t> number = find(action, player);
    const ActionRow row = number ? *rows_.at(*number) : ActionRow{};
    return {row.value, row.previous};
}

void ActionTable::set_next(std::string_view action, std::uint32_t player, float value) const {
    if (player >= ORR_MAX_PLAYERS) {
        throw Error("players are numbered from 0 to " + std::to_string(ORR_MAX_PLAYERS - 1));
    }
    if (!std::isfinite(value)) {
        throw Error("an action's value must be a finite number");
    }
    const AccessScope scope(rows_.world(), access_);
    if (const std::optional<std::uint32_t> number = find(action, player)) {
        rows_.edit_at(*number)->next = value;
    } else if (value != 0) {
        if (rows_.size() >= most_active) {
            throw Error("at most " + std::to_string(most_active) +
                        " actions can be held at once, by all players together");
        }
        rows_.insert({.name = rows_.world().store(action), .player = player, .next = value});
    }
}

void ActionTable::advance() const {
    std::vector<std::uint32_t> at_rest;
    rows_.each([&](std::uint32_t number, const ActionRow& row) {
        if (row.value == 0 && row.next == 0) {
            at_rest.push_back(number);
        } else if (row.previous != row.value || row.value != row.next) {
            ActionRow& changed = *rows_.edit_at(number);
            changed.previous = changed.value;
            changed.value = changed.next;
        }
    });
    for (const std::uint32_t number : at_rest) {
        rows_.erase(number);
    }
}

} // namespace orrery::input
