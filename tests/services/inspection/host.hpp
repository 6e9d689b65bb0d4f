#pragma once

#include "support/process.hpp"

#include <string>

namespace orrery::test {

/// `orrery run` in the background, paused and listening on a port of its own.
class PausedHost {
public:
    explicit PausedHost(Arguments arguments)
        : process_(command_for(std::move(arguments))), address_(process_.address()) {}

    [[nodiscard]] const std::string& address() const { return address_; }
    Process& process() { return process_; }

    Finished ctl(const Arguments& arguments) const { return run_ctl(address_, arguments); }

    [[nodiscard]] std::string get(const std::string& path) const {
        return to_text(*ctl({"get", path}).json("values").find(path));
    }

private:
    static Arguments command_for(Arguments arguments) {
        arguments.insert(arguments.begin(), {program("orrery"), "run", "--listen", "127.0.0.1:0",
                                             "--paused", "--json"});
        return arguments;
    }

    Process process_;
    std::string address_;
};

} // namespace orrery::test
