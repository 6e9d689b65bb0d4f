#include "inquiry.hpp"

#include "handshake.hpp"

#include "timeline/stored_command.hpp"

#include <algorithm>

namespace orrery::netplay {

void Inquiry::note_match(std::uint64_t tick, const wire::Welcome& rules, const InputLog& log,
                         const GuestRecord& guest) {
    stored::Mismatch& facts = report.facts;
    facts.set_tick(tick);
    facts.set_players(rules.players());
    facts.set_input_delay(rules.input_delay());
    facts.set_window(rules.window());
    facts.mutable_guest()->set_watches(!guest.first_tick);
    facts.mutable_guest()->set_player(guest.player.value_or(0));
    for (std::uint64_t at = tick - std::min(tick, ticks_reported) + 1; at <= tick; ++at) {
        for (const SetAction& command : log.commands(at)) {
            to_stored({at, command}, *facts.add_inputs());
        }
    }
}

std::optional<std::filesystem::path> Inquiry::take(const wire::Chunk& chunk,
                                                   const std::filesystem::path& folder) {
    if (!add_chunk(chunk, answer)) {
        return std::nullopt;
    }
    MismatchReport half = decode_mismatch(answer, RecordRoom(heaviest_file));
    report.guest = std::move(half.guest);
    stored::Mismatch::Peer& guest = *report.facts.mutable_guest();
    guest.set_rollback_count(half.facts.guest().rollback_count());
    *guest.mutable_rollbacks() = half.facts.guest().rollbacks();
    return write_mismatch(report, folder);
}

} // namespace orrery::netplay
