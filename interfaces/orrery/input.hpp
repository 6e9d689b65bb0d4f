#pragma once

#include <orrery/abi/input.h>
#include <orrery/interface.hpp>

#include <cmath>
#include <cstdint>
#include <string_view>

ORRERY_INTERFACE(orr_input, ORR_INPUT_ID);

namespace orrery {

inline bool is_down(float value) {
    return std::abs(value) >= ORR_ACTION_THRESHOLD;
}

/// One player's action during one tick.
struct Action : orr_action {
    [[nodiscard]] bool down() const { return is_down(value); }
    [[nodiscard]] bool pressed() const { return down() && !is_down(previous); }
    [[nodiscard]] bool released() const { return !down() && is_down(previous); }
};

/// Reads actions. A plugin that uses it lists `orr_input` in its `Needs`.
class Input {
public:
    explicit Input(const orr_input& input) : input_(&input) {}

    [[nodiscard]] Action action(std::string_view name, std::uint32_t player = 0) const {
        return {input_->read(input_, to_abi(name), player)};
    }

private:
    const orr_input* input_;
};

} // namespace orrery
