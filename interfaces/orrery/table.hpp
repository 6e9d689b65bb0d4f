// Typed access to one table. Pointers and references to rows end with the running system.
#pragma once

#include <orrery/query.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace orrery {

template <class T> class Read {
public:
    /// During start or between ticks.
    explicit Read(World world) : Read(world, world.table<T>()) {}
    Read(World world, orr_table table) : state_(&world.abi()), table_(table) {}

    void declare(Access& access) const { access.reads.push_back(table_); }

    [[nodiscard]] World world() const { return World(*state_); }
    [[nodiscard]] orr_table table() const { return table_; }
    [[nodiscard]] std::uint32_t size() const { return state_->row_count(state_, table_); }

    /// Null if the row is absent.
    [[nodiscard]] const T* at(std::uint32_t row) const {
        return static_cast<const T*>(state_->read_row(state_, table_, row));
    }

    /// Null if the entity is dead or lacks the component.
    [[nodiscard]] const T* find(Entity entity) const {
        return world().alive(entity) ? at(entity.slot) : nullptr;
    }

    /// A singleton's row.
    [[nodiscard]] const T& get() const { return expect(at(0)); }

    /// Calls `body(row_number, row)` for the rows that are present, in ascending order.
    template <class Body> void each(const Body& body, orr_run rows = {0, ORR_MAX_ROWS}) const {
        visit<const T>(ORR_TERM_READ, rows, body);
    }

    /// `out` has one element for each of `rows`. Absent rows come as zeros.
    void gather(std::span<const std::uint32_t> rows, std::span<T> out) const {
        state_->gather(state_, table_, rows.data(), matching_size(rows, out), out.data());
    }

    /// Calls `body(run)` for the rows that may have changed since `World::change_cursor` gave
    /// `cursor`. It is for refreshing derived data, never for deciding.
    template <class Body> void changed_since(std::uint64_t cursor, const Body& body) const {
        orr_run run{};
        while (state_->changed_since(state_, table_, cursor, run.first + run.count, &run)) {
            body(run);
        }
    }

    /// The table that holds the runs of an owned field. Declaring `T` declares it too.
    template <class Element> [[nodiscard]] Read<Element> owned(Owned<Element> T::* field) const {
        return {world(), owned_table(field)};
    }

protected:
    [[nodiscard]] const orr_state& state() const { return *state_; }

    template <class Row, class Body>
    void visit(std::uint32_t mode, orr_run rows, const Body& body) const {
        orr_query query{{{table_, mode}}, 1, rows.first, rows.first + rows.count};
        orr_view view;
        while (state_->next_view(state_, &query, &view)) {
            each_match(view, [&](std::size_t index) {
                body(view.first + static_cast<std::uint32_t>(index),
                     detail::Term<Row>::at(view.rows[0], view.first, index));
            });
        }
    }

    template <class Row> static Row& expect(Row* row) {
        if (row == nullptr) {
            throw Error("the singleton " + std::string(view(schema_of<T>.name)) +
                        " is out of reach");
        }
        return *row;
    }

    static std::uint32_t matching_size(std::span<const std::uint32_t> rows,
                                       std::span<const T> values) {
        if (rows.size() != values.size()) {
            throw Error("gather and scatter need one value for each row");
        }
        return static_cast<std::uint32_t>(rows.size());
    }

    template <class Field> static std::uint32_t offset_of(Field T::* field) {
        const T& row = detail::Described<T>::defaults;
        return static_cast<std::uint32_t>(reinterpret_cast<const std::byte*>(&(row.*field)) -
                                          reinterpret_cast<const std::byte*>(&row));
    }

    template <class Field> [[nodiscard]] orr_table owned_table(Field T::* member) const {
        std::string name(view(schema_of<T>.name));
        for (const orr_field& field : detail::Described<T>::reflected.fields) {
            if (field.offset == offset_of(member)) {
                name.append(".").append(view(field.name));
            }
        }
        return state_->find_table(state_, to_abi(name));
    }

private:
    const orr_state* state_;
    orr_table table_;
};

/// Adds the calls that change a table. The inherited ones still only read, so they dirty no page.
template <class T> class Write : public Read<T> {
public:
    using Read<T>::Read;
    using Read<T>::table;

    void declare(Access& access) const { access.writes.push_back(table()); }

    /// Null if the row is absent.
    [[nodiscard]] T* edit_at(std::uint32_t row) const {
        return static_cast<T*>(state().write_row(&state(), table(), row));
    }

    /// Null if the entity is dead or lacks the component.
    [[nodiscard]] T* edit(Entity entity) const {
        return this->world().alive(entity) ? edit_at(entity.slot) : nullptr;
    }

    /// A singleton's row.
    [[nodiscard]] T& edit() const { return this->expect(edit_at(0)); }

    template <class Body> void edit_each(const Body& body, orr_run rows = {0, ORR_MAX_ROWS}) const {
        this->template visit<T>(ORR_TERM_WRITE, rows, body);
    }

    /// Rows that already hold their value are left alone.
    void scatter(std::span<const std::uint32_t> rows, std::span<const T> values) const {
        state().scatter(&state(), table(), rows.data(), this->matching_size(rows, values),
                        values.data());
    }

    /// For a component; takes effect when the system ends.
    void attach(Entity entity, const T& value = {}) const { attach(std::span(&entity, 1), value); }

    void attach(std::span<const Entity> entities, const T& value = {}) const {
        state().attach(&state(), table(), reinterpret_cast<const orr_entity*>(entities.data()),
                       static_cast<std::uint32_t>(entities.size()), &value, 0);
    }

    void detach(Entity entity) const { state().detach(&state(), table(), to_abi(entity)); }

    /// For an event table; takes effect when the system ends.
    void emit(const T& event) const { state().emit(&state(), table(), &event, 1); }

    /// For a table that numbers its own rows; takes effect at once.
    void put(std::uint32_t first, std::span<const T> values) const {
        call(state(), &orr_state::put_rows, table(),
             orr_run{first, static_cast<std::uint32_t>(values.size())}, values.data());
    }

    void put(std::uint32_t row, const T& value) const { put(row, std::span(&value, 1)); }

    /// Puts `value` in the lowest absent row, and returns that.
    std::uint32_t insert(const T& value) const {
        const std::uint32_t row = state().find_gap(&state(), table(), 1);
        put(row, value);
        return row;
    }

    void erase(std::uint32_t first, std::uint32_t count = 1) const {
        call(state(), &orr_state::erase_rows, table(), orr_run{first, count});
    }

    /// Takes effect at once, and may move the run.
    template <class Element>
    void resize(std::uint32_t row, Owned<Element> T::* field, std::uint32_t count) const {
        call(state(), &orr_state::resize_owned, table(), row, this->offset_of(field), count);
    }

    template <class Element> [[nodiscard]] Write<Element> owned(Owned<Element> T::* field) const {
        return {this->world(), this->owned_table(field)};
    }

private:
    using Read<T>::state;
};

/// The events that tell when `T` was attached to an entity or detached from it.
template <class T> class Changes : public Read<Change> {
public:
    /// During start.
    explicit Changes(World world) : Read(world, watch(world)) {}

private:
    static orr_table watch(World world) {
        orr_table changes = 0;
        call(world.abi(), &orr_state::watch, world.table<T>(), &changes);
        return changes;
    }
};

} // namespace orrery
