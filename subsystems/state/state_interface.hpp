#pragma once

#include "store.hpp"

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace orrery::state {

/// Implements `orr_state`, whose header documents each function, under the scope's permissions.
class StateInterface {
public:
    explicit StateInterface(Store& store);
    StateInterface(const StateInterface&) = delete;
    StateInterface& operator=(const StateInterface&) = delete;
    ~StateInterface() = default;

    [[nodiscard]] const orr_state& abi() const { return abi_; }

private:
    void add_table(const orr_schema* schema, orr_table* id);
    [[nodiscard]] orr_table find_table(std::string_view name) const;
    [[nodiscard]] std::uint32_t table_count() const;
    [[nodiscard]] const orr_schema* schema(orr_table id) const;
    void watch(orr_table component, orr_table* changes);

    std::uint32_t row_count(orr_table id);
    bool next_view(orr_query* query, orr_view* view);
    const std::byte* read_row(orr_table id, std::uint32_t row);
    std::byte* write_row(orr_table id, std::uint32_t row);
    void gather(orr_table id, const std::uint32_t* rows, std::uint32_t count, std::byte* out);
    void scatter(orr_table id, const std::uint32_t* rows, std::uint32_t count,
                 const std::byte* values);
    void put_rows(orr_table id, orr_run run, const std::byte* values);
    void erase_rows(orr_table id, orr_run run);
    std::uint32_t find_gap(orr_table id, std::uint32_t count);
    void resize_owned(orr_table id, std::uint32_t row, std::uint32_t offset, std::uint32_t count);

    void spawn(std::uint32_t count, orr_entity* entities);
    void despawn(orr_entity entity);
    void attach(orr_table id, const orr_entity* entities, std::uint32_t count,
                const std::byte* values, std::uint32_t stride);
    void detach(orr_table id, orr_entity entity);
    void emit(orr_table id, const std::byte* events, std::uint32_t count);

    [[nodiscard]] bool is_alive(orr_entity entity) const;
    [[nodiscard]] orr_entity entity_at(std::uint32_t slot) const;
    orr_entity find_entity(std::string_view name);
    std::uint32_t children(orr_entity parent, orr_entity* children, std::uint32_t capacity);
    void world_transform(orr_entity entity, orr_transform* out);

    orr_blob store_blob(orr_bytes content);
    [[nodiscard]] orr_bytes read_blob(orr_blob blob) const;

    [[nodiscard]] std::uint64_t change_cursor() const;
    bool changed_since(orr_table id, std::uint64_t cursor, std::uint32_t from, orr_run* changed);

    void push_access(const orr_access* access);
    void pop_access();
    void settle();

    Table& numbered_table(orr_table id, orr_run run);

    Store* store_;
    Permissions* permissions_;
    orr_state abi_;
};

} // namespace orrery::state
