#include "studio.hpp"

int main(int count, char** arguments) {
    using namespace orrery;
    return run_program(count, arguments, [&](const Output& output) {
        CommandLine line("orrery-studio", "Runs an Orrery world in a window.");
        studio::StudioOptions options;
        options.add_to(line);
        line.footer(
            "Drag to orbit and turn the wheel to zoom; Home goes back. P pauses, and . or N\n"
            "steps one tick. Ctrl+B hides the panels, and Ctrl+Q quits. Not with --play.");
        if (!line.parse(count, arguments)) {
            return Outcome::success;
        }
        options.run.sources = {options.scene.scene, options.scene.inputs};
        return studio::Studio(options, output).play();
    });
}
