#pragma once

#include "reflection/value.hpp"

#include <orrery/abi/options.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// Implements `orr_options`.
class OptionSet {
public:
    OptionSet();
    OptionSet(const OptionSet&) = delete;
    OptionSet& operator=(const OptionSet&) = delete;
    ~OptionSet() = default;

    [[nodiscard]] const orr_options& abi() const { return abi_; }

    /// The name of its choice; none if no running module has an option at that path.
    [[nodiscard]] std::optional<std::string> find(std::string_view path) const;

    /// The choices of each option that is offered now, by its path.
    [[nodiscard]] std::map<std::string, std::vector<std::string>> all() const;

    /// Throws a `ValueError` if it is none of the choices, or if the module refuses it.
    void choose(const std::string& path, const Value& choice);

    /// Chooses the options that lie among a scene's settings, and takes them out.
    void take_from(Value::Table& settings);

private:
    struct Offered {
        std::vector<std::string> choices;
        orr_option abi;
    };

    void add(const orr_option* option);
    void remove(std::string_view path);

    std::map<std::string, Offered, std::less<>> offered_;
    std::map<std::string, std::string, std::less<>> chosen_; ///< It outlasts a reload.
    orr_options abi_;
};

} // namespace orrery
