// Walks down a schema. Nothing here looks at a row.
#pragma once

#include "path.hpp"

#include <orrery/abi/schema.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// A place in a row: a field, an element of one, a part of a vector, or the whole row.
struct Place {
    /// Its `offset` counts from the start of the row or, below a blob or an owned field, of the
    /// element.
    orr_field field{};

    /// What a message calls it: "cloth.points[3].position".
    std::string label;

    /// The name of the table that would hold its rows, were it an owned field: "cloth.points".
    std::string route;

    [[nodiscard]] bool is_array() const { return field.storage != ORR_STORAGE_SINGLE; }
    [[nodiscard]] bool is_indirect() const {
        return field.storage == ORR_STORAGE_BLOB || field.storage == ORR_STORAGE_OWNED;
    }
};

Place whole_row(const orr_schema& schema);

/// The fields of a struct, less its padding.
std::vector<Place> members(const Place& place);

/// What lies in a place, however deep in structs and fixed arrays. A vector, an immutable array
/// and a run of owned rows each count as one.
std::vector<Place> leaves(const Place& place);

/// The number of floats or doubles in a vector, a rotation or a colour; zero for another type.
std::uint32_t part_count(const orr_field& field);

/// One of the elements of an array, or one of the parts of a vector. The index is not checked.
Place element(const Place& place, std::uint32_t index);

/// Throws an error that suggests a field, if there is no such place. The index into an array whose
/// length is in the row is not checked.
Place descend(const Place& place, const Step& step);

/// The innermost field that holds the byte at `offset` of a row. A vector counts as one field.
Place place_at(const orr_schema& schema, std::uint32_t offset);

/// For people: "float", "vec3", "enum(sphere, box)", "float[4]".
std::string type_name(const orr_field& field);

} // namespace orrery
