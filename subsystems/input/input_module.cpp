#include "action_table.hpp"
#include "device_mapper.hpp"

#include <orrery/plugin.hpp>

namespace orrery::input {

class InputModule {
public:
    using Provides = Interfaces<orr_input>;

    explicit InputModule(Setup& setup) : actions_(setup.world()) {
        abi_.read = method<&InputModule::read>;
        abi_.bind = method<&InputModule::bind>;
        abi_.feed = method<&InputModule::feed>;
        abi_.release_all = method<&InputModule::release_all>;
        abi_.poll = method<&InputModule::poll>;
        abi_.apply = method<&InputModule::apply>;
        setup.provide(abi_);

        setup.system("advance", Phase::input, [this] { actions_.advance(); },
                     {.access = actions_.access()});
    }

private:
    [[nodiscard]] orr_action read(std::string_view action, std::uint32_t player) const {
        return actions_.read(action, player);
    }

    void bind(std::string_view action, std::string_view binding) { devices_.bind(action, binding); }

    void feed(std::string_view control, std::uint32_t device, float value) {
        devices_.feed(control, device, value);
    }

    void release_all() { devices_.release_all(); }

    std::uint32_t poll(const orr_action_change** changes) {
        const std::span<const orr_action_change> polled = devices_.poll();
        *changes = polled.data();
        return static_cast<std::uint32_t>(polled.size());
    }

    void apply(const orr_action_change* change) const {
        actions_.set_next(view(change->action), change->player, change->value);
    }

    ActionTable actions_;
    DeviceMapper devices_;
    orr_input abi_ = table_for<orr_input>(*this);
};

} // namespace orrery::input

ORRERY_PLUGIN(orrery::input::InputModule, "input", "0.1.0");
