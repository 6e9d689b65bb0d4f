#include "studio.hpp"

int main(int count, char** arguments) {
    using namespace orrery;
    return run_program(count, arguments, [&](const Output& output) {
        CommandLine line("orrery-studio", "Runs an Orrery world in a window.");
        studio::StudioOptions options;
        options.add_to(line);
        line.footer(
            "Drag to orbit, right-drag to pan, and turn the wheel to zoom; Home goes back.\n"
            "P pauses, . or N steps one tick, and Escape quits.");
        return line.parse(count, arguments) ? studio::Studio(options, output).play()
                                            : Outcome::success;
    });
}
