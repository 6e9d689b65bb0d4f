#pragma once

#include "engine/engine.hpp"
#include "kernel/clock.hpp"
#include "netplay/netplay.hpp"

#include <orrery/abi/embed.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>

namespace orrery {
class Recorder;
struct Save;
} // namespace orrery

namespace orrery::embedding {

/// An engine with what an embedder keeps beside it: a clock, numbered snapshots, a recording and a
/// match.
///
/// The journal is kept from the oldest snapshot on, so a run with none takes no more memory as it
/// goes.
class Embedded : private EngineListener {
public:
    explicit Embedded(EngineOptions options);
    ~Embedded() override;

    Engine& engine() { return engine_; }
    [[nodiscard]] const Engine& engine() const { return engine_; }

    Netplay& netplay() { return netplay_; }
    [[nodiscard]] const Netplay& netplay() const { return netplay_; }

    void step();

    /// Lets a frame's time pass, and returns the ticks that fall due.
    std::uint64_t begin_frame(Clock::Duration elapsed);

    /// One turn of a match. Returns how many new ticks it made.
    std::uint32_t play(std::uint64_t ticks_due);
    [[nodiscard]] float fraction() const { return stalled_ ? 1 : clock_.fraction(); }

    void start_match(const orr_match_options& options, bool hosts);

    orr_snapshot snapshot();
    void restore(orr_snapshot number);
    void release(orr_snapshot number) { moments_.erase(number); }

    void load(const Save& save);

    void record(const std::filesystem::path& file);
    void end_recording();

private:
    /// A place in the journal.
    struct Place {
        std::uint64_t tick = 0;
        std::size_t commands = 0;

        friend auto operator<=>(Place, Place) = default;
    };

    struct Moment {
        Engine::Snapshot snapshot;
        Place place;
        std::shared_ptr<const Script> script;

        /// False once the journal no longer leads through it.
        bool in_journal = true;
    };

    [[nodiscard]] Place now() const { return {engine_.tick(), engine_.journal().applied()}; }
    void end_recording_with_warning();
    void forget_old_commands();

    void future_dropped(Engine& engine) override;
    void world_replaced(Engine& engine) override;

    NetOffer net_offer_;
    Engine engine_;
    Netplay netplay_;
    std::optional<std::uint64_t> last_tick_of_match_;
    bool stalled_ = false;
    bool match_faulted_ = false;
    Clock clock_;
    std::shared_ptr<const Script> script_;
    std::map<orr_snapshot, Moment> moments_;
    orr_snapshot newest_;
    std::size_t steps_since_forgetting_ = 0;
    std::unique_ptr<Recorder> recorder_;
    std::filesystem::path recording_file_;
    Place recording_start_;

    /// Why the last tick was abandoned; empty if it was not.
    std::string fault_;
};

} // namespace orrery::embedding
