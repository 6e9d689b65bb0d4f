// MPI's default handler ends the whole job on any error, so no call here checks for one.
#include "ranks.hpp"

#include <mpi.h>

#include <list>

namespace orrery::sweep {
namespace {

class MpiRanks final : public Ranks {
public:
    MpiRanks() {
        MPI_Init(nullptr, nullptr);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
        MPI_Comm_size(MPI_COMM_WORLD, &size_);
    }

    ~MpiRanks() override {
        for (Sending& sending : sendings_) {
            MPI_Wait(&sending.request, MPI_STATUS_IGNORE);
        }
        MPI_Finalize();
    }

    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int size() const override { return size_; }

    void sum_on_machine(std::span<int> numbers) override {
        MPI_Comm machine = MPI_COMM_NULL;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
        MPI_Allreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPI_INT,
                      MPI_SUM, machine);
        MPI_Comm_free(&machine);
    }

    void send(Parcel parcel) override {
        Sending& sending = sendings_.emplace_back(Sending{std::move(parcel.content)});
        MPI_Isend(sending.content.data(), static_cast<int>(sending.content.size()), MPI_BYTE,
                  parcel.rank, parcel.tag, MPI_COMM_WORLD, &sending.request);
    }

    std::optional<Parcel> receive() override {
        sendings_.remove_if([](Sending& sending) {
            int is_sent = 0;
            MPI_Test(&sending.request, &is_sent, MPI_STATUS_IGNORE);
            return is_sent != 0;
        });

        // The first probe may only bring in what the second finds.
        int has_come = 0;
        MPI_Status status{};
        for (int probes = 0; probes < 2 && has_come == 0; ++probes) {
            MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_come, &status);
        }
        if (has_come == 0) {
            return std::nullopt;
        }
        int bytes = 0;
        MPI_Get_count(&status, MPI_BYTE, &bytes);
        Parcel parcel{status.MPI_SOURCE, status.MPI_TAG,
                      std::string(static_cast<std::size_t>(bytes), '\0')};
        MPI_Recv(parcel.content.data(), bytes, MPI_BYTE, parcel.rank, parcel.tag, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        return parcel;
    }

private:
    struct Sending {
        std::string content;
        MPI_Request request = MPI_REQUEST_NULL;
    };

    int rank_ = 0;
    int size_ = 0;
    std::list<Sending> sendings_;
};

} // namespace
} // namespace orrery::sweep

orrery::sweep::Ranks* orrery_open_ranks_1() {
    return new orrery::sweep::MpiRanks();
}
