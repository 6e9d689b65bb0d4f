#include "control_interface.hpp"
#include "state_interface.hpp"
#include "store.hpp"

#include <orrery/plugin.hpp>
#include <orrery/state_control.hpp>

namespace orrery::state {

class StateModule {
public:
    using Provides = Interfaces<orr_state, orr_state_control>;

    explicit StateModule(Setup& setup) : store_(setup.jobs()) {
        setup.provide(state_.abi());
        setup.provide(control_.abi());
    }

    void drop_derived() { store_.entities.drop_derived(); }

private:
    Store store_;
    StateInterface state_{store_};
    ControlInterface control_{store_};
};

} // namespace orrery::state

ORRERY_PLUGIN(orrery::state::StateModule, "state", "0.1.0");
