#include "row_migration.hpp"

#include <orrery/interface.hpp>
#include <orrery/name_list.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <optional>

namespace orrery {
namespace {

std::span<const orr_field> fields_of(const orr_layout& layout) {
    return {layout.fields, layout.field_count};
}

bool same_shape(const orr_field& a, const orr_field& b) {
    return a.type == b.type && a.storage == b.storage &&
           (a.storage != ORR_STORAGE_FIXED || a.count == b.count);
}

bool same_layout(const orr_layout& a, const orr_layout& b);

bool same_elements(const orr_field& a, const orr_field& b) {
    return same_shape(a, b) &&
           split_names(view(a.enumerators)) == split_names(view(b.enumerators)) &&
           (a.type != ORR_TYPE_STRUCT || same_layout(*a.nested, *b.nested));
}

bool same_layout(const orr_layout& a, const orr_layout& b) {
    return std::ranges::equal(fields_of(a), fields_of(b),
                              [](const orr_field& x, const orr_field& y) {
                                  return view(x.name) == view(y.name) && same_elements(x, y);
                              });
}

/// Today's field of that name, else the one that lists it as a former name.
const orr_field* successor_of(std::string_view name, const orr_layout* today) {
    const orr_field* renamed = nullptr;
    for (const orr_field& field :
         today != nullptr ? fields_of(*today) : std::span<const orr_field>()) {
        if (view(field.name) == name) {
            return &field;
        }
        if (std::ranges::count(split_names(view(field.former_names)), name) != 0) {
            renamed = &field;
        }
    }
    return renamed;
}

/// None if a stored enumerator is gone.
std::optional<std::vector<std::uint32_t>> renumbering(const orr_field& stored,
                                                      const orr_field& today) {
    const std::vector<std::string_view> names = split_names(view(today.enumerators));
    std::vector<std::uint32_t> numbers;
    for (const std::string_view name : split_names(view(stored.enumerators))) {
        numbers.push_back(
            static_cast<std::uint32_t>(std::ranges::find(names, name) - names.begin()));
        if (numbers.back() == names.size()) {
            return std::nullopt;
        }
    }
    return numbers;
}

} // namespace

RowMigration::RowMigration(std::string_view table, const orr_layout& stored,
                           const orr_layout* today, const Module* owner)
    : table_(table), today_(today), owner_(owner),
      same_(today != nullptr && same_layout(stored, *today)) {
    match(stored, today, {});
}

void RowMigration::match(const orr_layout& stored, const orr_layout* today,
                         const Position& position) {
    for (const orr_field& field : fields_of(stored)) {
        if (field.type == ORR_TYPE_PADDING) {
            continue;
        }
        const orr_field* successor = successor_of(view(field.name), today);
        if (successor == nullptr || !match_field(field, *successor, position)) {
            leftovers_.emplace(position.stored_prefix + std::string(view(field.name)),
                               Leftover{&field, position.from + field.offset});
        }
    }
}

bool RowMigration::match_field(const orr_field& stored, const orr_field& today,
                               const Position& outer) {
    const Position position{outer.from + stored.offset, outer.to + today.offset,
                            outer.stored_prefix + std::string(view(stored.name)),
                            outer.prefix + std::string(view(today.name))};
    const std::optional<std::vector<std::uint32_t>> enumerators = renumbering(stored, today);
    if (!same_shape(stored, today) || !enumerators ||
        (stored.storage == ORR_STORAGE_BLOB && !same_elements(stored, today))) {
        return false;
    }
    if (stored.storage == ORR_STORAGE_OWNED) {
        owned_fields_[position.stored_prefix] = position.prefix;
    }
    if (stored.storage == ORR_STORAGE_OWNED || stored.storage == ORR_STORAGE_BLOB) {
        copies_.push_back({position.from, position.to, orr_field_size(&stored)});
        return true;
    }

    for (std::uint32_t i = 0; i < (stored.storage == ORR_STORAGE_FIXED ? stored.count : 1); ++i) {
        const std::uint32_t from = position.from + i * orr_element_size(&stored);
        const std::uint32_t to = position.to + i * orr_element_size(&today);
        if (stored.type == ORR_TYPE_STRUCT) {
            // An array is left over as a whole if any field of its elements is.
            const std::size_t known = leftovers_.size();
            match(*stored.nested, today.nested,
                  {from, to, position.stored_prefix + '.', position.prefix + '.'});
            if (stored.storage == ORR_STORAGE_FIXED && leftovers_.size() > known) {
                std::erase_if(leftovers_, [&](const auto& entry) {
                    return entry.first.starts_with(position.stored_prefix + '.');
                });
                return false;
            }
        } else {
            copies_.push_back(
                {from, to, orr_element_size(&stored),
                 stored.type == ORR_TYPE_ENUM ? *enumerators : std::vector<std::uint32_t>()});
        }
    }
    return true;
}

void RowMigration::migrate(std::uint32_t number, const std::byte* stored_row, std::byte* row) {
    if (today_ != nullptr) {
        std::memcpy(row, today_->defaults, today_->size);
    }
    for (const Copy& copy : copies_) {
        std::memcpy(row + copy.to, stored_row + copy.from, copy.size);
        if (!copy.enumerators.empty()) {
            std::uint32_t stored = 0;
            std::memcpy(&stored, stored_row + copy.from, sizeof stored);
            const std::uint32_t today =
                stored < copy.enumerators.size() ? copy.enumerators[stored] : UINT32_MAX;
            std::memcpy(row + copy.to, &today, sizeof today);
        }
    }
    if (today_ == nullptr && (owner_ == nullptr || owner_->descriptor().migrate == nullptr)) {
        throw Error("no module has that table any more; load the one that did, or give it a "
                    "migrate function");
    }

    if (owner_ != nullptr && (today_ == nullptr || !leftovers_.empty())) {
        orr_migration migration = table_for<orr_migration>(*this);
        migration.row_number = number;
        migration.table = to_abi(table_);
        migration.row = today_ != nullptr ? row : nullptr;
        migration.take = method<&RowMigration::take>;
        stored_row_ = stored_row;
        owner_->migrate(migration);
    }
    for (auto& [name, leftover] : leftovers_) {
        if (!std::exchange(leftover.taken, false)) {
            throw Error(fmt::format(
                "its field \"{}\" is gone or has another type; list it as a former name, or "
                "take it in the module's migrate function",
                name));
        }
    }
}

const std::byte* RowMigration::take(std::string_view field, const orr_field** description) {
    const auto found = leftovers_.find(field);
    if (found == leftovers_.end()) {
        return nullptr;
    }
    found->second.taken = true;
    *description = found->second.field;
    return stored_row_ + found->second.offset;
}

} // namespace orrery
