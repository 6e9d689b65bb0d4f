// The systems of the gameplay subsystem. Each reacts to a tick in this order, so that a pickup can
// finish an objective, win the level and change the HUD in the tick of the touch.
#pragma once

#include <orrery/components/gameplay.hpp>
#include <orrery/plugin.hpp>
#include <orrery/scene.hpp>

#include <string>

namespace orrery::gameplay {

void add_triggers(Setup& setup);
void add_timers(Setup& setup);
void add_objectives(Setup& setup);
void add_flow(Setup& setup);
void add_huds(Setup& setup);

void add_controls(Setup& setup);

/// A misspelt action would read as zero for ever. `user` is the table or the field that names it.
inline void check_action(const SceneFiles& scene, std::string_view action, std::string_view user) {
    try {
        scene.check_action(action);
    } catch (const Error& error) {
        throw Error(std::string(user) + ": " + error.what());
    }
}

/// Opens the row only if it differs, so that what is at rest dirties no page.
template <class T> void update(const Write<T>& table, std::uint32_t row, const T& value) {
    table.scatter({&row, 1}, {&value, 1});
}

} // namespace orrery::gameplay
