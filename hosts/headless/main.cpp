#include "subcommands.hpp"

#include <array>

int main(int count, char** arguments) {
    using namespace orrery;
    return run_program(count, arguments, [&](const Output& output) {
        CommandLine line("orrery", "Runs and checks Orrery worlds without a window.");
        const std::array subcommands{
            add_new_command(line),
            add_run_command(line),
            add_verify_command(line, {arguments, arguments + count}),
            add_sweep_command(line, {arguments, arguments + count}),
            add_replay_command(line),
            add_diff_command(line),
            add_info_command(line),
            add_pack_command(line),
            add_check_plugin_command(line, {arguments, arguments + count})};
        if (!line.parse(count, arguments)) {
            return Outcome::success;
        }
        for (const Subcommand& subcommand : subcommands) {
            if (subcommand.line.chosen()) {
                return subcommand.run(output);
            }
        }
        throw Error("say what to do, as in: orrery run balls; see orrery --help");
    });
}
