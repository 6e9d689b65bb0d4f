#pragma once

#include "proof.hpp"

#include <cstdint>
#include <optional>

namespace orrery::studio {

/// The playground's controls for a proof, with its progress and its verdict.
class ProofBox {
public:
    explicit ProofBox(Workbench& bench) : bench_(&bench) {}

    void start();
    void draw();

    /// Takes a proof that is under way further.
    void update();

private:
    void draw_controls();

    Workbench* bench_;
    std::uint64_t last_tick_ = 600;
    std::optional<Proof> proof_;
    std::uint64_t generation_ = 0;
    bool has_news_ = false;
};

} // namespace orrery::studio
