#include "job_pool.hpp"

#include "crew.hpp"

#include <orrery/interface.hpp>

#include <algorithm>
#include <mutex>
#include <string>

namespace orrery {
namespace {

/// The piece that this thread is working on. It means something only inside a job.
thread_local std::uint32_t current_piece = 0;

/// The pieces of one loop, and the failure of the lowest one that failed.
class Loop {
public:
    Loop(std::uint32_t count, std::uint32_t grain, orr_job job, void* user)
        : count_(count), grain_(std::max(grain, 1U)), job_(job), user_(user) {}

    [[nodiscard]] std::uint32_t pieces() const {
        return count_ == 0 ? 0 : (count_ - 1) / grain_ + 1;
    }

    void run(std::uint32_t piece) {
        const std::uint32_t begin = piece * grain_;
        Cause cause;
        if (job_(user_, begin, begin + std::min(grain_, count_ - begin), &cause) != ORR_OK) {
            const std::scoped_lock lock(mutex_);
            if (piece < failed_piece_) {
                failed_piece_ = piece;
                failure_ = message(cause);
            }
        }
    }

    void throw_failure() const {
        if (failed_piece_ != UINT32_MAX) {
            throw Error(failure_);
        }
    }

private:
    std::uint32_t count_;
    std::uint32_t grain_;
    orr_job job_;
    void* user_;
    std::mutex mutex_;
    std::uint32_t failed_piece_ = UINT32_MAX;
    std::string failure_;
};

} // namespace

JobPool::JobPool(std::uint32_t threads)
    : threads_(threads != 0 ? threads : std::min(Crew::default_threads(), max_threads)),
      abi_(table_for<orr_jobs>(*this)) {
    if (threads > max_threads) {
        throw Error("the job pool has at most " + std::to_string(max_threads) + " threads");
    }
    if (threads_ > 1) {
        crew_ = std::make_unique<Crew>(threads_, max_threads);
    }
    abi_.parallel_for = method<&JobPool::parallel_for>;
    abi_.position = method<&JobPool::position>;
}

JobPool::~JobPool() = default;

void JobPool::parallel_for(std::uint32_t count, std::uint32_t grain, orr_job job, std::byte* user) {
    Loop loop(count, grain, job, user);
    if (stretch_ % 2 == 1) {
        for (std::uint32_t piece = 0; piece < loop.pieces(); ++piece) {
            loop.run(piece);
        }
        loop.throw_failure();
        return;
    }

    auto run = [&loop, last = loop.pieces() - 1, scrambled = scrambled_](std::uint32_t turn) {
        current_piece = scrambled ? last - turn : turn;
        loop.run(current_piece);
    };
    ++stretch_;
    if (crew_ != nullptr && loop.pieces() > 1) {
        const Crew::Work work = [](void* body, std::uint32_t turn) {
            (*static_cast<decltype(run)*>(body))(turn);
        };
        crew_->run(loop.pieces(), work, &run);
    } else {
        for (std::uint32_t piece = 0; piece < loop.pieces(); ++piece) {
            run(piece);
        }
    }
    ++stretch_;
    loop.throw_failure();
}

std::uint64_t JobPool::position() const {
    const std::uint64_t stretch = stretch_ << 33U;
    return stretch_ % 2 == 0 ? stretch
                             : stretch | std::uint64_t{current_piece} << 1U | ORR_POSITION_PARALLEL;
}

} // namespace orrery
