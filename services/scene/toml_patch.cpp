#include "toml_patch.hpp"

#include "toml_outline.hpp"
#include "toml_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

using Kind = TomlPiece::Kind;

KeyPath below(KeyPath path, std::string key) {
    path.push_back(std::move(key));
    return path;
}

/// The keys from `first` on, as a line or a header has them.
std::string dotted(const KeyPath& path, std::size_t first = 0) {
    std::string text;
    for (std::size_t index = first; index < path.size(); ++index) {
        if (!is_item_key(path[index])) {
            text += (text.empty() ? "" : ".") + toml_key(path[index]);
        }
    }
    return text;
}

bool is_vector(const Value::List& list) {
    return list.size() <= 4 &&
           std::ranges::all_of(list, [](const Value& item) { return item.number().has_value(); });
}

/// For a key of the top level; empty if it is better written as a line.
std::string sections_for(const KeyPath& path, const Value& value) {
    if (const auto* table = value.as<Value::Table>()) {
        return toml_sections(dotted(path), *table);
    }
    return path.size() == 1 ? toml_list_sections(path.front(), value) : "";
}

class Patcher {
public:
    Patcher(std::string text, std::string_view line_end)
        : text_(std::move(text)), line_end_(line_end), pieces_(outline_of(text_)) {}

    void assign(const KeyPath& path, const Value& before, const Value& after) {
        const auto* old_list = before.as<Value::List>();
        const auto* list = after.as<Value::List>();
        if (identical(before, after)) {
            return;
        }
        if (before.as<Value::Table>() != nullptr && after.as<Value::Table>() != nullptr) {
            assign_table(path, before, after);
        } else if (old_list != nullptr && list != nullptr && old_list->size() == list->size() &&
                   !is_vector(*list) && (piece_at(path) != nullptr || are_tables(*list))) {
            for (std::size_t index = 0; index < list->size(); ++index) {
                assign(below(path, item_key(index)), (*old_list)[index], (*list)[index]);
            }
        } else if (const TomlPiece* piece = piece_at(path)) {
            splice(piece->value_begin, piece->value_end, toml_value(after));
        } else {
            erase(path);
            insert(path, after);
        }
    }

    std::string take() { return std::move(text_); }

private:
    static bool are_tables(const Value::List& list) {
        return std::ranges::all_of(
            list, [](const Value& item) { return item.as<Value::Table>() != nullptr; });
    }

    /// What is new goes in first, so that it finds its siblings.
    void assign_table(const KeyPath& path, const Value& before, const Value& after) {
        for (const auto& [key, member] : *after.as<Value::Table>()) {
            if (const Value* old = before.find(key)) {
                assign(below(path, key), *old, member);
            } else {
                insert(below(path, key), member);
            }
        }
        for (const auto& [key, member] : *before.as<Value::Table>()) {
            if (after.find(key) == nullptr) {
                erase(below(path, key));
            }
        }
        if (!path.empty() && last_below(path) == nullptr) {
            insert(path, after); // It is empty now, and only its keys had spelt it.
        }
    }

    void splice(std::size_t begin, std::size_t end, std::string_view text) {
        text_.replace(begin, end - begin, with_line_ends(text, line_end_));
        pieces_ = outline_of(text_);
    }

    template <class Test> [[nodiscard]] const TomlPiece* last(const Test& test) const {
        const auto found = std::find_if(pieces_.rbegin(), pieces_.rend(), test);
        return found != pieces_.rend() ? &*found : nullptr;
    }

    /// The one that has just that path, and a value.
    [[nodiscard]] const TomlPiece* piece_at(const KeyPath& path) const {
        return last(
            [&](const TomlPiece& one) { return one.kind != Kind::header && one.path == path; });
    }

    [[nodiscard]] const TomlPiece* last_below(const KeyPath& path) const {
        return last([&](const TomlPiece& one) { return starts_with(one.path, path); });
    }

    void erase(const KeyPath& path) {
        const auto goes = [&](const TomlPiece& one) { return starts_with(one.path, path); };
        for (auto piece = std::ranges::find_if(pieces_, goes); piece != pieces_.end();
             piece = std::ranges::find_if(pieces_, goes)) {
            if (piece->kind == Kind::member) {
                erase_member(*piece);
            } else {
                erase_lines(piece);
            }
        }
    }

    /// A header takes its section along, and the empty line before it.
    void erase_lines(std::vector<TomlPiece>::iterator piece) {
        std::size_t begin = piece->begin;
        std::size_t end = piece->end;
        if (piece->kind == Kind::header) {
            for (++piece; piece != pieces_.end() && piece->kind != Kind::header; ++piece) {
                end = std::max(end, piece->end);
            }
            const std::string_view above = std::string_view(text_).substr(0, begin);
            begin -= above == line_end_ || above.ends_with('\n' + line_end_) ? line_end_.size() : 0;
        }
        splice(begin, end, "");
    }

    void erase_member(const TomlPiece& member) {
        const std::size_t before = text_.find_last_not_of(" \t", member.begin - 1);
        const std::size_t after = text_.find_first_not_of(" \t", member.end);
        if (text_[after] == ',') {
            splice(member.begin, text_.find_first_not_of(" \t", after + 1), "");
        } else if (text_[before] == ',') {
            splice(before, member.end, "");
        } else {
            splice(before + 1, after, "");
        }
    }

    void insert(const KeyPath& path, const Value& value) {
        if (const auto* children = value.as<Value::Table>();
            children != nullptr && !children->empty() && path.size() == 3 &&
            path.front() == "entity" && path.back() == "children") {
            for (const auto& [name, overrides] : *children) {
                insert(below(path, name), overrides);
            }
            return;
        }
        const TomlPiece* table = last([&](const TomlPiece& one) {
            return one.kind != Kind::header && starts_with(path, one.path);
        });
        if (table != nullptr) {
            insert_member(*table, dotted(path, table->path.size()) + " = " + toml_value(value));
        } else {
            insert_lines(path, value);
        }
    }

    void insert_member(const TomlPiece& table, const std::string& member) {
        const std::size_t end = text_.find_last_not_of(" \t", table.value_end - 2) + 1;
        if (end == table.value_begin + 1) {
            splice(table.value_begin, table.value_end, "{ " + member + " }");
        } else {
            splice(end, end, ", " + member);
        }
    }

    void insert_lines(const KeyPath& path, const Value& value) {
        KeyPath known = path;
        do {
            known.pop_back();
        } while (!known.empty() && last_below(known) == nullptr);

        const auto* table = value.as<Value::Table>();
        const TomlPiece* neighbour = neighbour_for(path, known);
        if (const std::string sections = known.empty() ? sections_for(path, value) : "";
            !sections.empty()) {
            splice(text_.size(), text_.size(), sections.substr(text_.empty() ? 1 : 0));
        } else if (neighbour != nullptr) {
            const bool is_header = neighbour->kind == Kind::header;
            const std::size_t indent = text_.find_first_not_of(" \t", neighbour->begin);
            splice(neighbour->end, neighbour->end,
                   text_.substr(neighbour->begin, indent - neighbour->begin) +
                       toml_line(dotted(path, is_header ? known.size() : neighbour->base), value));
        } else if (known.empty()) {
            const std::size_t top = top_of_text();
            splice(top, top, toml_line(dotted(path), value));
        } else {
            // Only deeper headers have named its table.
            const std::size_t end =
                last([&](const TomlPiece& one) {
                    return one.kind <= Kind::line && starts_with(one.path, known);
                })->end;
            splice(end, end,
                   table != nullptr ? toml_sections(dotted(path), *table)
                                    : fmt::format("\n[{}]\n{}", dotted(known),
                                                  toml_line(dotted(path, known.size()), value)));
        }
    }

    /// The line or the header that a new key of the table `known` should follow.
    [[nodiscard]] const TomlPiece* neighbour_for(const KeyPath& path, const KeyPath& known) const {
        const bool is_ranked = known.empty() || (known.size() == 2 && is_item_key(known.back()));
        const int rank = key_rank(path[known.size()]);
        const TomlPiece* sibling = last([&](const TomlPiece& one) {
            return one.kind == Kind::line && one.base <= known.size() &&
                   starts_with(one.path, known) &&
                   (!is_ranked || key_rank(one.path[known.size()]) <= rank);
        });
        return sibling != nullptr ? sibling : last([&](const TomlPiece& one) {
            return one.kind == Kind::header && one.path == known;
        });
    }

    /// After the comment that the text starts with.
    [[nodiscard]] std::size_t top_of_text() const {
        std::size_t top = 0;
        while (top < text_.size() && text_[top] == '#') {
            top = text_.find('\n', top) + 1;
        }
        return top;
    }

    std::string text_;
    std::string line_end_;
    std::vector<TomlPiece> pieces_;
};

} // namespace

std::string patched_toml(std::string text, const Value& before, const Value& after,
                         std::string_view line_end) {
    Patcher patcher(std::move(text), line_end);
    patcher.assign({}, before, after);
    return patcher.take();
}

std::string with_line_ends(std::string_view text, std::string_view line_end) {
    std::string result;
    for (const char c : text) {
        result += c == '\n' ? line_end : std::string_view(&c, 1);
    }
    return result;
}

} // namespace orrery
