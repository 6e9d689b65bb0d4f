#include "cluster.hpp"

#include "kernel/location.hpp"

#include <orrery/error.hpp>

#include <dlfcn.h>
#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <thread>
#include <vector>

namespace orrery::sweep {
namespace {

/// As Open MPI, MPICH's family and srun give it. A batch script's SLURM_NTASKS does not count,
/// since the script runs once.
long launched_ranks() {
    for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
        if (const char* count = std::getenv(name)) {
            return std::strtol(count, nullptr, 10);
        }
    }
    return 1;
}

std::unique_ptr<Ranks> join_ranks(long launched) {
    const std::filesystem::path file =
        program_file().parent_path().parent_path() / "lib/liborrery_mpi.so";
    const auto refusal = [&](const std::string& cause) {
        return Error(fmt::format("this is one of {} processes that were launched together, but {}; "
                                 "with --no-mpi it sweeps alone",
                                 launched, cause));
    };
    if (!std::filesystem::exists(file)) {
        throw refusal(fmt::format("this Orrery has no {}; build it where MPI is installed, and if "
                                  "you install it, add the component \"mpi\"",
                                  file.string()));
    }
    // MPI's own plugins look for its symbols globally, and it cannot be unloaded.
    void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL);
    void* entry = library != nullptr ? dlsym(library, "orrery_open_ranks_1") : nullptr;
    if (entry == nullptr) {
        throw refusal(fmt::format("MPI cannot be loaded: {}", dlerror()));
    }
    std::unique_ptr<Ranks> ranks(reinterpret_cast<decltype(&orrery_open_ranks_1)>(entry)());
    if (ranks->size() != launched) {
        throw refusal(
            fmt::format("MPI counts {}: use the launcher of the MPI that Orrery was built "
                        "with, or srun --mpi=pmix",
                        ranks->size()));
    }
    return ranks;
}

/// For each of the machine's cores, 1 if this process may run on it.
std::vector<int> allowed_cores() {
    cpu_set_t allowed{};
    sched_getaffinity(0, sizeof allowed, &allowed);
    std::vector<int> cores(CPU_SETSIZE);
    for (std::size_t core = 0; core < cores.size(); ++core) {
        cores[core] = CPU_ISSET(core, &allowed) ? 1 : 0;
    }
    return cores;
}

} // namespace

Cluster::Cluster(bool may_use_mpi) {
    const std::vector<int> own = allowed_cores();
    std::vector<int> claims = own;
    if (const long launched = launched_ranks(); may_use_mpi && launched > 1) {
        ranks_ = join_ranks(launched);
        ranks_->sum_on_machine(claims);
    }
    double share = 0;
    for (std::size_t core = 0; core < own.size(); ++core) {
        share += own[core] != 0 ? 1.0 / claims[core] : 0;
    }
    cores_ = static_cast<std::uint32_t>(std::max(std::lround(share), 1L));
}

Cluster::~Cluster() {
    if (ranks_ == nullptr) {
        return;
    }
    if (!leads()) {
        ranks_->send({0, farewell_tag});
        return;
    }
    for (int rank = 1; rank < ranks_->size(); ++rank) {
        ranks_->send({rank, farewell_tag});
    }
    // What is still on its way must be taken, or its sender could not finish.
    for (int gone = 1; gone < ranks_->size();) {
        if (const std::optional<Ranks::Parcel> parcel = ranks_->receive()) {
            gone += parcel->tag == farewell_tag ? 1 : 0;
        } else {
            std::this_thread::sleep_for(poll_interval);
        }
    }
}

} // namespace orrery::sweep
