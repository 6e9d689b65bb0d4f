#include "divergence.hpp"

#include "protocol/wire_value.hpp"

#include <orrery/standard_tables.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace orrery {
namespace {

constexpr std::uint32_t fan_out = 256;
constexpr std::size_t most_from_first_table = 6;

/// The differing fields of one table, up to a number.
class TableSearch {
public:
    TableSearch(const WorldProbe& a, const WorldProbe& b, const Filter& filter, std::string table,
                std::size_t wanted)
        : a_(&a), b_(&b), filter_(&filter), table_(std::move(table)), wanted_(wanted) {}

    std::vector<Divergence> run() {
        search_blocks(0, ORR_MAX_ROWS / ORR_BLOCK_ROWS / fan_out);
        return std::move(found_);
    }

private:
    void search_blocks(std::uint32_t first, std::uint32_t width) {
        v1::Question question;
        v1::Question::Blocks& blocks = *question.mutable_blocks();
        blocks.set_table(table_);
        blocks.set_first(first);
        blocks.set_width(width);
        blocks.set_count(fan_out);
        const v1::Finding ours = (*a_)(question);
        const v1::Finding theirs = (*b_)(question);

        for (int i = 0;
             i < std::min(ours.blocks_size(), theirs.blocks_size()) && found_.size() < wanted_;
             ++i) {
            const std::uint32_t start = first + static_cast<std::uint32_t>(i) * width;
            if (ours.blocks(i) != theirs.blocks(i)) {
                width == 1 ? search_rows(start) : search_blocks(start, width / fan_out);
            }
        }
    }

    void search_rows(std::uint32_t block) {
        v1::Question question;
        question.mutable_rows()->set_table(table_);
        question.mutable_rows()->set_block(block);
        const std::array sides{(*a_)(question), (*b_)(question)};

        std::map<std::uint32_t, std::array<const v1::Finding::Row*, 2>> rows;
        for (std::size_t side = 0; side < sides.size(); ++side) {
            for (const v1::Finding::Row& row : sides.at(side).rows()) {
                rows[row.row()].at(side) = &row;
            }
        }
        for (const auto& [number, pair] : rows) {
            const auto value = [](const v1::Finding::Row* row) {
                return row != nullptr ? from_wire(row->value()) : Value();
            };
            const v1::Finding::Row& named = *(pair[0] != nullptr ? pair[0] : pair[1]);
            compare(
                {.table = table_, .row = number, .entity = named.entity(), .field = named.label()},
                value(pair[0]), value(pair[1]));
        }
    }

    /// Goes down through structs and long lists. A vector stays whole.
    void compare(Blame place, const Value& a, const Value& b) {
        if (found_.size() == wanted_ || are_close(a, b) ||
            !filter_->concerns(place.entity, place.field)) {
            return;
        }
        const std::string outer = place.field;
        const auto* fields = a.as<Value::Table>();
        const auto* ours = a.as<Value::List>();
        const auto* theirs = b.as<Value::List>();
        // A row that one side lacks is one difference, unless only some of its fields count.
        if (fields != nullptr && (b.as<Value::Table>() != nullptr || !filter_->only.empty())) {
            compare_members(place, *fields, b.as<Value::Table>());
        } else if (ours != nullptr && theirs != nullptr &&
                   !(is_vector(*ours) && is_vector(*theirs))) {
            for (std::size_t i = 0; i < std::max(ours->size(), theirs->size()); ++i) {
                place.field = fmt::format("{}[{}]", outer, i);
                compare(place, i < ours->size() ? (*ours)[i] : Value(),
                        i < theirs->size() ? (*theirs)[i] : Value());
            }
        } else {
            found_.push_back({place, a, b});
        }
    }

    /// A tagged table may have keys on one side only.
    void compare_members(const Blame& outer, const Value::Table& ours, const Value::Table* theirs) {
        const Value::Table none;
        std::map<std::string_view, const Value*> unmatched;
        for (const auto& [name, value] : theirs != nullptr ? *theirs : none) {
            unmatched.emplace(name, &value);
        }
        const auto compare_one = [&](std::string_view name, const Value& a, const Value& b) {
            Blame place = outer;
            place.field = fmt::format("{}.{}", outer.field, name);
            compare(place, a, b);
        };
        const Value absent;
        for (const auto& [name, value] : ours) {
            const auto match = unmatched.extract(name);
            compare_one(name, value, match ? *match.mapped() : absent);
        }
        for (const auto& [name, value] : unmatched) {
            compare_one(name, absent, *value);
        }
    }

    static bool is_vector(const Value::List& list) {
        return list.size() <= 4 && std::ranges::all_of(list, [](const Value& part) {
                   return part.as<float>() != nullptr || part.as<double>() != nullptr;
               });
    }

    [[nodiscard]] bool are_close(const Value& a, const Value& b) const {
        const auto* ours = a.as<Value::List>();
        const auto* theirs = b.as<Value::List>();
        if (ours != nullptr && theirs != nullptr) {
            return std::ranges::equal(
                *ours, *theirs, [this](const Value& x, const Value& y) { return are_close(x, y); });
        }
        const bool is_real = (a.as<float>() != nullptr || a.as<double>() != nullptr) && b.number();
        return is_real && filter_->tolerance > 0
                   ? std::abs(*a.number() - *b.number()) <= filter_->tolerance
                   : identical(a, b);
    }

    const WorldProbe* a_;
    const WorldProbe* b_;
    const Filter* filter_;
    std::string table_;
    std::size_t wanted_;
    std::vector<Divergence> found_;
};

std::vector<std::string> tables_that_differ(const WorldProbe& a, const WorldProbe& b,
                                            const Filter& filter) {
    v1::Question question;
    question.mutable_tables();
    std::map<std::string, std::uint64_t> differences;
    for (const v1::Finding& side : {a(question), b(question)}) {
        for (const v1::Finding::TableHash& table : side.tables()) {
            differences[table.table()] ^= table.hash();
        }
    }
    return tables_to_blame(differences, filter);
}

std::string path_of(const Blame& blame) {
    return (blame.entity.empty() ? "" : blame.entity + '/') +
           (blame.field.empty() ? blame.table : blame.field);
}

} // namespace

std::vector<std::string> tables_to_blame(const std::map<std::string, std::uint64_t>& differences,
                                         const Filter& filter) {
    std::vector<std::string> tables;
    for (const auto& [table, difference] : differences) {
        if (difference != 0 && filter.concerns(table)) {
            tables.push_back(table);
        }
    }
    std::ranges::stable_sort(tables, {}, [](const std::string& table) {
        return std::ranges::find(standard_tables, table,
                                 [](const orr_schema* schema) { return view(schema->name); }) -
               standard_tables.begin();
    });
    return tables;
}

std::optional<Divergence> narrow_down(const WorldProbe& a, const WorldProbe& b, std::uint64_t tick,
                                      const Filter& filter) {
    std::optional<Divergence> first;
    const std::vector<std::string> tables = tables_that_differ(a, b, filter);
    for (const std::string& table : tables) {
        for (const Divergence& found :
             TableSearch(a, b, filter, table, first ? 1 : most_from_first_table).run()) {
            if (!first) {
                first = found;
            } else if (const std::string path = path_of(found.blame);
                       path != path_of(first->blame)) {
                first->others.push_back(path);
            }
        }
    }
    if (!first && !tables.empty() && filter.is_exact()) {
        first = {.blame = {.table = tables.front()},
                 .others = {tables.begin() + 1, tables.end()},
                 .note = "no field differs, so it is padding, the layout, or where owned rows lie"};
    }
    if (first) {
        first->blame.tick = tick;
    }
    return first;
}

void name_source(Blame& blame, std::string_view of_system, const WorldProbe& world) {
    if (!of_system.empty()) {
        blame.source = of_system;
    }
    if (!blame.source.empty() || blame.module != "script" || !blame.row || blame.entity.empty()) {
        return;
    }
    v1::Question question;
    question.mutable_rows()->set_table("script");
    question.mutable_rows()->set_block(*blame.row / ORR_BLOCK_ROWS);
    const v1::Finding finding = world(question);
    for (const v1::Finding::Row& row : finding.rows()) {
        const Value script = row.entity() == blame.entity ? from_wire(row.value()) : Value();
        if (const Value* file = script.find("file");
            file != nullptr && file->as<std::string>() != nullptr) {
            blame.source = *file->as<std::string>();
        }
    }
}

bool holds_anything(const WorldProbe& world, const Filter& filter) {
    const WorldProbe empty = [](const v1::Question& question) {
        v1::Finding finding;
        finding.mutable_blocks()->Resize(static_cast<int>(question.blocks().count()), 0);
        return finding;
    };
    return narrow_down(world, empty, 0, filter).has_value();
}

Value to_value(const std::optional<Divergence>& divergence) {
    if (!divergence) {
        return {};
    }
    Value value = to_value(divergence->blame);
    value.set("a", divergence->a);
    value.set("b", divergence->b);
    value.set("others", Value::List(divergence->others.begin(), divergence->others.end()));
    value.set("note", divergence->note.empty() ? Value() : Value(divergence->note));
    return value;
}

std::string describe(const Divergence& divergence, std::string_view a, std::string_view b) {
    const Blame& blame = divergence.blame;
    std::string text;
    const auto add = [&text](std::string_view label, const std::string& value) {
        text += value.empty() ? "" : fmt::format("  {:7} {}\n", label, value);
    };
    add("tick", std::to_string(blame.tick));
    add("system", blame.module.empty() ? "" : blame.module + '.' + blame.system);
    add("source", blame.source);
    add("entity", blame.entity);
    add(blame.field.empty() ? "table" : "field", blame.field.empty() ? blame.table : blame.field);
    if (!divergence.a.is_null() || !divergence.b.is_null()) {
        add("a", fmt::format("{}  ({})", to_text(divergence.a), a));
        add("b", fmt::format("{}  ({})", to_text(divergence.b), b));
    }
    std::string others;
    for (const std::string& other : divergence.others) {
        others += (others.empty() ? "" : ", ") + other;
    }
    add("also", others);
    add("note", divergence.note);
    return text;
}

} // namespace orrery
