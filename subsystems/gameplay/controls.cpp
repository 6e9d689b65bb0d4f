#include "systems.hpp"

#include <orrery/components/character.hpp>

namespace orrery::gameplay {
namespace {

/// The table is not added here, as the engine would then see no need to start its subsystem.
Character& character_of(World world, Entity entity) {
    const orr_state& state = world.abi();
    const orr_table table = state.find_table(&state, schema_of<Character>.name);
    const bool is_ours =
        table != 0 && state.schema(&state, table)->layout->size == sizeof(Character);
    Character* character = is_ours ? Write<Character>(world, table).edit(entity) : nullptr;
    if (character == nullptr) {
        throw Error("entity \"" + world.label(entity) + "\": walk_controls needs a character");
    }
    return *character;
}

} // namespace

void add_controls(Setup& setup) {
    const auto steer = [input = setup.find<orr_input>(),
                        scene = SceneFiles(setup)](World world, const Flow& flow, Entity entity,
                                                   const WalkControls& controls) {
        const auto action = [&](Text name) {
            if (name == Text{} || input == nullptr || flow.phase != FlowPhase::playing) {
                return Action{};
            }
            check_action(scene, world.text(name), "walk_controls");
            return Input(*input).action(world.text(name), controls.player);
        };
        const DVec3 wish{action(controls.x).value, 0, action(controls.z).value};
        Character& character = character_of(world, entity);
        character.walk = narrow(wish * (controls.speed / std::max(length(wish), 1.0)));
        character.jump = character.jump || action(controls.jump).pressed();
    };
    setup.system("controls", Phase::logic, steer, {.access = {.flags = ORR_ACCESS_WRITES_ALL}});
}

} // namespace orrery::gameplay
