#pragma once

#include "cluster.hpp"

#include "verification/worker_link.hpp"

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace orrery::sweep {

struct Hiring {
    /// This program's. Started again with them, it must find its `WorkerTask` and call
    /// `serve_sweep`.
    std::vector<std::string> arguments;
    std::uint32_t workers = 1;
};

/// This process's workers, and through the other ranks, theirs. Its own are killed when it goes.
class Workforce {
public:
    /// `rank` is that of the process that the worker belongs to, and `tag` its number there.
    using Letter = Ranks::Parcel;

    Workforce(const Cluster& cluster, const Hiring& hiring);

    void send(Letter letter);

    /// What has come within that time, or before a signal. A worker that has gone leaves a
    /// `Complaint`.
    std::vector<Letter> receive(std::chrono::milliseconds limit);

private:
    void hear_workers(std::chrono::milliseconds limit, std::vector<Letter>& letters);

    Ranks* ranks_;
    int rank_;
    std::vector<std::unique_ptr<WorkerProcess>> workers_;
};

/// For a rank other than 0: passes letters between rank 0 and its own workers until the sweep is
/// over. Rank 0 hears of any trouble, such as what `check` throws.
void lend_workers(const Cluster& cluster, const Hiring& hiring, const std::function<void()>& check);

} // namespace orrery::sweep
