#pragma once

#include "save.hpp"
#include "table_hash_log.hpp"

#include "engine/journal.hpp"

#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

TableHashes table_hashes_of(const Engine& engine);

/// A run as its file tells it, without the futures that were dropped. Keyframes stay packed until
/// they are asked for.
class Recording {
public:
    /// Throws if it is damaged. One that is cut holds what its whole blocks do.
    explicit Recording(std::string bytes);

    /// Errors start with the file's name, also those of a keyframe that is unpacked later.
    static Recording read(const std::filesystem::path& file);

    [[nodiscard]] const std::shared_ptr<const Save>& start() const { return start_; }
    [[nodiscard]] const Script& commands() const { return commands_; }
    [[nodiscard]] std::uint64_t first_tick() const { return start_->world.tick(); }
    [[nodiscard]] std::uint64_t last_tick() const { return first_tick() + ticks_.size(); }

    /// For a tick from the first to the last.
    [[nodiscard]] std::uint64_t hash_at(std::uint64_t tick) const;
    [[nodiscard]] TableHashes table_hashes_at(std::uint64_t tick) const;

    /// The whole world at that tick; null if only its hashes were kept. Throws if it is damaged.
    [[nodiscard]] std::shared_ptr<const stored::World> keyframe_at(std::uint64_t tick) const;
    [[nodiscard]] std::size_t keyframe_count() const { return keyframes_.size(); }

    /// Those after which a tick may have come out differently, oldest first; a thousand at most.
    [[nodiscard]] std::span<const Journal::Reloaded> reloads() const { return reloads_; }

    /// False if the run crashed or was killed, or the file was cut.
    [[nodiscard]] bool is_whole() const { return whole_; }

    /// Why the tick after the last could not be made; empty if that is not how the run ended.
    [[nodiscard]] const std::string& fault() const { return end_.fault(); }

    /// All that it says of how the run ended.
    [[nodiscard]] const stored::End& ending() const { return end_; }

    /// The fault, or else the check that the last tick broke; empty if the run ended well.
    [[nodiscard]] std::string failure() const;

    /// The last tick, or the one after if that faulted.
    [[nodiscard]] std::uint64_t last_tick_tried() const {
        return last_tick() + (fault().empty() ? 0 : 1);
    }

    /// The last keyframe, or else the first world.
    [[nodiscard]] std::shared_ptr<const stored::World> newest_world() const;

    /// What starts an engine at the first tick, with the recording's commands as its script.
    [[nodiscard]] EngineOptions engine_options(const std::filesystem::path& file) const;

private:
    struct Hashes {
        std::uint64_t world = 0;
        std::size_t tables = 0; ///< A place in the log.
    };

    void add(const stored::Record& record, RecordReader::Mark mark);
    void drop_future(const stored::DroppedFuture& dropped);

    std::string prefix_of_errors_;
    std::shared_ptr<const std::string> bytes_;
    std::shared_ptr<const Save> start_;
    Script commands_;
    std::vector<Journal::Reloaded> reloads_;
    TableHashLog table_hashes_;
    std::deque<Hashes> ticks_;
    std::map<std::uint64_t, RecordReader::Mark> keyframes_;
    bool whole_ = false;
    stored::End end_;
};

} // namespace orrery
