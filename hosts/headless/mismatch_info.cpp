#include "mismatch_info.hpp"

#include "timeline/world_load.hpp"
#include "verification/divergence.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

constexpr std::string_view the_host = "the host";

Value describe_peer(std::string_view name, const Save& side, const stored::Mismatch::Peer& peer) {
    return Value::Table{{"name", name},
                        {"hash", hash_text(side.world.hash())},
                        {"rollbacks", peer.rollback_count()},
                        {"build", side.manifest.build()},
                        {"processor", side.manifest.processor()}};
}

/// A row for each wrong guess.
void list_rollbacks(std::string_view name, const stored::Mismatch::Peer& peer, Value::List& rows) {
    for (const stored::Mismatch::Rollback& rollback : peer.rollbacks()) {
        for (const stored::Mismatch::Misprediction& cause : rollback.causes()) {
            rows.emplace_back(Value::Table{{"name", name},
                                           {"from_tick", rollback.from_tick()},
                                           {"to_tick", rollback.to_tick()},
                                           {"tick", cause.tick()},
                                           {"player", cause.player()},
                                           {"action", cause.action()},
                                           {"predicted", cause.predicted()},
                                           {"actual", cause.actual()}});
        }
    }
}

Value::List inputs_before(const stored::Mismatch& facts) {
    Value::List rows;
    for (const stored::Entry& entry : facts.inputs()) {
        rows.emplace_back(Value::Table{{"name", entry.input().action()},
                                       {"tick", entry.tick()},
                                       {"player", entry.input().player()},
                                       {"value", entry.input().value()}});
    }
    return rows;
}

Value::List other_builds(const stored::Manifest& host, const stored::Manifest& guest) {
    Value::List rows;
    for (const stored::Manifest::Module& ours : host.modules()) {
        for (const stored::Manifest::Module& theirs : guest.modules()) {
            if (ours.name() == theirs.name() && ours.content_hash() != theirs.content_hash()) {
                rows.emplace_back(Value::Table{{"name", ours.name()},
                                               {"host_version", ours.version()},
                                               {"guest_version", theirs.version()}});
            }
        }
    }
    return rows;
}

/// A tick that only one side made more than once points at state outside tables.
std::string how_it_was_made(std::string_view name, const Save& side,
                            const stored::Mismatch::Peer& peer, std::uint64_t tick) {
    const auto again = std::count_if(
        peer.rollbacks().begin(), peer.rollbacks().end(), [tick](const auto& rollback) {
            return rollback.to_tick() < tick && tick <= rollback.from_tick();
        });
    return fmt::format("{}: {}, on {}; rollbacks over that tick: {}\n", name, side.manifest.build(),
                       side.manifest.processor(), again);
}

} // namespace

Value describe_mismatch(const MismatchReport& report) {
    const stored::Mismatch& facts = report.facts;
    const std::string guest = name_of(facts.guest());
    Value::List rollbacks;
    list_rollbacks(the_host, facts.host(), rollbacks);
    list_rollbacks(guest, facts.guest(), rollbacks);
    return Value::Table{{"kind", "mismatch"},
                        {"format", report.host.format},
                        {"scene", report.host.manifest.scene()},
                        {"tick", facts.tick()},
                        {"players", facts.players()},
                        {"input_delay", facts.input_delay()},
                        {"window", facts.window()},
                        {"peers", Value::List{describe_peer(the_host, report.host, facts.host()),
                                              describe_peer(guest, report.guest, facts.guest())}},
                        {"other_builds", other_builds(report.host.manifest, report.guest.manifest)},
                        {"rollbacks", rollbacks},
                        {"inputs", inputs_before(facts)}};
}

Outcome diff_mismatch(const std::string& file, const Filter& filter, const Output& output) {
    const MismatchReport report = read_mismatch(file);
    const std::uint64_t tick = report.facts.tick();
    const auto host = about(file, [&] { return open_as_data(report.host.world); });
    const auto guest = about(file, [&] { return open_as_data(report.guest.world); });
    filter.check_spelling([&](const Filter& one) {
        return holds_anything(probe_of(*host), one) || holds_anything(probe_of(*guest), one);
    });
    const std::optional<Divergence> divergence =
        narrow_down(probe_of(*host), probe_of(*guest), tick, filter);

    const std::string name = name_of(report.facts.guest());
    std::string text = divergence ? "they differ:\n" + describe(*divergence, the_host, name)
                                  : fmt::format("they agree at tick {}", tick);
    text += text.ends_with('\n') ? "" : "\n";
    text += how_it_was_made(the_host, report.host, report.facts.host(), tick);
    text += how_it_was_made(name, report.guest, report.facts.guest(), tick);
    output.print(Value::Table{{"ok", !divergence},
                              {"first_tick", tick},
                              {"tick", tick},
                              {"divergence", to_value(divergence)}},
                 text);
    return divergence ? Outcome::check_failed : Outcome::success;
}

} // namespace orrery
