#pragma once

#include <orrery/abi/command.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// A module's command, with copies of the text and the lists that its descriptor pointed to.
struct OfferedCommand {
    std::string module;
    std::string name;
    std::string help;
    std::vector<orr_table> reads;
    std::vector<orr_table> writes;
    orr_command abi{}; ///< Its `access` points into this struct, and its strings are empty.
};

class CommandSet {
public:
    using ByName = std::map<std::string, OfferedCommand, std::less<>>;

    /// Throws if the descriptor is unusable or the name is taken.
    void add(std::string_view module, const orr_command& descriptor);

    void remove_module(std::string_view module);

    /// By "MODULE.NAME".
    [[nodiscard]] const ByName& all() const { return commands_; }

private:
    ByName commands_;
};

} // namespace orrery
