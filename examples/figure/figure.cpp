// The recipe "figure", and the game code of the scene "figures".
#include "recipe.hpp"

#include <orrery/components/animation_controls.hpp>
#include <orrery/plugin.hpp>

namespace figure {

using namespace orrery;

/// Swings the entity's first animation parameter from zero to `peak` and back.
struct Pacer {
    float peak = 1;
    float period = 10;
};
ORRERY_COMPONENT(Pacer, "figure_pacer", peak, (period, .min = 0.1));

/// Counts the entity's clip events.
struct Pedometer {
    std::uint32_t steps = 0;
};
ORRERY_COMPONENT(Pedometer, "figure_pedometer", steps);

class Figures {
public:
    explicit Figures(Setup& setup) {
        setup.resources().add_loader<make_figure>("figure");

        const Write<AnimationParameters> lists(setup.world());
        setup.system(
            "pace", Phase::logic,
            [parameters = lists.owned(&AnimationParameters::list)](
                const Tick& tick, const Pacer& pacer, const AnimationParameters& own) {
                const double cycles = static_cast<double>(tick.number) * tick.dt / pacer.period;
                if (own.list.count != 0) {
                    parameters.edit_at(own.list.first)->value =
                        pacer.peak * static_cast<float>(1 - orrery::cos(2 * pi * cycles)) / 2;
                }
            },
            {.access = Access::of(lists)});

        setup.system("count_steps", Phase::react,
                     [](Read<ClipEvent> events, Write<Pedometer> pedometers) {
                         events.each([&](std::uint32_t /*row*/, const ClipEvent& event) {
                             if (Pedometer* pedometer = pedometers.edit(event.entity)) {
                                 ++pedometer->steps;
                             }
                         });
                     });
    }
};

} // namespace figure

ORRERY_PLUGIN(figure::Figures, "figure", "1.0.0");
