#include <orrery/plugin.hpp>

struct Spin {
    float radians_per_second = 1.0F;
};
ORRERY_COMPONENT(Spin, "spin", radians_per_second);

class Spinner {
public:
    explicit Spinner(orrery::Setup& setup) {
        setup.system("spin", orrery::Phase::logic,
                     [](const orrery::Tick& tick, orrery::Transform& transform, const Spin& spin) {
                         transform.rotate(orrery::up, spin.radians_per_second * tick.dt);
                     });
    }
};
ORRERY_PLUGIN(Spinner, "spinner", "1.0.0");
