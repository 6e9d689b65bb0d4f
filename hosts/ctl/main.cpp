#include "interrupt.hpp"
#include "prompt.hpp"
#include "verbs.hpp"

#include "program/command_line.hpp"
#include "program/program.hpp"
#include "remote/client.hpp"

#include <unistd.h>

#include <cstdlib>

namespace orrery::ctl {
namespace {

constexpr std::uint64_t usual_wait_seconds = 3;
constexpr std::uint64_t longest_wait_seconds = 3600;

std::string usual_address() {
    const char* value = std::getenv("ORRERY_ADDR");
    return value != nullptr && *value != '\0' ? value : "127.0.0.1:7450";
}

struct ConnectionOptions {
    std::string address = usual_address();
    std::string token_file;
    std::string certificate_file;
    std::optional<std::uint64_t> wait_seconds;

    void add_to(CommandLine& line) {
        line.option("--connect", "ADDR", address,
                    "HOST:PORT or unix:PATH; by default ORRERY_ADDR, else 127.0.0.1:7450");
        line.option("--token-file", "FILE", token_file,
                    "The token that the host wants; by default ORRERY_TOKEN_FILE");
        line.option("--tls-ca", "FILE", certificate_file,
                    "Use TLS, and trust these certificates; by default ORRERY_TLS_CA");
        line.option("--wait", "SECONDS", wait_seconds,
                    "How long a host on this machine may take to start; 3 by default", 0,
                    longest_wait_seconds);
    }

    [[nodiscard]] Client connect() const {
        ClientOptions options = ClientOptions::from_files(token_file, certificate_file);
        options.cancel = take_interrupt;
        options.patience = std::chrono::seconds(wait_seconds.value_or(usual_wait_seconds));
        return Client(Address::parse(address), std::move(options));
    }
};

void converse(const Console& console, const std::vector<std::string>& words) {
    try {
        if (!words.empty()) {
            run_verb(console, words);
        } else if (isatty(STDIN_FILENO) != 0) {
            run_prompt(console);
        } else {
            run_script(console);
        }
    } catch (const Client::Cancelled&) {
        die_of_interrupt();
    }
}

} // namespace
} // namespace orrery::ctl

int main(int count, char** arguments) {
    using namespace orrery;
    return run_program(count, arguments, [&](const Output& output) {
        CommandLine line("orrery-ctl",
                         "Looks at and steers a host that was started with --listen.");
        ctl::ConnectionOptions options;
        options.add_to(line);
        line.footer(ctl::verb_help());
        line.keep_rest();
        if (line.parse(count, arguments)) {
            const Client host = options.connect();
            ctl::converse({host, output}, line.rest());
        }
        return Outcome::success;
    });
}
