// Lua's string patterns, matched in counted steps. Lua's own matcher cannot be interrupted, and
// some patterns take it years.
#pragma once

#include "machine.hpp"

#include <array>
#include <cstdint>

namespace orrery::script {

class Pattern {
public:
    struct Capture {
        std::size_t begin = 0;
        std::size_t end = 0;
        bool is_position = false;
    };

    /// Takes a pattern without the "^" that anchors it. Throws if it is malformed.
    Pattern(std::string_view text, Machine& machine);

    /// The end of the match that starts at `start`, if there is one.
    std::optional<std::size_t> match(std::string_view subject, std::size_t start);

    /// Of the last match.
    [[nodiscard]] const std::vector<Capture>& captures() const { return captures_; }

    /// A bit for each byte.
    using Set = std::array<std::uint64_t, 4>;

private:
    struct Item {
        enum class Kind { set, open, close, same_as, balanced, frontier, end };

        Kind kind = Kind::set;
        char repetition = 0; ///< One of "*+-?", or 0.
        std::size_t capture = 0;
        std::string_view brackets;
        Set set{};
    };

    /// A repetition that took the subject up to `at`, and can give back or take more until `limit`.
    struct Choice {
        std::size_t item = 0;
        std::size_t at = 0;
        std::size_t limit = 0;
    };

    Item take_bracket(std::string_view& text, std::vector<std::size_t>& open);
    Item take_item(std::string_view& text, const std::vector<std::size_t>& open) const;
    bool advance(std::size_t index, std::string_view subject, std::size_t& at);
    bool repeat(std::size_t index, std::string_view subject, std::size_t& at);
    bool backtrack(std::size_t& index, std::string_view subject, std::size_t& at);

    Machine& machine_;
    std::vector<Item> items_;
    std::vector<Capture> captures_;
    std::vector<Choice> choices_;
};

} // namespace orrery::script
