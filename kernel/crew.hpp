#pragma once

#include <cstdint>
#include <memory>

namespace orrery {

/// Shares the pieces of loops between the calling thread and oneTBB's workers.
///
/// A physics step is hundreds of loops of a few microseconds, over the same data. So a worker stays
/// for a moment after a loop, and meets the next without a trip through the scheduler. And each
/// thread starts on the same part of every loop, which is still in its cache, before it takes what
/// the others have left.
class Crew {
public:
    using Work = void (*)(void* user, std::uint32_t piece);

    /// `threads` counts the caller. Every crew of a process must give the same `most_threads`.
    Crew(std::uint32_t threads, std::uint32_t most_threads);
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;
    ~Crew();

    /// Returns when all pieces are done. `work` must not throw.
    void run(std::uint32_t pieces, Work work, void* user);

    /// One for each core that the process may use.
    static std::uint32_t default_threads();

private:
    class Board;
    struct Workers;

    std::shared_ptr<Board> board_; ///< A worker may outlive the crew.
    std::unique_ptr<Workers> workers_;
};

} // namespace orrery
