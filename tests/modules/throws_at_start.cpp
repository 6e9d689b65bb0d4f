#include <orrery/plugin.hpp>

#include <stdexcept>

class ThrowsAtStart {
public:
    explicit ThrowsAtStart(orrery::Setup& /*setup*/) {
        throw std::runtime_error("the fuse has blown");
    }
};
ORRERY_PLUGIN(ThrowsAtStart, "throws_at_start", "1.0.0");
