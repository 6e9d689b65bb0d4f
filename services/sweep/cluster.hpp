#pragma once

#include "ranks.hpp"

#include <chrono>
#include <cstdint>
#include <memory>

namespace orrery::sweep {

/// This process among the others that a launcher started, if one did. Rank 0 leads the sweep, and
/// the others only lend it their workers.
///
/// Workers are started with `posix_spawn`, which copies no memory, and only they fork. So it does
/// not matter that MPI has registered this process's memory with a network card.
class Cluster {
public:
    /// From rank 0: the sweep is over. To it: nothing more will come. Lower tags number workers.
    static constexpr int farewell_tag = 32767;

    /// MPI can only be polled, and its own waits would take a core from the workers.
    static constexpr std::chrono::milliseconds poll_interval{2};

    /// With `may_use_mpi`, it joins the ranks of mpirun or srun. Throws if it cannot.
    explicit Cluster(bool may_use_mpi);
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;

    /// Rank 0 sends the others home.
    ~Cluster();

    /// Null if this process is alone.
    [[nodiscard]] Ranks* ranks() const { return ranks_.get(); }
    [[nodiscard]] bool leads() const { return ranks_ == nullptr || ranks_->rank() == 0; }

    /// Those that it may run on, each divided among the ranks that may; at least one.
    [[nodiscard]] std::uint32_t cores() const { return cores_; }

private:
    std::unique_ptr<Ranks> ranks_;
    std::uint32_t cores_ = 1;
};

} // namespace orrery::sweep
