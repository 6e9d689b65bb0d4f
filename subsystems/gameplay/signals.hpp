#pragma once

#include <orrery/components/signal.hpp>
#include <orrery/table.hpp>

#include <map>
#include <optional>
#include <utility>

namespace orrery::gameplay {

/// Sends signals, and counts those that came since the running system last ran.
class Signals {
public:
    explicit Signals(Write<Signal> table) : table_(table) {}

    /// Sends nothing if it has no name.
    void send(const Signal& signal) const {
        if (signal.name != Text{}) {
            table_.emit(signal);
        }
    }

    /// Of that name, and for everyone or for `listener`.
    [[nodiscard]] std::uint32_t heard(Text name, Entity listener) {
        if (name == Text{}) {
            return 0;
        }
        if (!counts_) {
            counts_.emplace();
            table_.each([this](std::uint32_t, const Signal& signal) {
                ++(*counts_)[{signal.name.blob, signal.target}];
            });
        }
        return count({name.blob, Entity{}}) + count({name.blob, listener});
    }

private:
    using Key = std::pair<orr_blob, Entity>;

    [[nodiscard]] std::uint32_t count(const Key& key) const {
        const auto found = counts_->find(key);
        return found != counts_->end() ? found->second : 0;
    }

    Write<Signal> table_;
    std::optional<std::map<Key, std::uint32_t>> counts_;
};

} // namespace orrery::gameplay
