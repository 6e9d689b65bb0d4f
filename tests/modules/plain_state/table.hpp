#pragma once

#include <orrery/world.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace plain {

using orrery::Error;

/// 64 rows, of which the absent ones are zeros. A block is never freed, so pointers to rows last.
struct Block {
    std::uint64_t mask = 0;
    std::uint64_t changed_at = 0;
    std::vector<std::byte> rows;
};

using Blocks = std::map<std::uint32_t, Block>;

/// One element of a row that is not a struct in place, and its path of field names.
struct Element {
    std::string path;
    std::uint32_t offset;
    const orr_field* field;
};

template <class T> T read_as(const std::byte* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

/// A schema that owns all it points to.
class Schema {
public:
    /// Throws unless the fields cover the row.
    Schema(const std::string& name, const orr_schema& given);
    Schema(const Schema&) = delete;
    Schema& operator=(const Schema&) = delete;
    ~Schema() = default;

    [[nodiscard]] const orr_schema& abi() const { return abi_; }
    void toggle_retired() { abi_.flags ^= ORR_TABLE_RETIRED; }
    [[nodiscard]] const std::vector<Element>& elements() const { return elements_; }

    /// Equal for schemas that agree.
    [[nodiscard]] std::string signature() const;

private:
    orr_str keep(std::string_view text);
    const orr_layout* keep(const orr_layout& layout);

    std::deque<std::string> texts_;
    std::deque<std::vector<std::byte>> defaults_;
    std::deque<std::vector<orr_field>> fields_;
    std::deque<orr_layout> layouts_;
    orr_schema abi_;
    std::vector<Element> elements_;
};

struct Table {
    /// `cursor` is what changed blocks are stamped with.
    Table(orr_table number, const std::string& table_name, const orr_schema& given,
          const std::uint64_t& cursor);

    orr_table id;
    std::string name;
    Schema schema;
    std::uint32_t kind;
    std::size_t size;
    const std::uint64_t* now;
    Blocks blocks;

    std::map<std::uint32_t, Table*> owned; ///< By the offset of the field.
    Table* owner = nullptr;

    [[nodiscard]] bool is_local() const { return (schema.abi().flags & ORR_TABLE_LOCAL) != 0; }
    [[nodiscard]] bool is_guarded() const { return (schema.abi().flags & ORR_TABLE_GUARDED) != 0; }
    [[nodiscard]] bool is_retired() const { return (schema.abi().flags & ORR_TABLE_RETIRED) != 0; }
    [[nodiscard]] std::uint64_t name_hash() const;

    [[nodiscard]] std::uint64_t mask(std::uint32_t block) const;
    [[nodiscard]] std::uint32_t count() const;
    [[nodiscard]] std::vector<std::uint32_t> present(orr_run run = {0, ORR_MAX_ROWS}) const;
    [[nodiscard]] std::uint32_t find_gap(std::uint32_t rows) const;
    [[nodiscard]] std::uint64_t hash(orr_run block_numbers) const;

    /// Null if the row is absent.
    [[nodiscard]] const std::byte* read(std::uint32_t row) const;

    /// Makes the row present, and marks it as changed.
    std::byte* open(std::uint32_t row);

    /// Null stands for the defaults. `put` keeps the runs that the row owns, and `erase` frees
    /// them; the raw ones know nothing of runs.
    void put(std::uint32_t row, const void* value);
    void put_raw(std::uint32_t row, const void* value);
    void erase(orr_run run);
    void erase_raw(orr_run run);

    void resize_owned(std::uint32_t row, std::uint32_t offset, std::uint32_t rows);

    /// Takes a snapshot's rows; with null, those that it began with.
    void restore(const Blocks* saved);
};

} // namespace plain
