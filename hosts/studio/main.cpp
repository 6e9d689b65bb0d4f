#include "studio.hpp"

int main(int count, char** arguments) {
    using namespace orrery;
    return run_program(count, arguments, [&](const Output& output) {
        CommandLine line("orrery-studio", "Runs an Orrery world in a window.");
        studio::StudioOptions options;
        options.add_to(line);
        line.footer(
            "Drag to orbit, right-drag to pan, and turn the wheel to zoom; Home goes back.\n"
            "P pauses, . or N steps one tick, and Escape quits; not with --play.");
        if (!line.parse(count, arguments)) {
            return Outcome::success;
        }
        options.run.sources = {options.scene.scene, options.scene.inputs};
        return studio::Studio(options, output).play();
    });
}
