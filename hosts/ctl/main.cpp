#include "interrupt.hpp"
#include "prompt.hpp"
#include "verbs.hpp"

#include "kernel/files.hpp"
#include "program/command_line.hpp"
#include "program/program.hpp"
#include "remote/client.hpp"

#include <unistd.h>

#include <cstdlib>

namespace orrery::ctl {
namespace {

std::string from_environment(const char* name, const char* otherwise = "") {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : otherwise;
}

struct ConnectionOptions {
    std::string address = from_environment("ORRERY_ADDR", "127.0.0.1:7450");
    std::string token_file = from_environment("ORRERY_TOKEN_FILE");
    std::string certificate_file = from_environment("ORRERY_TLS_CA");

    void add_to(CommandLine& line) {
        line.option("--connect", "ADDR", address,
                    "HOST:PORT or unix:PATH; by default ORRERY_ADDR, else 127.0.0.1:7450");
        line.option("--token-file", "FILE", token_file,
                    "The token that the host wants; by default ORRERY_TOKEN_FILE");
        line.option("--tls-ca", "FILE", certificate_file,
                    "Use TLS, and trust these certificates; by default ORRERY_TLS_CA");
    }

    [[nodiscard]] Client connect() const {
        ClientOptions options{.cancel = take_interrupt};
        if (!token_file.empty()) {
            options.token = read_token(token_file);
        }
        if (!certificate_file.empty()) {
            options.trusted = read_file(certificate_file);
            if (options.trusted.find("-----BEGIN CERTIFICATE-----") == std::string::npos) {
                throw Error("--tls-ca: " + certificate_file + " holds no PEM certificate");
            }
        }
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
