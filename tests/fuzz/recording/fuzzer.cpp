// An input that starts with a zero is a whole file. Any other is records, to be sealed both in one
// block and in blocks of a size that its first byte sets.
#include "tests/fuzz/fuzz.hpp"
#include "tests/services/timeline/container.hpp"
#include "tests/services/timeline/stage.hpp"

#include "kernel/files.hpp"
#include "timeline/recorder.hpp"
#include "timeline/recording.hpp"
#include "timeline/stored_command.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery::fuzzing {
namespace {

constexpr std::size_t most_commands_played = 16;

constexpr std::string_view scene = R"(
    actions.jump = []
    entity = [{ name = "box", transform = {}, velocity.linear.x = 1 }, { name = "gone" }]
)";

Engine& fresh_engine() {
    static const ScratchFolder folder;
    static test::Stage stage({.scene = parse_scene(scene, "fuzz.toml", folder.path())});
    return stage.fresh();
}

std::optional<Recording> opened(std::string bytes) {
    try {
        return Recording(std::move(bytes));
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::string as_stored(const Journal::Entry& entry) {
    stored::Entry message;
    to_stored(entry, message);
    std::string bytes = message.SerializeAsString();

    stored::Entry again;
    to_stored(from_stored(message), again);
    require(again.SerializeAsString() == bytes, "a command comes back as it was stored");
    return bytes;
}

std::string keyframe_of(const Recording& recording, std::uint64_t tick) {
    try {
        const auto world = recording.keyframe_at(tick);
        require(world == nullptr || world->hash() == recording.hash_at(tick),
                "a keyframe has the hash of its tick");
        return world != nullptr ? world->SerializeAsString() : "";
    } catch (const Error&) {
        return "damaged";
    }
}

/// All that can be read from it.
std::string content_of(const std::optional<Recording>& recording) {
    if (!recording) {
        return "";
    }
    std::string content = fmt::format("{} {} {}", recording->is_whole(), recording->failure(),
                                      recording->reloads().size());
    require(std::ranges::is_sorted(recording->commands(), {}, &Journal::Entry::tick),
            "the commands are in order");
    for (const Journal::Entry& entry : recording->commands()) {
        require(entry.tick > recording->first_tick() && entry.tick <= recording->last_tick() + 1,
                "each command is for a tick of the recording");
        content += as_stored(entry);
    }
    for (std::uint64_t tick = recording->first_tick(); tick <= recording->last_tick(); ++tick) {
        content += std::to_string(recording->hash_at(tick)) + keyframe_of(*recording, tick);
        if (recording->last_tick() - tick < 16) {
            for (const auto& [table, hash] : recording->table_hashes_at(tick)) {
                content += table + std::to_string(hash);
            }
        }
    }
    return content;
}

void play(std::span<const Journal::Entry> commands) {
    Engine& engine = fresh_engine();
    for (const Journal::Entry& entry :
         commands.first(std::min(commands.size(), most_commands_played))) {
        const std::uint64_t before = engine.hash();
        try {
            engine.submit(entry.command);
        } catch (const Fault&) {
            return;
        } catch (const Error&) {
            require(engine.hash() == before, "a command that is refused changes nothing");
        }
    }
    engine.control().validate();
    try {
        engine.step();
    } catch (const Fault&) {
        return;
    }
}

/// It has every kind of record.
std::string short_recording() {
    const ScratchFolder folder;
    Engine& engine = fresh_engine();
    Recorder recorder(engine, folder.path() / "seed.orrec");
    const Listening listening(engine, recorder);
    engine.submit(SetAction{"jump", 1, 0.5F});
    engine.step();
    const Engine::Snapshot fork = engine.snapshot();
    engine.submit(DespawnEntity{"box"});
    engine.step();
    engine.restore(fork);
    engine.submit(DespawnEntity{"gone"});
    engine.submit(SetValues{{{"box/transform.position", Value::List{1, 2.5, 3.0F}}}});
    engine.step();
    recorder.reloaded(engine, {engine.tick(), {"physics"}, true});
    engine.submit(SpawnEntity{{{{"parent", "box"}, {"collider", Value::Table{{"sensor", true}}}}}});
    engine.step();
    recorder.finish(engine, "a fault");
    return read_file(folder.path() / "seed.orrec");
}

} // namespace

void fuzz(std::string_view input) {
    if (input.empty()) {
        return;
    }
    const std::size_t block_bytes = std::size_t{32} * static_cast<std::uint8_t>(input[0]);
    input.remove_prefix(1);
    if (block_bytes == 0) {
        content_of(opened(std::string(input)));
        return;
    }
    const std::optional<Recording> recording = opened(test::sealed(FileKind::recording, input));
    require(content_of(recording) ==
                content_of(opened(test::sealed(FileKind::recording, input, block_bytes))),
            "a recording is the same wherever its blocks end");
    if (recording) {
        play(recording->commands());
    }
}

std::vector<std::string> seeds() {
    const std::string file = short_recording();
    require(Recording(file).commands().size() == 4, "the seed holds the way that was taken last");
    std::vector<std::string> inputs{'\0' + file, '\1' + test::unsealed(file)};
    for (const std::string& kept : files_below("tests/compatibility", ".orrec")) {
        inputs.push_back('\x40' + test::unsealed(kept));
    }
    return inputs;
}

} // namespace orrery::fuzzing
