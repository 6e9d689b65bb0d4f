#include "divergence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace orrery {
namespace {

constexpr std::uint32_t fan_out = 256;

std::uint32_t first_differing_block(Probe& a, Probe& b, const std::string& table) {
    std::uint32_t first = 0;
    for (std::uint32_t width = ORR_MAX_ROWS / ORR_BLOCK_ROWS / fan_out; width != 0;
         width /= fan_out) {
        const std::vector<std::uint64_t> ours = a.block_hashes(table, first, width, fan_out);
        const std::vector<std::uint64_t> theirs = b.block_hashes(table, first, width, fan_out);
        first += width *
                 static_cast<std::uint32_t>(std::ranges::mismatch(ours, theirs).in1 - ours.begin());
    }
    return first;
}

/// Goes down into the fields of two values while both have them.
void descend_to_field(Divergence& found) {
    while (const auto* fields = found.a.as<Value::Table>()) {
        const auto differing = std::ranges::find_if(*fields, [&](const Value::Member& field) {
            const Value* other = found.b.find(field.first);
            return other != nullptr && to_text(*other) != to_text(field.second);
        });
        if (differing == fields->end()) {
            return;
        }
        const auto [name, value] = *differing;
        found.blame.field =
            (found.blame.field.empty() ? found.blame.table : found.blame.field) + '.' + name;
        found.b = Value(*found.b.find(name));
        found.a = value;
    }
}

} // namespace

Divergence narrow_down(Probe& a, Probe& b, std::uint64_t tick) {
    std::map<std::string, std::uint64_t> differences = a.table_hashes();
    for (const auto& [table, hash] : b.table_hashes()) {
        differences[table] ^= hash;
    }
    std::erase_if(differences, [](const auto& entry) { return entry.second == 0; });

    Divergence found{.blame = {.tick = tick, .table = differences.begin()->first}};
    for (const auto& [table, difference] : differences) {
        if (table != found.blame.table) {
            found.others.push_back(table);
        }
    }

    const std::uint32_t block = first_differing_block(a, b, found.blame.table);
    std::map<std::uint32_t, ProbedRow> ours = a.rows(found.blame.table, block);
    std::map<std::uint32_t, ProbedRow> theirs = b.rows(found.blame.table, block);
    for (std::uint32_t row = block * ORR_BLOCK_ROWS; row < (block + 1) * ORR_BLOCK_ROWS; ++row) {
        if (to_text(ours[row].value) != to_text(theirs[row].value)) {
            found.blame.row = row;
            found.blame.entity = ours[row].entity.empty() ? theirs[row].entity : ours[row].entity;
            found.a = ours[row].value;
            found.b = theirs[row].value;
            descend_to_field(found);
            break;
        }
    }
    return found;
}

Value to_value(const Divergence& divergence) {
    Value value = to_value(divergence.blame);
    value.set("source", {});
    value.set("a", divergence.a);
    value.set("b", divergence.b);
    value.set("others", Value::List(divergence.others.begin(), divergence.others.end()));
    return value;
}

std::string describe(const Divergence& divergence) {
    const Blame& blame = divergence.blame;
    return fmt::format("tick {}: {}{} is {} in one run and {} in the other", blame.tick,
                       blame.entity.empty() ? "" : blame.entity + '/',
                       blame.field.empty() ? blame.table : blame.field, to_text(divergence.a),
                       to_text(divergence.b));
}

} // namespace orrery
