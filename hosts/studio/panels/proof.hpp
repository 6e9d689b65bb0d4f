#pragma once

#include "engine/fault.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace orrery::studio {

class Workbench;

/// Runs the open world twice from its start, in engines of its own, and compares the two after
/// every system. It keeps nothing of the workbench's.
class Proof {
public:
    struct Difference {
        Blame blame;
        Value first;
        Value second;
        std::string note;
    };

    static constexpr std::uint32_t second_threads = 4;

    /// Both runs get the commands of the run on screen, if that still has them all.
    Proof(Workbench& bench, std::uint64_t last_tick);
    Proof(const Proof&) = delete;
    Proof& operator=(const Proof&) = delete;
    ~Proof();

    /// Starts one engine, or makes one tick in both. Returns true once the proof is over.
    bool advance();

    [[nodiscard]] bool is_over() const { return runs_ == nullptr; }

    /// How far both have come, and their hashes there.
    [[nodiscard]] std::uint64_t tick() const { return tick_; }
    [[nodiscard]] std::uint64_t last_tick() const { return last_tick_; }
    [[nodiscard]] std::uint64_t first_hash() const { return first_hash_; }
    [[nodiscard]] std::uint64_t second_hash() const { return second_hash_; }

    /// That of the run on screen at the last tick, if it has been there.
    [[nodiscard]] std::optional<std::uint64_t> hash_on_screen() const { return hash_on_screen_; }

    /// Where the runs parted, or one of them failed.
    [[nodiscard]] const std::optional<Difference>& difference() const { return difference_; }
    [[nodiscard]] bool has_failed() const { return has_failed_; }

private:
    struct Runs;

    bool compare_next_tick();

    std::unique_ptr<Runs> runs_;
    std::uint64_t tick_ = 0;
    std::uint64_t last_tick_;
    std::uint64_t first_hash_ = 0;
    std::uint64_t second_hash_ = 0;
    std::optional<std::uint64_t> hash_on_screen_;
    std::optional<Difference> difference_;
    bool has_failed_ = false;
};

} // namespace orrery::studio
