#include "crew.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <optional>
#include <thread>
#include <vector>

namespace orrery {
namespace {

/// How long a worker waits for another loop before it goes back to oneTBB.
constexpr std::chrono::microseconds patience{300};

constexpr std::uint32_t spins_before_yielding = 256;

/// Waits until `done` or `gives_up`, and returns `done`. It soon starts to yield, since the thread
/// that it waits for may need this core.
template <class Done, class GivesUp> bool spin(const Done& done, const GivesUp& gives_up) {
    for (std::uint32_t turn = 0; !done(); ++turn) {
        if (turn >= spins_before_yielding) {
            if (gives_up()) {
                return false;
            }
            std::this_thread::yield();
        }
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
    return true;
}

/// The pieces that one thread starts with. It takes them from the front, and others from the back.
class alignas(64) Share {
public:
    void assign(std::uint32_t begin, std::uint32_t end) {
        range_.store(std::uint64_t{end} << 32U | begin, std::memory_order_release);
    }

    [[nodiscard]] bool has_pieces() const {
        return !is_empty(range_.load(std::memory_order_relaxed));
    }

    std::optional<std::uint32_t> take(bool from_front) {
        std::uint64_t range = range_.load(std::memory_order_relaxed);
        while (!is_empty(range)) {
            const std::uint64_t rest = from_front ? range + 1 : range - (std::uint64_t{1} << 32U);
            if (range_.compare_exchange_weak(range, rest, std::memory_order_acquire,
                                             std::memory_order_relaxed)) {
                return static_cast<std::uint32_t>(from_front ? range : rest >> 32U);
            }
        }
        return std::nullopt;
    }

private:
    static bool is_empty(std::uint64_t range) { return range >> 32U == (range & UINT32_MAX); }

    std::atomic<std::uint64_t> range_ = 0;
};

} // namespace

/// The running loop. Whoever has taken a piece may read it, as it cannot end before that is done.
class Crew::Board {
public:
    explicit Board(std::uint32_t threads) : shares_(threads), manned_(threads) {}

    [[nodiscard]] std::uint32_t seats() const { return static_cast<std::uint32_t>(shares_.size()); }

    void post(std::uint32_t pieces, Work work, void* user) {
        work_ = work;
        user_ = user;
        undone_.store(pieces, std::memory_order_relaxed);
        const auto border = [&](std::uint64_t seat) {
            return static_cast<std::uint32_t>((seat * pieces + seats() - 1) / seats());
        };
        for (std::uint32_t seat = seats(); seat-- > 0;) {
            shares_[seat].assign(border(seat), border(seat + 1));
        }
    }

    /// Returns whether a worker must be sent to the seat.
    bool reserve(std::uint32_t seat) {
        return !manned_[seat].load(std::memory_order_relaxed) && shares_[seat].has_pieces() &&
               !manned_[seat].exchange(true);
    }

    void take_part(std::uint32_t seat) {
        std::uint32_t done = 0;
        for (std::uint32_t step = 0; step < seats(); ++step) {
            Share& share = shares_[(seat + step) % seats()];
            while (const std::optional piece = share.take(step == 0)) {
                work_(user_, *piece);
                ++done;
            }
        }
        if (done > 0) {
            undone_.fetch_sub(done, std::memory_order_release);
        }
    }

    void wait_for_the_rest() const {
        spin([this] { return undone_.load(std::memory_order_acquire) == 0; }, [] { return false; });
    }

    void serve(std::uint32_t seat) {
        using Steady = std::chrono::steady_clock;
        Steady::time_point deadline;
        const auto is_bored = [&] {
            const Steady::time_point now = Steady::now();
            deadline = std::min(deadline, now + patience);
            return now > deadline;
        };
        do {
            take_part(seat);
            deadline = Steady::time_point::max();
        } while (spin([&] { return shares_[seat].has_pieces(); }, is_bored));
        manned_[seat].store(false);
    }

private:
    std::vector<Share> shares_;
    std::vector<std::atomic<bool>> manned_;
    alignas(64) Work work_ = nullptr;
    void* user_ = nullptr;
    std::atomic<std::uint32_t> undone_ = 0;
};

struct Crew::Workers {
    Workers(std::uint32_t threads, std::uint32_t most_threads)
        : limit(tbb::global_control::max_allowed_parallelism, most_threads),
          arena(static_cast<int>(threads)) {}

    // oneTBB otherwise stops at one thread a core. The lowest limit holds for the whole process.
    tbb::global_control limit;
    tbb::task_arena arena;
};

Crew::Crew(std::uint32_t threads, std::uint32_t most_threads)
    : board_(std::make_shared<Board>(threads)),
      workers_(std::make_unique<Workers>(threads, most_threads)) {}

Crew::~Crew() = default;

void Crew::run(std::uint32_t pieces, Work work, void* user) {
    board_->post(pieces, work, user);
    for (std::uint32_t seat = 1; seat < board_->seats(); ++seat) {
        if (board_->reserve(seat)) {
            const auto serve = [board = board_, seat] { board->serve(seat); };
#ifdef ORRERY_THREAD_SANITIZER
            // oneTBB is built without the sanitizer, which would take its hand-over for a race.
            std::thread(serve).detach();
#else
            workers_->arena.enqueue(serve);
#endif
        }
    }
    board_->take_part(0);
    board_->wait_for_the_rest();
}

std::uint32_t Crew::default_threads() {
    return static_cast<std::uint32_t>(tbb::info::default_concurrency());
}

} // namespace orrery
