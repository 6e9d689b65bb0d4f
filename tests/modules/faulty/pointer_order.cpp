// Walks a set that is sorted by address.
#include "target.hpp"

#include <memory>
#include <set>

class PointerOrder {
public:
    explicit PointerOrder(orrery::Setup& setup) {
        for (std::uint64_t digit = 0; digit < 16; ++digit) {
            digits_.insert(std::make_unique<std::uint64_t>(digit));
        }
        setup.system("walk", orrery::Phase::logic, [this](const orrery::Tick& tick, Gauge& gauge) {
            for (const auto& digit : digits_) {
                gauge.count = tick.number >= gauge.from_tick ? gauge.count * 16 + *digit : 0;
            }
        });
    }

private:
    std::set<std::unique_ptr<std::uint64_t>> digits_;
};
ORRERY_PLUGIN(PointerOrder, "pointer_order", "1.0.0");
