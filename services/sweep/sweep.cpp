#include "sweep.hpp"

#include "identity.hpp"

#include "kernel/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace orrery::sweep {
namespace {

using namespace std::chrono_literals;
using WallClock = std::chrono::steady_clock;

constexpr auto longest_wait = 100ms;

/// Short worlds go out in batches of about this long, so that the leader is no bottleneck.
constexpr auto batch_time = 100ms;
constexpr std::uint64_t largest_batch = 256;

class Leader {
public:
    Leader(const Plan& plan, Workforce& workforce, Ledger& ledger, Tally& tally,
           const Audience& audience)
        : plan_(&plan), workforce_(&workforce), ledger_(&ledger), tally_(&tally),
          audience_(&audience) {}

    void run() {
        while (!tally_->is_complete()) {
            const std::vector<Workforce::Letter> letters = workforce_->receive(longest_wait);
            audience_->after_wait();
            for (const Workforce::Letter& letter : letters) {
                take(letter);
            }
            give_orders();
            announce_causes();
        }
    }

private:
    using Address = std::pair<int, int>;

    struct Worker {
        std::uint64_t batch = 1;
        WallClock::time_point ordered_at;
    };

    void take(const Workforce::Letter& letter) {
        const std::string_view content = letter.content;
        const std::string_view line = content.substr(0, content.find('\n'));
        const Finding finding = decode_finding(line);
        const std::string sender = letter.rank != 0 ? fmt::format("rank {}: ", letter.rank) : "";
        Worker& worker = workers_[{letter.rank, letter.tag}];

        if (const auto* complaint = std::get_if<Complaint>(&finding)) {
            throw Failure(complaint->outcome, sender + complaint->message);
        }
        if (const auto* identity = std::get_if<Identity>(&finding)) {
            identity_ ? check_alike(*identity, sender) : begin(*identity);
        } else {
            if (const auto* exhibit = std::get_if<Exhibit>(&finding)) {
                keep(*exhibit, content.substr(line.size() + 1));
            } else {
                fit_batch(worker);
            }
            count(finding);
            ledger_->add(line);
        }
        idle_.emplace_back(letter.rank, letter.tag);
    }

    void begin(const Identity& identity) {
        identity_ = identity;
        if (ledger_->has_results()) {
            ledger_->read([this](const Finding& finding) {
                const auto* earlier = std::get_if<Identity>(&finding);
                earlier != nullptr ? check_resumable(*earlier) : count(finding);
            });
        }
        if (ledger_->has_results()) {
            audience_->tell(fmt::format("resuming the sweep in {}: {} of {} seeds have run",
                                        plan_->folder.string(), tally_->runs(),
                                        plan_->seeds.count()));
        } else {
            ledger_->clear();
            ledger_->add(encode(Finding(identity)));
        }
    }

    void check_resumable(const Identity& earlier) const {
        if (const std::string changed = differences(earlier, *identity_); !changed.empty()) {
            throw Error(fmt::format("{} holds an unfinished sweep, and this one differs in: {}; "
                                    "drop that with --restart, or keep it with another --out",
                                    plan_->folder.string(), changed));
        }
    }

    void check_alike(const Identity& identity, const std::string& sender) const {
        if (const std::string changed = differences(identity, *identity_); !changed.empty()) {
            throw Error(fmt::format("{}a worker differs from the first in: {}", sender, changed));
        }
    }

    void count(const Finding& finding) {
        if (const auto* exhibit = std::get_if<Exhibit>(&finding)) {
            // One whose recording was removed before the sweep resumed is made again.
            if (!exhibit->is_recorded || exists(plan_->recording_of(exhibit->seed))) {
                tally_->add(*exhibit);
            }
        } else if (const auto* verdicts = std::get_if<std::vector<Verdict>>(&finding)) {
            for (const Verdict& verdict : *verdicts) {
                check_usable(verdict);
                tally_->add(verdict);
            }
        }
    }

    /// What is bad input for the first seed, such as a misspelt path, would be for all.
    void check_usable(const Verdict& verdict) {
        if (verdict.seed == plan_->seeds.first && verdict.mishap &&
            verdict.mishap->kind == kind::error) {
            ledger_->clear();
            throw Error(verdict.mishap->message);
        }
    }

    void keep(const Exhibit& exhibit, std::string_view recording) const {
        if (exhibit.is_recorded) {
            replace_file(plan_->recording_of(exhibit.seed), recording);
        }
    }

    static void fit_batch(Worker& worker) {
        const WallClock::duration taken = WallClock::now() - worker.ordered_at;
        if (taken < batch_time / 2) {
            worker.batch = std::min(2 * worker.batch, largest_batch);
        } else if (taken > 2 * batch_time) {
            worker.batch = (worker.batch + 1) / 2;
        }
    }

    void give_orders() {
        for (; !idle_.empty(); idle_.pop_back()) {
            Worker& worker = workers_[idle_.back()];
            const std::optional<Order> order = next_order(worker);
            if (!order) {
                return;
            }
            worker.ordered_at = WallClock::now();
            workforce_->send({idle_.back().first, idle_.back().second, encode(*order)});
        }
    }

    /// Shrinking comes first, as it is the longest work and cannot be divided.
    std::optional<Order> next_order(const Worker& worker) {
        if (std::optional<Verdict> failed = tally_->next_to_keep()) {
            return Order(std::move(*failed));
        }
        const std::uint64_t total = plan_->seeds.count();
        const std::uint64_t fair_share = (total - handed_out_) / (2 * workers_.size()) + 1;
        std::vector<std::uint64_t> seeds;
        while (handed_out_ < total && seeds.size() < std::min(worker.batch, fair_share)) {
            if (const std::uint64_t seed = plan_->seeds.first + handed_out_++; !tally_->has(seed)) {
                seeds.push_back(seed);
            }
        }
        return seeds.empty() ? std::nullopt : std::optional<Order>(std::move(seeds));
    }

    void announce_causes() {
        for (; announced_ < tally_->causes().size(); ++announced_) {
            const Tally::Cause& cause = tally_->causes()[announced_];
            const std::string& message = cause.first.message;
            audience_->tell(fmt::format("seed {}: {}", cause.seeds.front(),
                                        message.substr(0, message.find('\n'))));
        }
    }

    const Plan* plan_;
    Workforce* workforce_;
    Ledger* ledger_;
    Tally* tally_;
    const Audience* audience_;

    std::optional<Identity> identity_;
    std::map<Address, Worker> workers_;
    std::vector<Address> idle_;
    std::uint64_t handed_out_ = 0;
    std::size_t announced_ = 0;
};

} // namespace

void lead(const Plan& plan, Workforce& workforce, Ledger& ledger, Tally& tally,
          const Audience& audience) {
    Leader(plan, workforce, ledger, tally, audience).run();
}

} // namespace orrery::sweep
