#include "each_loop.hpp"

#include "api.hpp"
#include "fields.hpp"

#include <orrery/value_rules.hpp>

#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace orrery::script {
namespace {

/// The loop needs up to three of Lua's 255 registers for each.
constexpr std::size_t most_numbers = 48;

/// Of the functions in a row's metatable.
constexpr int term_upvalue = lua_upvalueindex(2);
constexpr int row_upvalue = lua_upvalueindex(3);
constexpr int vectors_upvalue = lua_upvalueindex(4);

/// A mirror serves every entity, so a script must not leave anything in it.
void push_sealed_metatable(lua_State* lua) {
    lua_newtable(lua);
    for (const char* mark : {"__metatable", Sandbox::sealed_mark}) {
        lua_pushboolean(lua, 1);
        lua_setfield(lua, -2, mark);
    }
}

/// The copy of a colour or of a pair of numbers is a bare table, which could not stand for it.
bool has_mirror(const Place& place) {
    return place.is_real() || place.is(ORR_TYPE_VEC3) || place.is(ORR_TYPE_DVEC3) ||
           place.is(ORR_TYPE_QUAT);
}

bool same_bits(double a, double b) {
    return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

} // namespace

EachLoop::EachLoop(Runtime& runtime, const QueryNames& names,
                   const std::set<std::string>& field_names)
    : runtime_(&runtime), lua_(runtime.lua()) {
    const auto add_term = [&](const std::string& name, std::uint32_t mode) -> Table& {
        Table& table = runtime.catalogue().table(name, ORR_TABLE_COMPONENT);
        runtime.rows().check_readable(table);
        query_.terms[query_.term_count++] = {table.id, mode};
        return table;
    };
    for (const std::string& name : names.with) {
        Table& table = add_term(name, ORR_TERM_READ);
        terms_.push_back({&table, table.schema->layout->size});
        add_mirrors(query_.term_count - 1, field_names);
    }
    for (const std::string& name : names.without) {
        add_term(name, ORR_TERM_WITHOUT);
    }
    query_.end = ORR_MAX_ROWS;
    runtime.sandbox().push_trusted(source());
    lua_call(lua_, 0, 1);
    runtime.sandbox().share_budget();
    loop_ = luaL_ref(lua_, LUA_REGISTRYINDEX);
}

void EachLoop::add_mirrors(std::uint32_t term, const std::set<std::string>& field_names) {
    const auto add_number = [&](const Place& place, std::uint32_t offset) {
        const bool is_double = place.is(ORR_TYPE_F64);
        const auto kind = place.field.range != 0 ? Number::Kind::bounded : Number::Kind::unbounded;
        numbers_.push_back({&place, term, offset,
                            place.is_part_of_rotation ? Number::Kind::part_of_rotation : kind,
                            is_double});
    };
    for (const Place::Member& member : terms_[term].table->row->members) {
        const Place& place = *member.place;
        if (!field_names.contains(std::string(member.name)) || !has_mirror(place) ||
            numbers_.size() + 4 > most_numbers) {
            continue;
        }
        mirrors_.push_back({term, &member});
        if (place.is_real()) {
            add_number(place, member.offset);
        }
        for (const Place::Member& part : place.members) {
            add_number(*part.place, member.offset + part.offset);
        }
    }
}

std::string EachLoop::source() const {
    std::string rows;
    for (std::size_t term = 0; term < terms_.size(); ++term) {
        rows += fmt::format(", row{}", term);
    }
    std::string vectors;
    std::string taken;
    for (std::size_t index = 0; index < mirrors_.size(); ++index) {
        const auto& [term, member] = mirrors_[index];
        const std::string field = fmt::format("row{}[\"{}\"]", term, member->name);
        std::vector<std::string> parts;
        parts.reserve(member->place->members.size());
        for (const Place::Member& part : member->place->members) {
            parts.push_back(fmt::format("vector{}.{}", index, part.name));
        }
        if (parts.empty()) {
            parts.push_back(field);
        } else {
            vectors += fmt::format(", vector{}", index);
        }
        for (const std::string& part : parts) {
            taken += ", " + part;
        }
    }
    return fmt::format("{0}return function(each, dt, exchange{1}{2})\n"
                       "local entity\n"
                       "entity{3} = exchange()\n"
                       "while entity do\n"
                       "{4} each(entity{1}, dt)\n"
                       "entity{3} = exchange({5})\n"
                       "end end",
                       Sandbox::budget_declaration, rows, vectors, taken,
                       runtime_->sandbox().refill_statement(),
                       taken.empty() ? "" : taken.substr(2));
}

Handle EachLoop::row_handle(std::uint32_t term) const {
    return Handle::of(Handle::Kind::place, term, terms_[term].table->row->id);
}

/// A row's table holds its mirrored numbers. Its vectors lie in a second table behind it, so that
/// setting one copies the parts, and behind that is the reference.
void EachLoop::push_row(std::uint32_t term) {
    lua_newtable(lua_);
    const int row = lua_gettop(lua_);
    lua_newtable(lua_);
    const int vectors = row + 1;
    for (const Mirror& mirror : mirrors_) {
        if (mirror.term == term) {
            const Place& place = *mirror.member->place;
            push(lua_, mirror.member->name);
            const auto* defaults =
                static_cast<const std::byte*>(terms_[term].table->schema->layout->defaults);
            push_plain(*runtime_, place, defaults + mirror.member->offset);
            lua_rawset(lua_, place.is_real() ? row : vectors);
        }
    }
    lua_createtable(lua_, 0, 1);
    push(lua_, row_handle(term));
    lua_setfield(lua_, -2, "__index");
    lua_setmetatable(lua_, vectors);

    const auto push_member = [&](lua_CFunction member) {
        lua_pushlightuserdata(lua_, this);
        lua_pushinteger(lua_, term);
        lua_pushvalue(lua_, row);
        lua_pushvalue(lua_, vectors);
        lua_pushcclosure(lua_, member, 4);
    };
    push_sealed_metatable(lua_);
    lua_pushvalue(lua_, vectors);
    lua_setfield(lua_, -2, "__index");
    push_member(lua_function<call_member<&EachLoop::assign>>);
    lua_setfield(lua_, -2, "__newindex");
    push_member(lua_function<call_member<&EachLoop::pairs>>);
    lua_setfield(lua_, -2, "__pairs");
    push_member(lua_function<call_member<&EachLoop::copy_row>>);
    lua_rawsetp(lua_, -2, &Runtime::copier_key);
    lua_setmetatable(lua_, row);
    lua_pop(lua_, 1);
}

void EachLoop::push_tables() {
    const int first_row = lua_gettop(lua_) + 1;
    for (std::uint32_t term = 0; term < terms_.size(); ++term) {
        push_row(term);
    }
    for (const Mirror& mirror : mirrors_) {
        if (mirror.member->place->is_vector()) {
            push(lua_, mirror.member->name);
            lua_gettable(lua_, first_row + static_cast<int>(mirror.term));
        }
    }
}

void EachLoop::find_matches() {
    const orr_state& state = runtime_->world().abi();
    matches_.clear();
    next_ = 0;
    view_ = {};
    orr_query query = query_;
    query.terms[query.term_count++] = {state.find_table(&state, schema_of<Occupant>.name),
                                       ORR_TERM_READ};
    for (orr_view view; state.next_view(&state, &query, &view);) {
        const auto* occupants = static_cast<const Occupant*>(view.rows[query_.term_count]);
        each_match(view, [&](std::size_t index) {
            matches_.push_back(
                {view.first + static_cast<std::uint32_t>(index), occupants[index].generation});
        });
    }
    view_epoch_ = runtime_->rows().epoch();
}

void EachLoop::run(float seconds) {
    find_matches();
    runtime_->rows().keep(terms_.size());
    luaL_checkstack(lua_, static_cast<int>(terms_.size() + mirrors_.size()) + 16, nullptr);
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, loop_);
    lua_insert(lua_, -2);
    const int function = lua_gettop(lua_) - 1;
    lua_pushnumber(lua_, seconds);
    lua_pushlightuserdata(lua_, this);
    lua_pushcclosure(lua_, lua_function<call_member<&EachLoop::exchange>>, 1);
    push_tables();
    lua_call(lua_, lua_gettop(lua_) - function, 0);
}

void EachLoop::take_rotation(std::size_t first) {
    const Number& x = numbers_[first];
    std::array<float, 4> parts{};
    bool is_changed = false;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const Number& number = numbers_[first + part];
        const double value =
            need_number(lua_, static_cast<int>(first + part + 1), number.place->label);
        is_changed = is_changed || !same_bits(value, number.value);
        parts[part] = static_cast<float>(value);
    }
    if (Rows& rows = runtime_->rows(); is_changed && rows.find(x.term) != nullptr) {
        const std::string_view label = x.place->label;
        store(rows.write(x.term) + x.offset,
              unit_rotation(std::bit_cast<Quat>(parts), label.substr(0, label.size() - 2)));
    }
}

void EachLoop::store_number(const Number& number, double value) {
    Rows& rows = runtime_->rows();
    if (rows.find(number.term) == nullptr) {
        return;
    }
    store_real(*number.place, rows.write(number.term) + number.offset, value);

    // Its neighbours will likely be written too, so their page is opened once for all.
    Term& term = terms_[number.term];
    if (term.writable == nullptr && view_epoch_ == rows.epoch()) {
        orr_query query = query_;
        query.terms[number.term].mode = ORR_TERM_WRITE;
        query.next = view_.first;
        query.end = view_.first + view_.count;
        orr_view view;
        const orr_state& state = runtime_->world().abi();
        if (state.next_view(&state, &query, &view) && view.first == view_.first &&
            view.count == view_.count) {
            term.writable = static_cast<std::byte*>(view.rows[number.term]);
        }
    }
}

void EachLoop::take_numbers() {
    const Rows& rows = runtime_->rows();
    const bool is_in_place = view_epoch_ == rows.epoch();
    for (int index = 0; index < std::ssize(numbers_); ++index) {
        const Number& number = numbers_[index];
        if (number.kind == Number::Kind::part_of_rotation) {
            take_rotation(index);
            index += 3;
            continue;
        }
        int is_number = 0;
        const double value = lua_tonumberx(lua_, index + 1, &is_number);
        if (is_number == 0) {
            refuse(lua_, index + 1, number.place->label, "a number");
        }
        if (same_bits(value, number.value)) {
            continue;
        }
        std::byte* row = is_in_place ? rows[number.term].writable : nullptr;
        if (row == nullptr || number.kind == Number::Kind::bounded || !(std::abs(value) < 1e38)) {
            store_number(number, value);
        } else if (number.is_double) {
            store(row + number.offset, value);
        } else {
            store(row + number.offset, static_cast<float>(value));
        }
    }
}

void EachLoop::next_view(std::uint32_t slot) {
    const orr_state& state = runtime_->world().abi();
    orr_query query = query_;
    query.next = slot;
    orr_view view;
    state.next_view(&state, &query, &view);
    view_ = {view.first, view.count};
    for (std::size_t index = 0; Term & term : terms_) {
        // A tag has no bytes, and still needs an address.
        term.rows = static_cast<const std::byte*>(term.row_size != 0 ? view.rows[index] : this);
        term.writable = nullptr;
        ++index;
    }
}

/// Once a script has attached or detached anything, each row is looked up by itself.
bool EachLoop::open_rows(Entity entity) {
    Rows& rows = runtime_->rows();
    const bool is_in_place = view_epoch_ == rows.epoch();
    if (is_in_place && entity.slot - view_.first >= view_.count) {
        next_view(entity.slot);
    }
    bool is_whole = !runtime_->is_despawned(entity);
    for (std::uint32_t index = 0; const Term& term : terms_) {
        if (is_in_place) {
            const std::size_t offset = (entity.slot - view_.first) * term.row_size;
            rows.put(index++, {term.table, entity.slot, view_epoch_, term.rows + offset,
                               term.writable != nullptr ? term.writable + offset : nullptr});
        } else {
            rows.put(index, {term.table, entity.slot, view_epoch_});
            is_whole = rows.find(index++) != nullptr && is_whole;
        }
    }
    return is_whole;
}

/// Takes the last entity's numbers, and returns the next entity and its own.
int EachLoop::exchange() {
    if (next_ != 0) {
        take_numbers();
        runtime_->end_call(terms_.size());
    }
    do {
        if (next_ == matches_.size()) {
            return 0;
        }
    } while (!open_rows(matches_[next_++]));

    runtime_->set_caller(matches_[next_ - 1], 0);
    runtime_->sandbox().refill_rest();
    if (numbers_.size() >= LUA_MINSTACK) {
        luaL_checkstack(lua_, static_cast<int>(numbers_.size()) + 1, nullptr);
    }
    push(lua_, Handle::of(matches_[next_ - 1]));
    for (Number& number : numbers_) {
        const std::byte* bytes = runtime_->rows()[number.term].bytes + number.offset;
        number.value = number.is_double ? load<double>(bytes) : load<float>(bytes);
        lua_pushnumber(lua_, number.value);
    }
    return static_cast<int>(numbers_.size()) + 1;
}

/// Sets a field that is not in the row's own table.
int EachLoop::assign() {
    constexpr int key = 2;
    constexpr int value = 3;
    constexpr int mirror = 4;
    const Handle row = row_handle(static_cast<std::uint32_t>(lua_tointeger(lua_, term_upvalue)));
    const Place& place = runtime_->catalogue().place(row.place());
    if (place.rotation_named_in_degrees(lua_, key) != nullptr) {
        runtime_->push_rotation(from_degrees(runtime_->need_vector(value, degrees_field)));
        lua_replace(lua_, value);
        push(lua_, rotation_field);
        lua_replace(lua_, key);
    }
    const Place::Member& member = place.member(lua_, key);
    lua_pushvalue(lua_, key);
    if (lua_rawget(lua_, vectors_upvalue) == LUA_TNIL) {
        write_field(*runtime_, *member.place, {.row = row.index(), .offset = member.offset}, value);
        return 0;
    }
    alignas(8) std::array<std::byte, sizeof(DVec3)> bytes{};
    write_field(*runtime_, *member.place, {.memory = bytes.data()}, mirror);
    write_field(*runtime_, *member.place, {.memory = bytes.data()}, value);
    for (const Place::Member& part : member.place->members) {
        push(lua_, part.name);
        push_plain(*runtime_, *part.place, &bytes[part.offset]);
        lua_rawset(lua_, mirror);
    }
    return 0;
}

int EachLoop::copy_row() {
    push(lua_, row_handle(static_cast<std::uint32_t>(lua_tointeger(lua_, term_upvalue))));
    runtime_->push_copy(lua_gettop(lua_));
    const int copy = lua_gettop(lua_);
    for (const int mirrored : {row_upvalue, vectors_upvalue}) {
        runtime_->each_entry(mirrored, [&](int key, int value) {
            lua_pushvalue(lua_, key);
            runtime_->push_deep_copy(value);
            lua_rawset(lua_, copy);
        });
    }
    return 1;
}

int EachLoop::pairs() {
    lua_settop(lua_, 1);
    return loop_over_reference(lua_);
}

} // namespace orrery::script
