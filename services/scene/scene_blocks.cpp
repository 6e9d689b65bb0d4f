#include "scene_blocks.hpp"

#include "toml_outline.hpp"
#include "toml_patch.hpp"
#include "toml_source.hpp"
#include "toml_writer.hpp"
#include "value_shape.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

constexpr std::string_view blanks = " \t\r\n";

std::size_t line_above(std::string_view text, std::size_t line) {
    return line < 2 ? 0 : text.rfind('\n', line - 2) + 1;
}

/// The first character of a line that is no space; "\n" for an empty one.
char mark_of(std::string_view text, std::size_t line) {
    return text[text.find_first_not_of(" \t\r", line)];
}

/// Where the section of the header at `line` starts: with the comment just above it, and the empty
/// lines above that. The comment at the top of the file is the file's.
std::size_t start_of(std::string_view text, std::size_t line, std::size_t floor) {
    std::size_t start = line;
    for (const char mark : {'#', '\n'}) {
        while (start > floor && mark_of(text, line_above(text, start)) == mark) {
            start = line_above(text, start);
        }
    }
    return start == 0 && text[0] == '#' ? line : std::max(start, floor);
}

/// After the comment that follows `line` at once.
std::size_t end_of(std::string_view text, std::size_t line, std::size_t ceiling) {
    while (line < ceiling && mark_of(text, line) == '#') {
        line = text.find('\n', line) + 1;
    }
    return line;
}

Value::Table without(const Value& table, std::string_view key) {
    Value::Table members = *table.as<Value::Table>();
    std::erase_if(members, [key](const Value::Member& member) { return member.first == key; });
    return members;
}

/// Adds what later sections of the same text give. A header below a list leads into its last table.
void continue_with(Value& earlier, const Value& later) {
    auto* list = earlier.edit<Value::List>();
    auto* table = earlier.edit<Value::Table>();
    if (list != nullptr && later.as<Value::List>() != nullptr) {
        std::ranges::copy(*later.as<Value::List>(), std::back_inserter(*list));
    } else if (list != nullptr && !list->empty()) {
        continue_with(list->back(), later);
    } else if (table != nullptr && later.as<Value::Table>() != nullptr) {
        for (const auto& [key, member] : *later.as<Value::Table>()) {
            const auto known = std::ranges::find(*table, key, &Value::Member::first);
            if (known != table->end()) {
                continue_with(known->second, member);
            } else {
                table->emplace_back(key, member);
            }
        }
    } else {
        earlier = later;
    }
}

Value holding(const Value& entity) {
    return Value::Table{{"entity", Value::List{entity}}};
}

} // namespace

SceneBlocks::SceneBlocks(std::string_view content, std::string name)
    : name_(std::move(name)), mark_(content.starts_with(byte_order_mark) ? byte_order_mark : "") {
    const auto original = std::make_shared<const std::string>(toml_text(content, name_));
    const Value whole = parse_toml_text(*original, name_, 0);
    try {
        if (const Value* entities = whole.find("entity")) {
            for (const Value& entity :
                 expect<Value::List>(*entities, "entity", "written as [[entity]]")) {
                expect<Value::Table>(entity, "entity", "written as [[entity]]");
            }
        }
    } catch (const ValueError& error) {
        throw Error(fmt::format("{}:{}: {}", name_, error.line(), error.what()));
    }

    line_end_ = original->find("\r\n") != std::string::npos ? "\r\n" : "\n";
    split(original->empty() || original->ends_with('\n') ? *original : *original + line_end_);
    spell_out_entities();
    find_entries();
    original_ = original;
}

void SceneBlocks::split(const std::string& text) {
    std::vector<std::string> texts(1);
    std::size_t entity = 0;  // The newest.
    std::size_t current = 0; // The block that the text at `taken` belongs to.
    std::size_t taken = 0;
    std::size_t last_end = 0;
    const auto take = [&](std::size_t end) {
        texts[current] += text.substr(taken, end - taken);
        taken = end;
    };
    const auto leave_entity = [&](std::size_t ceiling) {
        if (entity != 0 && current == entity) {
            take(end_of(text, last_end, ceiling));
            current = texts.size();
            texts.emplace_back();
        }
    };

    for (const TomlPiece& piece : outline_of(text)) {
        if (piece.kind == TomlPiece::Kind::header) {
            const std::size_t start = start_of(text, piece.begin, last_end);
            if (piece.path.front() != "entity") {
                leave_entity(start);
            } else if (piece.path.size() == 2) {
                leave_entity(start);
                take(start);
                entity = current = texts.size();
                texts.emplace_back();
            } else {
                take(start);
                current = entity; // Even if other sections have come between.
            }
        }
        last_end = std::max(last_end, piece.end);
    }
    leave_entity(text.size());
    take(text.size());

    for (std::string& one : texts) {
        if (blocks_.empty() || !one.empty()) {
            blocks_.push_back(block_of(std::move(one)));
        }
    }
}

/// Turns `entity = [...]` into blocks.
void SceneBlocks::spell_out_entities() {
    const std::shared_ptr<const Block> head = blocks_.front();
    if (const Value* entities = head->value.find("entity")) {
        patch(0, without(head->value, "entity"));
        for (const Value& entity : *entities->as<Value::List>()) {
            blocks_.push_back(block_of(with_line_ends('\n' + toml_entity(entity), line_end_)));
        }
    }
}

std::shared_ptr<const SceneBlocks::Block> SceneBlocks::block_of(std::string text) const {
    Value value = parse_toml_text(text, name_, 0);
    return std::make_shared<const Block>(Block{std::move(text), std::move(value)});
}

void SceneBlocks::find_entries() {
    entries_.clear();
    for (std::size_t block = 1; block < blocks_.size(); ++block) {
        if (blocks_[block]->value.find("entity") != nullptr) {
            entries_.push_back(block);
        }
    }
    original_ = nullptr;
}

std::string SceneBlocks::text() const {
    if (original_ != nullptr) {
        return mark_ + *original_;
    }
    std::string text;
    for (const auto& block : blocks_) {
        text += block->text;
    }
    // An entity that has become the first thing in the file still starts with its empty line.
    return mark_ + text.substr(blocks_.front()->text.empty() && text.starts_with(line_end_)
                                   ? line_end_.size()
                                   : 0);
}

const Value& SceneBlocks::entry(std::size_t index) const {
    if (index >= entries_.size()) {
        throw Error(fmt::format("{} has {} entities, so none is number {}", name_, entries_.size(),
                                index + 1));
    }
    return blocks_[entries_[index]]->value.find("entity")->as<Value::List>()->front();
}

Value SceneBlocks::rest() const {
    Value rest = Value::Table{};
    for (const auto& block : blocks_) {
        if (block->value.find("entity") == nullptr) {
            continue_with(rest, block->value);
        }
    }
    return rest;
}

void SceneBlocks::patch(std::size_t block, const Value& value) {
    const Block& old = *blocks_[block];
    if (std::string text = patched_toml(old.text, old.value, value, line_end_); text != old.text) {
        blocks_[block] = block_of(std::move(text));
        original_ = nullptr;
    }
}

void SceneBlocks::set_entry(std::size_t index, const Value& entity) {
    if (!identical(entry(index), entity)) {
        patch(entries_[index], holding(entity));
    }
}

void SceneBlocks::add_entry(std::size_t index, const Value& entity) {
    insert_entry(index, with_line_ends(toml_entity(entity), line_end_));
}

void SceneBlocks::copy_entry(std::size_t index, std::size_t original) {
    const std::string& text = blocks_[entries_.at(original)]->text;
    insert_entry(index, text.substr(text.rfind('\n', text.find_first_not_of(blanks)) + 1));
}

void SceneBlocks::insert_entry(std::size_t index, std::string text) {
    const std::size_t first = entries_.empty() ? blocks_.size() : entries_.front();
    const std::size_t block = index == 0 ? first : entries_.at(index - 1) + 1;
    blocks_.insert(blocks_.begin() + static_cast<std::ptrdiff_t>(block),
                   block_of(text.insert(0, line_end_)));
    find_entries();
}

void SceneBlocks::erase_entry(std::size_t index) {
    blocks_.erase(blocks_.begin() + static_cast<std::ptrdiff_t>(entries_.at(index)));
    find_entries();
}

void SceneBlocks::set_rest(const std::string& key, const std::string& member, const Value* value) {
    // It goes to the block that has most of its path, but only the first can hold a bare line.
    const bool is_line = value != nullptr && member.empty() &&
                         value->as<Value::Table>() == nullptr &&
                         toml_list_sections(key, *value).empty();
    std::size_t home = 0;
    int best = 0;
    for (std::size_t block = 0; block < blocks_.size() && !is_line; ++block) {
        const Value* outer = blocks_[block]->value.find(key);
        const int depth =
            outer == nullptr ? 0 : 1 + static_cast<int>(outer->find(member) != nullptr);
        home = depth > best ? block : home;
        best = std::max(best, depth);
    }

    for (std::size_t block = 0; block < blocks_.size(); ++block) {
        const Value& old = blocks_[block]->value;
        const Value* outer = old.find(key);
        const bool gets_it = value != nullptr && block == home;
        if (!gets_it && (outer == nullptr || (!member.empty() && outer->find(member) == nullptr))) {
            continue;
        }
        Value changed = without(old, key);
        if (!member.empty()) {
            Value inner = outer != nullptr && outer->as<Value::Table>() != nullptr
                              ? without(*outer, member)
                              : Value::Table{};
            if (gets_it) {
                inner.set(member, *value);
            }
            if (!inner.as<Value::Table>()->empty()) {
                changed.set(key, std::move(inner));
            }
        } else if (gets_it) {
            changed.set(key, *value);
        }
        patch(block, changed);
    }
}

} // namespace orrery
