#include "guest_record.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery::netplay {

std::string GuestRecord::name() const {
    if (player) {
        return fmt::format("player {}", *player);
    }
    return stage == Stage::ready ? "a spectator" : "a guest";
}

bool GuestRecord::may_send(const wire::Update& update, const InputLog& log,
                           const wire::Welcome& rules) const {
    if (stage < Stage::loading || update.known_size() != static_cast<int>(log.players())) {
        return false;
    }
    const std::uint64_t limit = log.known(0) + rules.window() + rules.input_delay() + 1;
    for (const wire::Update::Stream& stream : update.streams()) {
        if (!first_tick || stream.player() != player || !log.fits(stream, limit)) {
            return false;
        }
        for (int i = 0; i < stream.actions_size(); ++i) {
            if (stream.actions(i) == Change::seat &&
                (stream.after() + 1 + stream.offsets(i) != first_tick || stream.values(i) != 1)) {
                return false;
            }
        }
    }
    return true;
}

void GuestRecord::hear(const wire::Update& update, const InputLog& log, Duration now) {
    heard_at = now;
    tick = std::max(tick, update.tick());
    for (std::uint32_t seat = 0; seat < log.players(); ++seat) {
        const std::uint64_t claimed = update.known(static_cast<int>(seat));
        known[seat] = std::max(known[seat], std::min(claimed, log.known(seat)));
    }
}

void GuestRecord::check_patience(const InputLog& log, std::uint64_t confirmed, Duration now,
                                 Duration timeout) {
    if (stage != Stage::ready) {
        if (now - heard_at > timeout * (stage == Stage::connected ? 1 : patience_for_files)) {
            throw Error("has not answered");
        }
        return;
    }

    const std::uint64_t given = first_tick ? log.known(*player) : 0;
    const bool owes = agreed < confirmed || (first_tick && given <= confirmed);
    if (std::exchange(paid, given + agreed) != given + agreed || !owes) {
        useful_at = now;
    }
    if (now - heard_at > timeout) {
        throw Error("has been silent for too long");
    }
    if (now - useful_at > timeout || agreed + longest_lag < confirmed) {
        throw Error("cannot keep up");
    }
}

} // namespace orrery::netplay
