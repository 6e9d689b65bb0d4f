#include "shrink.hpp"

#include "input_digest.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace orrery::sweep {
namespace {

/// With less input a failure may come later. A world gets twice the ticks it needed, and these.
constexpr std::uint64_t spare_ticks = 60;

using ChannelName = std::pair<std::string, std::uint32_t>;

/// None for a command that is no action.
std::optional<ChannelName> channel_of(const Journal::Entry& entry) {
    const auto* set = std::get_if<SetAction>(&entry.command);
    return set != nullptr ? std::optional(ChannelName(set->action, set->player)) : std::nullopt;
}

/// So a press that is removed takes its release along.
Script without_idle_commands(Script input) {
    std::map<ChannelName, float> values;
    Script kept;
    for (Journal::Entry& entry : input) {
        const auto* set = std::get_if<SetAction>(&entry.command);
        if (set == nullptr || std::exchange(values[*channel_of(entry)], set->value) != set->value) {
            kept.push_back(std::move(entry));
        }
    }
    return kept;
}

class Shrinker {
public:
    Shrinker(Case failing, const ShrinkBounds& bounds, const Attempt& attempt)
        : best_(std::move(failing)), bounds_(bounds), attempt_(&attempt) {}

    Case run() {
        cut_at_mishap(best_);
        offer({});
        // Ticks are saved early too, since every later attempt is then cheaper.
        for (std::uint64_t before = UINT64_MAX; before != improvements_ && has_attempts();) {
            before = improvements_;
            remove_channels();
            close_gap(0);
            remove_stretches();
            simplify_values();
            for (std::size_t i = 0; i < size() && has_attempts(); ++i) {
                close_gap(i);
            }
        }
        return std::move(best_);
    }

private:
    [[nodiscard]] std::size_t size() const { return best_.input.size(); }
    [[nodiscard]] bool has_attempts() const { return attempts_ < bounds_.most_attempts; }

    /// Takes the input as the best so far if it fails for the same cause by that tick.
    bool offer(Script input, std::uint64_t last_tick) {
        input = without_idle_commands(std::move(input));
        if (!has_attempts() || best_.input.empty() ||
            !tried_.insert(digest_of(input) ^ last_tick).second) {
            return false;
        }
        ++attempts_;
        std::optional<Mishap> mishap = (*attempt_)(input, last_tick);
        if (!mishap || mishap->cause != best_.mishap.cause) {
            return false;
        }
        best_ = {std::move(input), std::move(*mishap)};
        cut_at_mishap(best_);
        ++improvements_;
        return true;
    }

    bool offer(Script input) {
        const std::uint64_t needed = std::max(best_.mishap.tick, bounds_.first_tick);
        return offer(std::move(input),
                     needed + std::min(bounds_.last_tick - needed,
                                       needed - bounds_.first_tick + spare_ticks));
    }

    /// Most actions have nothing to do with a bug, and this finds each of those in one attempt.
    void remove_channels() {
        std::set<std::optional<ChannelName>> channels;
        for (const Journal::Entry& entry : best_.input) {
            channels.insert(channel_of(entry));
        }
        for (auto channel = channels.begin(); channel != channels.end() && has_attempts();
             ++channel) {
            Script input = best_.input;
            const auto is_of_it = [&](const auto& entry) { return channel_of(entry) == *channel; };
            if (std::erase_if(input, is_of_it) != 0) {
                offer(std::move(input));
            }
        }
    }

    /// Halves, then quarters, and so on down to single commands.
    void remove_stretches() {
        for (std::size_t length = size(); length > 1;) {
            length = (std::min(length, size()) + 1) / 2;
            for (std::size_t first = 0; first < size() && has_attempts();) {
                Script input = best_.input;
                input.erase(input.begin() + static_cast<std::ptrdiff_t>(first),
                            input.begin() +
                                static_cast<std::ptrdiff_t>(std::min(first + length, size())));
                first += offer(std::move(input)) ? 0 : length;
            }
        }
    }

    /// The plainest value is 1, and then come -1, a half and a tenth.
    void simplify_values() {
        for (std::size_t i = 0; i < size() && has_attempts(); ++i) {
            const auto* set = std::get_if<SetAction>(&best_.input[i].command);
            const float value = set != nullptr ? set->value : 0;
            for (const float plainer : {1.0F, std::copysign(1.0F, value), std::round(value * 2) / 2,
                                        std::round(value * 10) / 10}) {
                if (value == 0 || plainer == value) {
                    break;
                }
                Script input = best_.input;
                std::get<SetAction>(input[i].command).value = plainer;
                if (plainer != 0 && std::isfinite(plainer) && offer(std::move(input))) {
                    break;
                }
            }
        }
    }

    /// Moves a command and all after it earlier, as far as that makes the failure earlier.
    void close_gap(std::size_t index) {
        const auto gap = [&] {
            const std::uint64_t earliest =
                index == 0 ? bounds_.first_tick + 1 : best_.input[index - 1].tick;
            return best_.input[index].tick - earliest;
        };
        for (std::uint64_t step = UINT64_MAX; index < size() && has_attempts(); step /= 2) {
            step = std::min(step, gap());
            if (step == 0) {
                return;
            }
            Script input = best_.input;
            for (Journal::Entry& entry : std::span(input).subspan(index)) {
                entry.tick -= step;
            }
            offer(std::move(input), best_.mishap.tick - 1);
        }
    }

    Case best_;
    ShrinkBounds bounds_;
    const Attempt* attempt_;
    std::set<std::size_t> tried_;
    std::uint64_t attempts_ = 0;
    std::uint64_t improvements_ = 0;
};

} // namespace

Case shrink(Case failing, const ShrinkBounds& bounds, const Attempt& attempt) {
    return Shrinker(std::move(failing), bounds, attempt).run();
}

void cut_at_mishap(Case& failing) {
    std::erase_if(failing.input,
                  [&](const Journal::Entry& entry) { return entry.tick > failing.mishap.tick; });
}

} // namespace orrery::sweep
