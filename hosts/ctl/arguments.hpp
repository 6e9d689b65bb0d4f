#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace orrery::ctl {

/// The words after a verb.
class Arguments {
public:
    Arguments(std::string usage, std::vector<std::string> words)
        : usage_(std::move(usage)), words_(std::move(words)) {}

    /// Takes "--NAME VALUE" or "--NAME=VALUE" out of the words.
    std::optional<std::string> option(std::string_view name);

    /// The same, for a whole number within the bounds.
    std::optional<std::uint64_t> whole_option(const std::string& name, std::uint64_t min,
                                              std::uint64_t max = UINT64_MAX);

    /// Takes "--NAME" out of the words.
    bool flag(std::string_view name);

    /// The words that remain. Throws the verb's usage for too few, too many, or an unknown option.
    [[nodiscard]] const std::vector<std::string>& words(std::size_t least,
                                                        std::size_t most = SIZE_MAX) const;

    /// The one word that remains.
    [[nodiscard]] const std::string& word() const { return words(1, 1).front(); }

    /// Throws the verb's usage if any word remains.
    void none() const { (void)words(0, 0); }

    /// The two sides of "NAME=VALUE". Throws the verb's usage for a word with no "=".
    [[nodiscard]] std::pair<std::string, std::string> sides(const std::string& word) const;

    /// Fills an Assignment message from "PATH=VALUE".
    template <class Assignment> void assign(const std::string& word, Assignment& assignment) const {
        const auto [path, text] = sides(word);
        assignment.set_path(path);
        assignment.set_text(text);
    }

    [[noreturn]] void refuse(std::string_view cause) const;

private:
    std::string usage_;
    std::vector<std::string> words_;
};

/// Throws an error that names `what` unless the text is a finite number.
double parse_number(std::string_view what, std::string_view text);

} // namespace orrery::ctl
