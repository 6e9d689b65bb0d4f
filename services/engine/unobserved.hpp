#pragma once

#include "engine.hpp"

namespace orrery {

/// While one lives, `observe` hears of no jump and of no tick that is made again. It is for a look
/// at other ticks, so put the world back as it was before this goes.
class Unobserved final : public EngineListener {
public:
    explicit Unobserved(Engine& engine) : listening_(engine, *this) {}

    static bool is_one(const EngineListener* listener) {
        return dynamic_cast<const Unobserved*>(listener) != nullptr;
    }

private:
    Listening listening_;
};

} // namespace orrery
