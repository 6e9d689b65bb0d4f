#include "verbs.hpp"

#include "program/command_line.hpp"

#include <cstdlib>

int main(int count, char** arguments) {
    using namespace orrery;
    return run_program(count, arguments, [&](const Output& output) {
        const char* usual = std::getenv("ORRERY_ADDR");
        std::string address = usual != nullptr ? usual : "127.0.0.1:7450";

        CommandLine line("orrery-ctl",
                         "Looks at and steers a host that was started with --listen.");
        line.option("--connect", "ADDR", address,
                    "HOST:PORT or unix:PATH; by default ORRERY_ADDR, else 127.0.0.1:7450");
        line.footer(ctl::verb_help());
        line.keep_rest();
        if (!line.parse(count, arguments)) {
            return Outcome::success;
        }
        if (line.rest().empty()) {
            throw Error("say what to do, as in: orrery-ctl status; see orrery-ctl --help");
        }

        const Client host(Address::parse(address));
        ctl::run_verb({host, output}, line.rest());
        return Outcome::success;
    });
}
