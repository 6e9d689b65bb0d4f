#include "tagged_value.hpp"

#include <orrery/tagged_table.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

namespace orrery {
namespace {

/// How deep one given value may nest, so that a recording can hold it whole.
constexpr int most_given_levels = 24;

/// An item that owns its bytes.
struct Item {
    std::uint32_t tag = ORR_TAG_NIL;
    std::string content;

    template <class T> static Item of(std::uint32_t tag, const T& value) {
        return {tag, std::string(TableItem::of(tag, value).content)};
    }
    [[nodiscard]] TableItem view() const { return {tag, content}; }
};

/// It points into `tagged`, or into its blob.
TableItem item_of(World world, const Tagged& tagged) {
    if (tagged.names_blob()) {
        return {tagged.tag(), world.text(tagged.text())};
    }
    constexpr std::array<std::size_t, ORR_TAG_TABLE> sizes{0, 1, 8, 8, 0, 8, 24, 16};
    const char* words = reinterpret_cast<const char*>(&tagged) + offsetof(orr_tagged, words);
    return tagged.tag() < sizes.size() ? TableItem{tagged.tag(), {words, sizes.at(tagged.tag())}}
                                       : TableItem{};
}

Tagged tagged_of(World world, const TableItem& item) {
    orr_tagged tagged{.tag = item.tag};
    if (item.has_size()) {
        tagged.words[0] = world.store(item.content).blob;
    } else {
        item.content.copy(reinterpret_cast<char*>(tagged.words), sizeof tagged.words);
    }
    return std::bit_cast<Tagged>(tagged);
}

/// A name is a text key, unless it spells a key of another kind. Single quotes make it a text.
Item key_named(const std::string& name) {
    if (name.size() >= 2 && name.front() == '\'' && name.back() == '\'') {
        return {ORR_TAG_TEXT, name.substr(1, name.size() - 2)};
    }
    if (name == "true" || name == "false") {
        return Item::of(ORR_TAG_BOOL, name == "true");
    }
    if (const auto number = Value(name).signed_integer();
        number && std::to_string(*number) == name) {
        return Item::of(ORR_TAG_INTEGER, *number);
    }
    const std::optional<Entity> entity = parse_entity_id(name);
    return entity ? Item::of(ORR_TAG_ENTITY, *entity) : Item{ORR_TAG_TEXT, name};
}

std::string name_of_key(const TableItem& key) {
    if (key.tag == ORR_TAG_TEXT) {
        const std::string text(key.content);
        const Item named = key_named(text);
        const bool is_plain = named.tag == ORR_TAG_TEXT && named.content == text && !text.empty();
        return is_plain ? text : '\'' + text + '\'';
    }
    if (key.tag == ORR_TAG_BOOL) {
        return key.content.front() != 0 ? "true" : "false";
    }
    return key.tag == ORR_TAG_ENTITY ? to_string(key.as<Entity>())
                                     : std::to_string(key.as<std::int64_t>());
}

Item key_of(const Step& step) {
    return step.name.empty() ? Item::of(ORR_TAG_INTEGER, std::int64_t{step.index} + 1)
                             : key_named(step.name);
}

std::string step_text(const Step& step) {
    return step.name.empty() ? fmt::format("[{}]", step.index) : '.' + step.name;
}

/// The place of a value that stands alone.
Place place_of(std::uint32_t type, const std::string& label) {
    Place place{.label = label};
    place.field.type = type;
    return place;
}

/// The word before a rotation or an entity in the notation, which a path may take as a step.
std::string_view word_for(std::uint32_t tag) {
    if (tag == ORR_TAG_ROTATION) {
        return "rotation";
    }
    return tag == ORR_TAG_ENTITY ? "entity" : "";
}

std::uint32_t field_type_of(std::uint32_t tag) {
    constexpr std::array<std::uint32_t, ORR_TAG_TABLE> types{
        ORR_TYPE_PADDING, ORR_TYPE_BOOL,   ORR_TYPE_I64,   ORR_TYPE_F64,
        ORR_TYPE_TEXT,    ORR_TYPE_ENTITY, ORR_TYPE_DVEC3, ORR_TYPE_QUAT};
    return types.at(tag);
}

Steps past_word(std::uint32_t tag, Steps steps) {
    const bool has_word =
        !steps.empty() && !word_for(tag).empty() && steps.front().name == word_for(tag);
    return steps.subspan(has_word ? 1 : 0);
}

/// Reads an item of a fixed size as a field of its type.
Value read_as_field(World world, const TableItem& item, const std::string& label, Steps steps) {
    return read_place(world, place_of(field_type_of(item.tag), label),
                      reinterpret_cast<const std::byte*>(item.content.data()), steps);
}

Value value_of(World world, const TableItem& item);

Value value_of_table(World world, std::string_view entries) {
    Value::Table table;
    bool is_list = !entries.empty();
    while (!entries.empty()) {
        const TableItem key = take_item(entries);
        table.emplace_back(name_of_key(key), value_of(world, take_item(entries)));
        is_list = is_list && key.tag == ORR_TAG_INTEGER &&
                  std::cmp_equal(key.as<std::int64_t>(), table.size());
    }
    if (!is_list) {
        return table;
    }
    Value::List list;
    for (Value::Member& member : table) {
        list.push_back(std::move(member.second));
    }
    return list;
}

Value value_of(World world, const TableItem& item) {
    if (item.tag == ORR_TAG_NIL) {
        return {};
    }
    if (item.has_size()) {
        return item.tag == ORR_TAG_TEXT ? Value(item.content) : value_of_table(world, item.content);
    }
    Value value = read_as_field(world, item, "", {});
    const std::string word(word_for(item.tag));
    return word.empty() ? value : Value::Table{{word, value}};
}

bool are_numbers(const Value& value, std::size_t count) {
    const auto* list = value.as<Value::List>();
    return list != nullptr && list->size() == count &&
           std::ranges::all_of(*list, [](const Value& part) { return part.number().has_value(); });
}

/// The tag that a value spells. What reads like a vector, a rotation or an entity stays a table
/// where it takes the place of such a one, so that what was read can be written back.
std::uint32_t tag_spelt_by(const Value& value, const TableItem& old) {
    if (value.as<Value::List>() != nullptr) {
        return are_numbers(value, 3) && old.tag != ORR_TAG_TABLE ? ORR_TAG_VECTOR : ORR_TAG_TABLE;
    }
    if (const auto* table = value.as<Value::Table>()) {
        if (table->size() != 1) {
            return ORR_TAG_TABLE;
        }
        const auto& [word, inner] = table->front();
        if (old.tag == ORR_TAG_TABLE &&
            find_entry(old.content, {ORR_TAG_TEXT, word}).tag != ORR_TAG_NIL) {
            return ORR_TAG_TABLE;
        }
        if (word == "entity" && (inner.is_null() || inner.as<std::string>() != nullptr)) {
            return ORR_TAG_ENTITY;
        }
        return word == "rotation" && are_numbers(inner, 4) ? ORR_TAG_ROTATION : ORR_TAG_TABLE;
    }
    if (value.number()) {
        const bool is_real = value.as<double>() != nullptr || value.as<float>() != nullptr;
        return is_real ? ORR_TAG_NUMBER : ORR_TAG_INTEGER;
    }
    if (value.is_null()) {
        return ORR_TAG_NIL;
    }
    return value.as<bool>() != nullptr ? ORR_TAG_BOOL : ORR_TAG_TEXT;
}

struct KeyOrder {
    bool operator()(const Item& a, const Item& b) const {
        return std::is_lt(compare_keys(a.view(), b.view()));
    }
};

/// A table taken apart, so that changing many of its keys does not search it for each.
class Entries {
public:
    explicit Entries(std::string_view entries) {
        while (!entries.empty()) {
            const TableItem key = take_item(entries);
            const TableItem value = take_item(entries);
            (*this)[{key.tag, std::string(key.content)}] = {value.tag, std::string(value.content)};
        }
    }

    /// Nil if it is new.
    Item& operator[](const Item& key) { return items_[key]; }

    /// Without those that are nil.
    [[nodiscard]] std::string joined() const {
        std::string entries;
        for (const auto& [key, value] : items_) {
            if (value.tag != ORR_TAG_NIL) {
                append_item(entries, key.view());
                append_item(entries, value.view());
            }
        }
        return entries;
    }

private:
    std::map<Item, Item, KeyOrder> items_;
};

class ItemWriter {
public:
    ItemWriter(FieldWriter& fields, World world) : fields_(&fields), world_(world) {}

    Item write(const TableItem& old, const std::string& label, Steps steps, const Value& value) {
        if (steps.empty()) {
            return replace(old, label, value, {1, false});
        }
        if (old.tag == ORR_TAG_VECTOR || !word_for(old.tag).empty()) {
            return write_as_field(old, label, past_word(old.tag, steps), value);
        }
        if (old.tag != ORR_TAG_NIL && old.tag != ORR_TAG_TABLE) {
            throw ValueError(value, fmt::format("{} is not a table, so it has no {}", label,
                                                step_text(steps.front())));
        }
        const Item key = key_of(steps.front());
        const Item inner = write(find_entry(old.content, key.view()),
                                 label + step_text(steps.front()), steps.subspan(1), value);
        if (old.tag == ORR_TAG_NIL && inner.tag == ORR_TAG_NIL) {
            return {};
        }
        Item table{ORR_TAG_TABLE, std::string(old.content)};
        set_entry(table.content, key.view(), inner.view());
        return table;
    }

private:
    struct Level {
        int depth;

        /// Inside a list, what was there only tells what a value spells.
        bool is_in_list;
    };

    Item replace(const TableItem& old, const std::string& label, const Value& value, Level level) {
        const std::uint32_t tag = tag_spelt_by(value, old);
        if (tag == ORR_TAG_NIL || tag == ORR_TAG_TEXT) {
            return {tag, tag == ORR_TAG_TEXT ? *value.as<std::string>() : ""};
        }
        if (tag == ORR_TAG_TABLE) {
            if (level.depth > most_given_levels) {
                throw ValueError(value, fmt::format("{} is in a value that nests more than {} deep",
                                                    label, most_given_levels));
            }
            return {tag, entries_for(old.tag == tag ? old.content : "", label, value, level)};
        }
        const Value& given = word_for(tag).empty() ? value : *value.find(word_for(tag));
        const Tagged zero = std::bit_cast<Tagged>(orr_tagged{.tag = tag});
        return write_as_field(item_of(world_, zero), label, {}, given);
    }

    /// A table changes the keys that it names. A list takes the place of all that was there.
    std::string entries_for(std::string_view old, const std::string& label, const Value& value,
                            Level level) {
        Entries earlier(old);
        ++level.depth;
        if (const auto* table = value.as<Value::Table>()) {
            Entries fresh("");
            Entries& result = level.is_in_list ? fresh : earlier;
            for (const auto& [name, member] : *table) {
                const Item key = key_named(name);
                result[key] = replace(earlier[key].view(), label + '.' + name, member, level);
            }
            return result.joined();
        }

        level.is_in_list = true;
        std::string entries;
        Step step;
        for (const Value& element : *value.as<Value::List>()) {
            const Item key = key_of(step);
            const Item item = replace(earlier[key].view(), label + step_text(step), element, level);
            if (item.tag != ORR_TAG_NIL) {
                append_item(entries, key.view());
                append_item(entries, item.view());
            }
            ++step.index;
        }
        return entries;
    }

    Item write_as_field(const TableItem& old, const std::string& label, Steps steps,
                        const Value& value) {
        Item item{old.tag, std::string(old.content)};
        fields_->write(place_of(field_type_of(old.tag), label),
                       reinterpret_cast<std::byte*>(item.content.data()), steps, value);
        return item;
    }

    FieldWriter* fields_;
    World world_;
};

} // namespace

Value read_tagged(World world, const Tagged& tagged, std::string label, Steps steps) {
    TableItem item = item_of(world, tagged);
    for (; !steps.empty() && item.tag == ORR_TAG_TABLE; steps = steps.subspan(1)) {
        item = find_entry(item.content, key_of(steps.front()).view());
        label += step_text(steps.front());
        if (item.tag == ORR_TAG_NIL) {
            throw Unset(fmt::format("{} is not set", label));
        }
    }
    if (steps.empty()) {
        return value_of(world, item);
    }
    if (item.tag != ORR_TAG_VECTOR && word_for(item.tag).empty()) {
        throw Unset(fmt::format("{} is {}, so it has no {}", label, describe(value_of(world, item)),
                                step_text(steps.front())));
    }
    try {
        return read_as_field(world, item, label, past_word(item.tag, steps));
    } catch (const Error& error) {
        throw Unset(error.what());
    }
}

Tagged write_tagged(FieldWriter& writer, World world, const Tagged& old, const std::string& label,
                    Steps steps, const Value& value) {
    if (steps.size() > ORR_MAX_TABLE_DEPTH + 2) {
        throw ValueError(value, fmt::format("the tables of {} nest at most {} deep", label,
                                            int{ORR_MAX_TABLE_DEPTH}));
    }
    const Item item = ItemWriter(writer, world).write(item_of(world, old), label, steps, value);
    if (item.tag == ORR_TAG_TABLE) {
        (void)check_table(item.content);
    }
    return tagged_of(world, item.view());
}

} // namespace orrery
