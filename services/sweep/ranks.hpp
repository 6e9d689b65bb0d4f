// All that a sweep needs of MPI. liborrery_mpi.so implements it, so that no program links MPI.
#pragma once

#include <optional>
#include <span>
#include <string>

namespace orrery::sweep {

/// MPI is initialised while one lives. It belongs to one thread.
class Ranks {
public:
    struct Parcel {
        int rank = 0; ///< The other one.
        int tag = 0;
        std::string content;
    };

    Ranks() = default;
    Ranks(const Ranks&) = delete;
    Ranks& operator=(const Ranks&) = delete;
    virtual ~Ranks() = default;

    [[nodiscard]] virtual int rank() const = 0;
    [[nodiscard]] virtual int size() const = 0;

    /// Every rank must call it. Each number becomes its sum over the ranks of this machine.
    virtual void sum_on_machine(std::span<int> numbers) = 0;

    /// Neither waits for another rank to call. Parcels between two ranks keep their order.
    virtual void send(Parcel parcel) = 0;
    virtual std::optional<Parcel> receive() = 0;
};

} // namespace orrery::sweep

/// The caller owns the result. The number in the name goes up when the class changes.
extern "C" [[gnu::visibility("default")]] orrery::sweep::Ranks* orrery_open_ranks_1();
