#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::ctl {

/// The words after a verb.
class Arguments {
public:
    Arguments(std::string usage, std::vector<std::string> words)
        : usage_(std::move(usage)), words_(std::move(words)) {}

    /// Takes "--NAME VALUE" or "--NAME=VALUE" out of the words.
    std::optional<std::string> option(std::string_view name);

    /// Takes "--NAME" out of the words.
    bool flag(std::string_view name);

    /// The words that remain. Throws the verb's usage for too few, too many, or an unknown option.
    [[nodiscard]] const std::vector<std::string>& words(std::size_t least,
                                                        std::size_t most = SIZE_MAX) const;

    /// Throws the verb's usage if any word remains.
    void none() const { (void)words(0, 0); }

    [[noreturn]] void refuse(std::string_view cause) const;

private:
    std::string usage_;
    std::vector<std::string> words_;
};

} // namespace orrery::ctl
