#pragma once

#include "engine/engine.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace orrery {

/// One row, for comparing.
struct ProbedRow {
    std::string entity; ///< For a component: the name, else the id.
    Value value;
};

/// Questions about a world, near or far, whose answers are small. They narrow a difference between
/// two worlds down to a field without moving either.
class Probe {
public:
    Probe() = default;
    Probe(const Probe&) = delete;
    Probe& operator=(const Probe&) = delete;
    virtual ~Probe() = default;

    /// By name, for the tables that are hashed and have rows.
    virtual std::map<std::string, std::uint64_t> table_hashes() = 0;

    /// The hashes of `count` neighbouring runs of `width` blocks each, from block `first`.
    virtual std::vector<std::uint64_t> block_hashes(const std::string& table, std::uint32_t first,
                                                    std::uint32_t width, std::uint32_t count) = 0;

    /// By row number.
    virtual std::map<std::uint32_t, ProbedRow> rows(const std::string& table,
                                                    std::uint32_t block) = 0;
};

class EngineProbe final : public Probe {
public:
    explicit EngineProbe(const Engine& engine) : engine_(&engine) {}

    std::map<std::string, std::uint64_t> table_hashes() override;
    std::vector<std::uint64_t> block_hashes(const std::string& table, std::uint32_t first,
                                            std::uint32_t width, std::uint32_t count) override;
    std::map<std::uint32_t, ProbedRow> rows(const std::string& table, std::uint32_t block) override;

private:
    const Engine* engine_;
};

} // namespace orrery
