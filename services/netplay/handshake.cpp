#include "handshake.hpp"

#include "timeline/manifest.hpp"
#include "timeline/world_load.hpp"

#include <fmt/format.h>

#include <set>

namespace orrery::netplay {
namespace {

constexpr std::size_t most_differences_named = 20;

/// A drift speaks of then and now, which are the host and the guest here.
std::string as_difference(Drift drift) {
    constexpr std::string_view then = ", and had ";
    if (const std::size_t at = drift.how.find(then); at != std::string::npos) {
        drift.how.replace(at, then.size(), " at the guest and ") += " at the host";
    } else if (drift.how == "is new") {
        drift.how = "is not loaded at the host";
    } else if (drift.how == "has changed") {
        drift.how = "differs";
    } else {
        drift.how += " at the guest";
    }
    return describe(drift);
}

std::vector<std::string> differences(const stored::Manifest& host, const Engine& guest) {
    std::vector<std::string> found;
    for (const Drift& drift : changes_since(host, guest)) {
        if (drift.matters) {
            found.push_back(as_difference(drift));
        }
    }
    std::set<std::string> actions;
    for (const stored::Manifest::Action& action : host.actions()) {
        actions.insert(action.name());
    }
    for (const auto& [action, bindings] : guest.scene().actions) {
        if (actions.erase(action) == 0) {
            found.push_back(fmt::format("action \"{}\" is not declared at the host", action));
        }
    }
    for (const std::string& action : actions) {
        found.push_back(fmt::format("action \"{}\" is not declared at the guest", action));
    }
    return found;
}

} // namespace

bool add_chunk(const wire::Chunk& chunk, std::string& file) {
    if (file.size() + chunk.data().size() > largest_file) {
        throw Error(fmt::format("it sent a file of over {} MiB", largest_file >> 20U));
    }
    file += chunk.data();
    return chunk.last();
}

Save save_for_peer(const Engine& engine) {
    Save save = make_save(engine);
    save.manifest.clear_asset_roots();
    save.manifest.clear_script();
    for (stored::Manifest::Action& action : *save.manifest.mutable_actions()) {
        action.clear_bindings();
    }
    return save;
}

std::string encode_for_peer(Save save) {
    std::string bytes = encode_save(std::move(save), RecordRoom(heaviest_file));
    if (bytes.size() > largest_file) {
        throw Error(fmt::format("packed, the world takes more than the limit of {} MiB",
                                largest_file >> 20U));
    }
    return bytes;
}

void adopt_world(Engine& engine, std::string_view bytes) {
    const Save save =
        about("the host's world", [&] { return decode_save(bytes, RecordRoom(heaviest_file)); });
    if (std::vector<std::string> found = differences(save.manifest, engine); !found.empty()) {
        if (found.size() > most_differences_named) {
            const std::size_t more = found.size() - most_differences_named;
            found.resize(most_differences_named);
            found.push_back(fmt::format("and {} more", more));
        }
        throw Error(fmt::format("the games differ: {}", fmt::join(found, "; ")));
    }
    const auto load = [&](Engine& target) {
        about("the host's world", [&] { load_world(target, save.world); });
        if (target.hash() != save.world.hash()) {
            throw Error("the games differ: the host's world has another hash at the guest, so "
                        "their modules declare different tables");
        }
    };
    engine.replace_world(load, {engine.lasting_script().begin(), engine.lasting_script().end()});
}

} // namespace orrery::netplay
