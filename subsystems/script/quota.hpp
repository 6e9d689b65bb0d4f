// Bounds what all the calls of one system add to the world. The budget bounds only one call, and
// scripts that spawn scripts, or answer signals with signals, multiply their calls.
#pragma once

#include "script_sandbox/sandbox.hpp"

#include <cstdint>
#include <string>

namespace orrery::script {

class Quota {
public:
    static constexpr std::uint64_t most_entities = 250'000;
    static constexpr std::uint64_t most_events = 1'000'000;
    static constexpr std::uint64_t most_mebibytes = 256;

    explicit Quota(Sandbox& sandbox) : sandbox_(&sandbox) {}

    /// At the start of a system.
    void renew() { entities_ = events_ = bytes_ = 0; }

    /// Past its limit, each raises an error that `pcall` cannot catch.
    void count_entities(std::uint64_t count) {
        entities_ += count;
        if (entities_ > most_entities) {
            stop("spawned", most_entities, "entities", "do they spawn each other without end?");
        }
    }

    void count_event() {
        if (++events_ > most_events) {
            stop("sent", most_events, "events", "does each signal cause more?");
        }
    }

    void count_bytes(std::uint64_t count) {
        bytes_ += count;
        if (bytes_ > most_mebibytes << 20U) {
            stop("stored", most_mebibytes, "MiB",
                 "a change to one variable stores all the vars of its entity again");
        }
    }

private:
    [[noreturn]] void stop(const char* deed, std::uint64_t limit, const char* unit,
                           const char* hint) const {
        sandbox_->stop(std::string("scripts have ") + deed + " more than " + std::to_string(limit) +
                       ' ' + unit + " in one tick; " + hint);
    }

    Sandbox* sandbox_;
    std::uint64_t entities_ = 0;
    std::uint64_t events_ = 0;
    std::uint64_t bytes_ = 0;
};

} // namespace orrery::script
