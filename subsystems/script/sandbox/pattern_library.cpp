// The functions of `string` that take a pattern.
#include "faults.hpp"
#include "frozen.hpp"
#include "libraries.hpp"
#include "lua_function.hpp"
#include "operators.hpp"
#include "pattern.hpp"

#include <fmt/format.h>

#include <cstring>

namespace orrery::script {
namespace {

std::string_view text_argument(lua_State* lua, int index) {
    settle_nan(lua, index);
    return text_at(lua, index);
}

/// The offset that argument 3 asks to start at. It may lie past the end.
std::size_t start_offset(lua_State* lua, std::size_t size) {
    const lua_Integer given = luaL_optinteger(lua, 3, 1);
    const lua_Integer offset = given < 0 ? static_cast<lua_Integer>(size) + given : given - 1;
    return static_cast<std::size_t>(std::max<lua_Integer>(offset, 0));
}

/// Goes through the matches of a pattern.
class PatternSearch {
public:
    PatternSearch(lua_State* lua, std::string_view subject, std::string_view pattern,
                  bool may_anchor)
        : lua_(lua), subject_(subject), is_anchored_(may_anchor && pattern.starts_with('^')),
          pattern_(pattern.substr(is_anchored_ ? 1 : 0), Machine::of(lua)) {}

    /// Finds the first match from `from` on. One that follows another may not end where that did.
    bool find(std::size_t from, bool follows_match) {
        for (begin_ = from; begin_ <= subject_.size(); ++begin_) {
            if (is_anchored_ && (follows_match || begin_ > from)) {
                break;
            }
            const std::optional<std::size_t> end = pattern_.match(subject_, begin_);
            if (end && (!follows_match || *end != from)) {
                end_ = *end;
                return true;
            }
        }
        return false;
    }

    [[nodiscard]] std::size_t begin() const { return begin_; }
    [[nodiscard]] std::size_t end() const { return end_; }
    [[nodiscard]] std::string_view whole() const { return subject_.substr(begin_, end_ - begin_); }
    [[nodiscard]] bool has_captures() const { return !pattern_.captures().empty(); }

    /// The whole match is the one capture of a pattern that has none.
    [[nodiscard]] int count() const {
        return std::max(static_cast<int>(pattern_.captures().size()), 1);
    }

    void push_capture(int index) const {
        const Pattern::Capture capture =
            has_captures() ? pattern_.captures()[index] : Pattern::Capture{begin_, end_};
        Machine::of(lua_).charge(10 +
                                 static_cast<std::int64_t>((capture.end - capture.begin) / 32));
        if (capture.is_position) {
            lua_pushinteger(lua_, static_cast<lua_Integer>(capture.begin) + 1);
        } else {
            push(lua_, subject_.substr(capture.begin, capture.end - capture.begin));
        }
    }

    [[nodiscard]] int push_captures() const {
        luaL_checkstack(lua_, count(), "too many captures");
        for (int index = 0; index < count(); ++index) {
            push_capture(index);
        }
        return count();
    }

private:
    lua_State* lua_;
    std::string_view subject_;
    bool is_anchored_;
    Pattern pattern_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
};

int push_nothing(lua_State* lua) {
    lua_pushnil(lua);
    return 1;
}

int push_range(lua_State* lua, std::size_t begin, std::size_t end) {
    lua_pushinteger(lua, static_cast<lua_Integer>(begin) + 1);
    lua_pushinteger(lua, static_cast<lua_Integer>(end));
    return 2;
}

int find_plain(lua_State* lua, std::string_view subject, std::string_view text, std::size_t from) {
    // Unlike string_view::find, this takes linear time whatever it is given.
    const auto* found = static_cast<const char*>(
        memmem(subject.data() + from, subject.size() - from, text.data(), text.size()));
    const std::size_t begin = found == nullptr ? subject.size() : found - subject.data();
    Machine::of(lua).charge(10 + static_cast<std::int64_t>((begin - from + text.size()) / 8));
    return found == nullptr ? push_nothing(lua) : push_range(lua, begin, begin + text.size());
}

int find(lua_State* lua) {
    const std::string_view subject = text_argument(lua, 1);
    const std::string_view pattern = text_argument(lua, 2);
    const std::size_t from = start_offset(lua, subject.size());
    if (from > subject.size()) {
        return push_nothing(lua);
    }
    if (lua_toboolean(lua, 4) != 0 || pattern.find_first_of("^$*+?.([%-") >= pattern.size()) {
        return find_plain(lua, subject, pattern, from);
    }
    PatternSearch search(lua, subject, pattern, true);
    if (!search.find(from, false)) {
        return push_nothing(lua);
    }
    push_range(lua, search.begin(), search.end());
    return 2 + (search.has_captures() ? search.push_captures() : 0);
}

int match(lua_State* lua) {
    const std::string_view subject = text_argument(lua, 1);
    PatternSearch search(lua, subject, text_argument(lua, 2), true);
    const bool found = search.find(start_offset(lua, subject.size()), false);
    return found ? search.push_captures() : push_nothing(lua);
}

/// The third upvalue of the iterator, after the subject and the pattern.
struct Progress {
    std::int64_t era = 0;
    std::size_t offset = 0;
    bool has_matched = false;
};

int next_match(lua_State* lua) {
    Progress& progress = *static_cast<Progress*>(lua_touserdata(lua, lua_upvalueindex(3)));
    if (progress.era != Machine::of(lua).era()) {
        raise_frozen(lua, "the position of this gmatch iterator");
    }
    const std::string_view subject = text_at(lua, lua_upvalueindex(1));
    PatternSearch search(lua, subject, text_at(lua, lua_upvalueindex(2)), false);
    if (!search.find(progress.offset, progress.has_matched)) {
        return 0;
    }
    progress = {progress.era, search.end(), true};
    return search.push_captures();
}

int match_all(lua_State* lua) {
    const std::size_t size = text_argument(lua, 1).size();
    text_argument(lua, 2);
    const Progress progress{Machine::of(lua).era(), start_offset(lua, size)};
    lua_settop(lua, 2);
    new (lua_newuserdatauv(lua, sizeof progress, 0)) Progress(progress);
    lua_pushcclosure(lua, lua_function<&next_match>, 3);
    return 1;
}

void append(luaL_Buffer& result, std::string_view text) {
    Machine::of(result.L).charge(2 + static_cast<std::int64_t>(text.size() / 32));
    luaL_addlstring(&result, text.data(), text.size());
}

void append_expansion(luaL_Buffer& result, const PatternSearch& search, std::string_view text) {
    for (std::size_t at = text.find('%'); at < text.size(); at = text.find('%')) {
        append(result, text.substr(0, at));
        const char code = at + 1 < text.size() ? text[at + 1] : '\0';
        if (code == '%' || code == '0') {
            append(result, code == '%' ? "%" : search.whole());
        } else if (code < '1' || code > '9') {
            throw Error("invalid use of '%' in replacement string");
        } else if (code - '0' > search.count()) {
            throw Error(fmt::format("invalid capture index %{} in replacement string", code));
        } else {
            search.push_capture(code - '1');
            luaL_addvalue(&result);
        }
        text.remove_prefix(at + 2);
    }
    append(result, text);
}

/// Appends what argument 3 makes of the match.
void append_replacement(lua_State* lua, luaL_Buffer& result, const PatternSearch& search) {
    if (lua_isstring(lua, 3) != 0) {
        append_expansion(result, search, text_argument(lua, 3));
        return;
    }
    if (lua_isfunction(lua, 3)) {
        lua_pushvalue(lua, 3);
        lua_call(lua, search.push_captures(), 1);
    } else {
        search.push_capture(0);
        lua_gettable(lua, 3);
    }
    if (lua_toboolean(lua, -1) == 0) {
        lua_pop(lua, 1);
        append(result, search.whole());
    } else if (lua_isstring(lua, -1) != 0) {
        Machine::of(lua).charge_bytes(text_argument(lua, -1).size());
        luaL_addvalue(&result);
    } else {
        throw Error(fmt::format("invalid replacement value (a {})", luaL_typename(lua, -1)));
    }
}

int substitute(lua_State* lua) {
    const std::string_view subject = text_argument(lua, 1);
    PatternSearch search(lua, subject, text_argument(lua, 2), true);
    const lua_Integer most = luaL_optinteger(lua, 4, LUA_MAXINTEGER);
    luaL_argexpected(lua, lua_isstring(lua, 3) || lua_isfunction(lua, 3) || lua_istable(lua, 3), 3,
                     "string/function/table");
    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    lua_Integer count = 0;
    std::size_t copied = 0;
    for (; count < most && search.find(copied, count > 0); ++count) {
        append(result, subject.substr(copied, search.begin() - copied));
        append_replacement(lua, result, search);
        copied = search.end();
    }
    append(result, subject.substr(copied));
    luaL_pushresult(&result);
    lua_pushinteger(lua, count);
    return 2;
}

} // namespace

void add_pattern_functions(lua_State* lua) {
    add_functions(lua, {{"find", lua_function<&find>},
                        {"gmatch", match_all},
                        {"gsub", lua_function<&substitute>},
                        {"match", lua_function<&match>}});
}

} // namespace orrery::script
