// Runs programs as their users do.
#pragma once

#include "files.hpp"

#include "reflection/value.hpp"

#include <functional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::test {

using Arguments = std::vector<std::string>;

struct Finished {
    int status = 0; ///< The exit status, or 128 plus the signal that ended it.
    std::string output;
    std::string errors;

    /// A member of the JSON object on standard output. Throws if there is none.
    [[nodiscard]] Value json(std::string_view key) const;

    /// The same, as text, and a string without its quotes.
    [[nodiscard]] std::string text(std::string_view key) const;

    friend std::ostream& operator<<(std::ostream& stream, const Finished& finished);
};

/// A program in the background. It is killed if it outlives this.
class Process {
public:
    /// A name without a slash is looked up in PATH. `environment` holds "NAME=VALUE" additions.
    explicit Process(const Arguments& command, const Arguments& environment = {},
                     std::string_view input = "");
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// So far.
    [[nodiscard]] std::string output() const;
    [[nodiscard]] std::string errors() const;

    /// Waits for the log line "listening on ADDRESS", and returns the address.
    [[nodiscard]] std::string address() const;

    [[nodiscard]] int id() const { return id_; }
    void signal(int number) const;
    Finished wait();

private:
    TemporaryFolder folder_;
    int id_ = 0;
};

Finished run(const Arguments& command, const Arguments& environment = {});

/// Runs `orrery` with these arguments.
Finished run_orrery(Arguments arguments);

/// Runs `orrery-ctl --connect ADDRESS --json` with these arguments.
Finished run_ctl(const std::string& address, Arguments arguments);

/// Polls until `condition` holds. Returns false if a minute passes first.
bool eventually(const std::function<bool()>& condition);

} // namespace orrery::test
