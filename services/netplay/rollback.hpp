#pragma once

#include "input_log.hpp"

#include "engine/engine.hpp"
#include "timeline/record_file.hpp"

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace orrery::netplay {

/// Runs an engine ahead of an input log, and makes ticks again when the log shows a guess wrong.
///
/// A tick is confirmed once it has been made from every seat's input. It knows nothing of peers.
class Rollback {
public:
    /// The engine is at the tick that the log starts after.
    Rollback(Engine& engine, const InputLog& log);

    /// Call it once the log has gained input for ticks already made, before anything else.
    void correct();

    /// Makes the next tick. Returns false, with the tick undone, if it faults.
    bool step();

    /// Whether the next tick is known to fault, on the input that there is so far.
    [[nodiscard]] bool is_stuck() const;

    /// Why the tick after the present cannot be made from every seat's true input. Its commands are
    /// then the journal's future.
    [[nodiscard]] const std::optional<std::string>& fault() const { return fault_; }

    /// Confirms the ticks that can be, up to `limit`. `look`, if there is one, is called with the
    /// engine at each. If it returns false, so does this, and no later tick is confirmed.
    bool confirm(const std::function<bool()>& look, std::uint64_t limit = UINT64_MAX);
    [[nodiscard]] std::uint64_t confirmed() const { return confirmed_; }

    /// How many of the journal's commands the world had had by then.
    [[nodiscard]] std::size_t confirmed_commands() const {
        return moment(confirmed_).snapshot.journal_applied;
    }

    /// Undoes the ticks that are not confirmed.
    void drop_predictions();

    [[nodiscard]] std::uint64_t hash_at(std::uint64_t tick) const { return moment(tick).hash; }
    [[nodiscard]] bool has_world(std::uint64_t tick) const;

    /// Calls `look` with the engine at a tick whose world it has.
    void visit(std::uint64_t tick, const std::function<void()>& look);

    /// Frees the worlds and the hashes before these ticks, but never those of the confirmed one.
    void forget_before(std::uint64_t first_world, std::uint64_t first_hash);

    [[nodiscard]] std::uint64_t rollbacks() const { return rollbacks_; }
    [[nodiscard]] std::uint64_t resimulated_ticks() const { return resimulated_ticks_; }

    /// Lists the latest rollbacks that went back to before `tick`.
    void tell_of(std::uint64_t tick, stored::Mismatch::Peer& peer) const;

private:
    struct Moment {
        Engine::Snapshot snapshot;
        std::uint64_t hash = 0;
    };

    struct Miss {
        std::uint64_t tick;
        std::uint32_t player;
        Change change;
        float predicted;
    };

    struct Note {
        std::uint64_t from;
        std::uint64_t to;
        std::vector<Miss> misses;
    };

    /// How far a seat's input has been looked at, and its actions' values by then.
    struct Seen {
        std::uint64_t tick;
        std::vector<float> values;
    };

    [[nodiscard]] const Moment& moment(std::uint64_t tick) const {
        return moments_.at(tick - first_);
    }
    void keep_moment();
    void go_back_to(std::uint64_t tick);
    void find_misses(std::uint32_t player, std::vector<Miss>& misses);
    void note_known(std::uint32_t player);

    Engine* engine_;
    const InputLog* log_;

    /// From tick `first_` to the present.
    std::deque<Moment> moments_;
    std::uint64_t first_;
    std::uint64_t first_world_ = first_;
    std::uint64_t confirmed_ = first_;
    std::uint64_t farthest_ = first_;

    std::vector<Seen> seen_;
    bool faults_on_a_guess_ = false;
    std::optional<std::string> fault_;

    std::deque<Note> notes_;
    std::uint64_t rollbacks_ = 0;
    std::uint64_t resimulated_ticks_ = 0;
};

} // namespace orrery::netplay
