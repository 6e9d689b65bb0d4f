#pragma once

#include "engine/engine.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace orrery::studio {

/// A module's command: its help, a box for each argument, a button, and what came of the last call.
/// It keeps nothing of the module's.
class CommandForm {
public:
    CommandForm(const OfferedCommand& command, World world);

    /// An obstacle disables the button, and is the refusal of Enter in a box.
    void draw(Engine& engine, std::string_view obstacle);

private:
    struct Argument {
        std::string name;
        std::string type;
        std::string fallback;             ///< What it is unless something is typed.
        std::vector<std::string> choices; ///< Of an enumeration or a truth value.
        bool is_text = false;             ///< It is taken as typed, and not as TOML.
        std::string typed;
    };

    /// Returns whether Enter was pressed in it.
    bool draw(Argument& argument) const;
    void call(Engine& engine);

    std::string name_;
    std::string full_name_;
    std::string help_;
    bool writes_world_;
    std::vector<Argument> arguments_;
    std::vector<std::string> result_;
    std::string refusal_;
};

} // namespace orrery::studio
