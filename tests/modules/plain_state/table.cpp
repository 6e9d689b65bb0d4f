#include "table.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <span>

namespace plain {
namespace {

using orrery::view;

std::span<const orr_field> fields_of(const orr_layout& layout) {
    return {layout.fields, layout.field_count};
}

void list_elements(const orr_layout& layout, const std::string& prefix, std::uint32_t start,
                   std::vector<Element>& elements) {
    for (const orr_field& field : fields_of(layout)) {
        const std::string path = prefix + std::string(view(field.name));
        const std::uint32_t step = orr_element_size(&field);
        const std::uint32_t repeats = field.storage == ORR_STORAGE_FIXED ? field.count : 1;
        for (std::uint32_t i = 0; i < repeats; ++i) {
            if (field.type == ORR_TYPE_STRUCT && field.storage <= ORR_STORAGE_FIXED) {
                list_elements(*field.nested, path + ".", start + field.offset + i * step, elements);
            } else {
                elements.push_back({path, start + field.offset + i * step, &field});
            }
        }
    }
}

std::string signature_of(const orr_layout& layout) {
    std::string text;
    for (const orr_field& field : fields_of(layout)) {
        text += field.type == ORR_TYPE_PADDING ? "" : view(field.name);
        for (const std::uint32_t number : {field.type, field.storage, orr_field_size(&field)}) {
            text += ":" + std::to_string(number);
        }
        text += field.nested != nullptr ? "{" + signature_of(*field.nested) + "}" : ";";
    }
    return text;
}

std::uint64_t bit_of(std::uint32_t row) {
    return std::uint64_t{1} << (row % ORR_BLOCK_ROWS);
}

} // namespace

Schema::Schema(const std::string& name, const orr_schema& given) : abi_(given) {
    if (given.layout == nullptr) {
        throw Error("table \"" + name + "\" has no layout");
    }
    abi_.name = keep(name);
    abi_.layout = keep(*given.layout);
    list_elements(*abi_.layout, "", 0, elements_);
}

orr_str Schema::keep(std::string_view text) {
    return orrery::to_abi(texts_.emplace_back(text));
}

const orr_layout* Schema::keep(const orr_layout& layout) {
    std::vector<orr_field> fields;
    std::uint64_t end = 0;
    bool adjacent = true;
    for (orr_field field : fields_of(layout)) {
        field.name = keep(view(field.name));
        field.enumerators = keep(view(field.enumerators));
        field.former_names = keep(view(field.former_names));
        field.nested = field.type == ORR_TYPE_STRUCT ? keep(*field.nested) : nullptr;
        adjacent = adjacent && field.offset == end;
        end += orr_field_size(&field);
        fields.push_back(field);
    }
    if (!adjacent || end != layout.size || end > ORR_MAX_ROW_SIZE) {
        throw Error("the fields of \"" + std::string(view(abi_.name)) +
                    "\" do not cover a row of a possible size");
    }

    std::vector<std::byte>& defaults = defaults_.emplace_back(layout.size + 1);
    if (layout.defaults != nullptr) {
        std::memcpy(defaults.data(), layout.defaults, layout.size);
    }
    orr_layout& copy = layouts_.emplace_back(layout);
    copy.fields = fields_.emplace_back(std::move(fields)).data();
    copy.defaults = defaults.data();
    return &copy;
}

std::string Schema::signature() const {
    return std::to_string(abi_.kind) + "," + std::to_string(abi_.flags) + "," +
           signature_of(*abi_.layout);
}

Table::Table(orr_table number, const std::string& table_name, const orr_schema& given,
             const std::uint64_t& cursor)
    : id(number), name(table_name), schema(table_name, given), kind(given.kind),
      size(schema.abi().layout->size), now(&cursor) {
    restore(nullptr);
}

std::uint64_t Table::name_hash() const {
    return XXH3_64bits(name.data(), name.size());
}

std::uint64_t Table::mask(std::uint32_t block) const {
    const auto found = blocks.find(block);
    return found != blocks.end() ? found->second.mask : 0;
}

std::uint32_t Table::count() const {
    std::uint32_t rows = 0;
    for (const auto& [number, block] : blocks) {
        rows += std::popcount(block.mask);
    }
    return rows;
}

std::vector<std::uint32_t> Table::present(orr_run run) const {
    const std::uint64_t end = std::uint64_t{run.first} + run.count;
    std::vector<std::uint32_t> rows;
    for (auto block = blocks.lower_bound(run.first / ORR_BLOCK_ROWS);
         block != blocks.end() && std::uint64_t{block->first} * ORR_BLOCK_ROWS < end; ++block) {
        for (std::uint64_t bits = block->second.mask; bits != 0; bits &= bits - 1) {
            const std::uint32_t row = block->first * ORR_BLOCK_ROWS + std::countr_zero(bits);
            if (row >= run.first && row < end) {
                rows.push_back(row);
            }
        }
    }
    return rows;
}

std::uint32_t Table::find_gap(std::uint32_t rows) const {
    std::uint32_t start = 0;
    for (const auto& [number, block] : blocks) {
        for (std::uint64_t bits = block.mask; bits != 0; bits &= bits - 1) {
            const std::uint32_t taken = number * ORR_BLOCK_ROWS + std::countr_zero(bits);
            if (taken - start >= rows) {
                return start;
            }
            start = taken + 1;
            if (block.mask == UINT64_MAX) {
                start = (number + 1) * ORR_BLOCK_ROWS;
                break;
            }
        }
    }
    return start;
}

std::uint64_t Table::hash(orr_run block_numbers) const {
    std::uint64_t sum = 0;
    for (const auto& [number, block] : blocks) {
        if (!is_local() && !is_retired() && block.mask != 0 && number >= block_numbers.first &&
            number - block_numbers.first < block_numbers.count) {
            const std::array<std::uint64_t, 2> words{
                block.mask, XXH3_64bits(block.rows.data(), size * ORR_BLOCK_ROWS)};
            sum += XXH3_64bits_withSeed(words.data(), sizeof words, name_hash() + number);
        }
    }
    return sum;
}

const std::byte* Table::read(std::uint32_t row) const {
    const auto found = blocks.find(row / ORR_BLOCK_ROWS);
    if (found == blocks.end() || (found->second.mask & bit_of(row)) == 0) {
        return nullptr;
    }
    return &found->second.rows[row % ORR_BLOCK_ROWS * size];
}

std::byte* Table::open(std::uint32_t row) {
    Block& block = blocks[row / ORR_BLOCK_ROWS];
    block.rows.resize(size * ORR_BLOCK_ROWS + 1); // One more, so that a tag has an address.
    block.mask |= bit_of(row);
    block.changed_at = *now;
    return &block.rows[row % ORR_BLOCK_ROWS * size];
}

void Table::put_raw(std::uint32_t row, const void* value) {
    std::memmove(open(row), value != nullptr ? value : schema.abi().layout->defaults, size);
}

void Table::put(std::uint32_t row, const void* value) {
    std::map<std::uint32_t, orr_run> runs;
    for (const auto& [offset, rows] : owned) {
        runs[offset] = read_as<orr_run>(open(row) + offset);
    }
    put_raw(row, value);
    for (const auto& [offset, run] : runs) {
        std::memcpy(open(row) + offset, &run, sizeof run);
    }
}

void Table::erase_raw(orr_run run) {
    for (const std::uint32_t row : present(run)) {
        std::memset(open(row), 0, size);
        blocks[row / ORR_BLOCK_ROWS].mask &= ~bit_of(row);
    }
}

void Table::erase(orr_run run) {
    for (const auto& [offset, rows] : owned) {
        for (const std::uint32_t row : present(run)) {
            rows->erase(read_as<orr_run>(read(row) + offset));
        }
    }
    erase_raw(run);
}

void Table::resize_owned(std::uint32_t row, std::uint32_t offset, std::uint32_t rows) {
    if (!owned.contains(offset) || read(row) == nullptr || rows >= ORR_MAX_ROWS) {
        throw Error(name + " has no such row, no owned field there, or no room");
    }
    Table& elements = *owned[offset];
    const auto old = read_as<orr_run>(read(row) + offset);
    orr_run run{rows == 0 ? 0 : old.first, rows};

    if (rows <= old.count) {
        elements.erase({old.first + rows, old.count - rows});
    } else if (old.count == 0 ||
               !elements.present({old.first + old.count, rows - old.count}).empty()) {
        std::vector<std::vector<std::byte>> kept;
        for (const std::uint32_t from : elements.present(old)) {
            kept.emplace_back(elements.read(from), elements.read(from) + elements.size);
        }
        elements.erase_raw(old);
        run.first = elements.find_gap(rows);
        for (std::uint32_t i = 0; i < old.count; ++i) {
            elements.put_raw(run.first + i, kept[i].data());
        }
    }
    for (std::uint32_t i = old.count; i < rows; ++i) {
        elements.put(run.first + i, nullptr);
    }
    std::memcpy(open(row) + offset, &run, sizeof run);
}

void Table::restore(const Blocks* saved) {
    // A block that empties stays, so that `changed_since` lists it.
    erase_raw({0, ORR_MAX_ROWS});
    if (saved != nullptr) {
        for (const auto& [number, block] : *saved) {
            blocks[number] = {block.mask, *now, block.rows};
        }
    } else if (kind == ORR_TABLE_SINGLETON && !is_retired()) {
        put_raw(0, nullptr);
    }
}

} // namespace plain
