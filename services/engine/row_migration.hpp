#pragma once

#include "kernel/module.hpp"

#include <orrery/abi/migration.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// Carries rows from a stored layout to today's, as <orrery/abi/migration.h> describes.
class RowMigration {
public:
    /// `today` is null if the table is gone. `owner` is the module to ask about the fields that are
    /// left over; null if there is none.
    RowMigration(std::string_view table, const orr_layout& stored, const orr_layout* today,
                 const Module* owner);

    /// Whether stored rows are today's rows, byte for byte.
    [[nodiscard]] bool changes_nothing() const { return same_; }

    /// The owned fields that were matched, by their stored names: "points" may now be "knots".
    [[nodiscard]] const std::map<std::string, std::string>& owned_fields() const {
        return owned_fields_;
    }

    /// Fills `row`, if the table is not gone. Throws if a value would be lost.
    void migrate(std::uint32_t number, const std::byte* stored_row, std::byte* row);

private:
    /// A struct's place in both layouts.
    struct Position {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        std::string stored_prefix;
        std::string prefix;
    };
    struct Copy {
        std::uint32_t from;
        std::uint32_t to;
        std::uint32_t size;
        std::vector<std::uint32_t>
            enumerators; ///< For an enum: today's number for each stored one.
    };
    struct Leftover {
        const orr_field* field;
        std::uint32_t offset;
        bool taken = false;
    };

    void match(const orr_layout& stored, const orr_layout* today, const Position& position);
    bool match_field(const orr_field& stored, const orr_field& today, const Position& outer);
    const std::byte* take(std::string_view field, const orr_field** description);

    std::string table_;
    const orr_layout* today_;
    const Module* owner_;
    bool same_;
    std::vector<Copy> copies_;
    std::map<std::string, Leftover, std::less<>> leftovers_;
    std::map<std::string, std::string> owned_fields_;
    const std::byte* stored_row_ = nullptr;
};

} // namespace orrery
