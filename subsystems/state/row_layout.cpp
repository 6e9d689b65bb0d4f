#include "row_layout.hpp"

#include <orrery/error.hpp>

#include <algorithm>
#include <cstring>

namespace orrery::state {
namespace {

constexpr std::uint32_t max_depth = 8;

std::span<const orr_field> fields_of(const orr_layout& layout) {
    return {layout.fields, layout.field_count};
}

/// Reads a field that may have been built for a shorter or a longer `orr_field`.
orr_field field_at(const orr_layout& layout, std::uint32_t index) {
    const std::size_t stride = layout.fields->struct_size;
    orr_field field{};
    std::memcpy(&field, reinterpret_cast<const std::byte*>(layout.fields) + index * stride,
                std::min(stride, sizeof field));
    field.struct_size = sizeof field;
    return field;
}

bool is_indirect(const orr_field& field) {
    return field.storage == ORR_STORAGE_BLOB || field.storage == ORR_STORAGE_OWNED;
}

bool is_blob_type(std::uint32_t type) {
    return type == ORR_TYPE_TEXT || type == ORR_TYPE_RESOURCE || type == ORR_TYPE_TAGGED;
}

/// Whether an element of `field` names a blob or owns rows.
bool element_refers(const orr_field& field) {
    if (field.type != ORR_TYPE_STRUCT) {
        return is_blob_type(field.type);
    }
    return std::ranges::any_of(fields_of(*field.nested), [](const orr_field& inner) {
        return is_indirect(inner) || element_refers(inner);
    });
}

std::uint32_t alignment_of(const orr_field& field);

std::uint32_t alignment_of(const orr_layout& layout) {
    std::uint32_t alignment = 1;
    for (const orr_field& field : fields_of(layout)) {
        alignment = std::max(alignment, alignment_of(field));
    }
    return alignment;
}

std::uint32_t alignment_of(const orr_field& field) {
    if (is_indirect(field)) {
        return field.storage == ORR_STORAGE_BLOB ? 8 : 4;
    }
    switch (field.type) {
    case ORR_TYPE_STRUCT:
        return alignment_of(*field.nested);
    case ORR_TYPE_VEC2:
    case ORR_TYPE_VEC3:
    case ORR_TYPE_QUAT:
    case ORR_TYPE_COLOR:
    case ORR_TYPE_ENTITY:
        return 4;
    default:
        return std::min(orr_element_size(&field), 8U);
    }
}

void check_field(const orr_field& field, std::span<const orr_field> earlier, std::uint32_t offset) {
    const auto refuse = [&](const std::string& cause) {
        throw Error("field \"" + std::string(view(field.name)) + "\" " + cause);
    };
    const auto same_name = [&](const orr_field& other) {
        return view(other.name) == view(field.name);
    };

    if (field.type != ORR_TYPE_PADDING && !is_identifier(view(field.name))) {
        refuse("needs a name of lower-case letters, digits and underscores");
    }
    if (field.type != ORR_TYPE_PADDING && std::ranges::any_of(earlier, same_name)) {
        refuse("is listed twice");
    }
    if (field.storage > ORR_STORAGE_OWNED || orr_element_size(&field) == 0) {
        refuse("has an unknown type or storage, or is an empty struct");
    }
    if (field.storage == ORR_STORAGE_FIXED &&
        (field.count == 0 || field.count > ORR_MAX_ROW_SIZE)) {
        refuse("is an array of " + std::to_string(field.count) + " elements");
    }
    if (field.offset != offset || offset % alignment_of(field) != 0) {
        refuse("is out of order, misaligned or follows a gap; list every field, and the padding");
    }
    if (field.storage == ORR_STORAGE_OWNED && field.type != ORR_TYPE_STRUCT) {
        refuse("owns rows that are not structs");
    }
    if (field.storage == ORR_STORAGE_BLOB && element_refers(field)) {
        refuse("is an immutable array, whose elements cannot hold text, arrays or owned rows");
    }
}

std::string difference(const orr_layout& a, const orr_layout& b) {
    for (std::uint32_t i = 0; i < std::min(a.field_count, b.field_count); ++i) {
        const orr_field& x = a.fields[i];
        const orr_field& y = b.fields[i];
        const std::string name(view(x.name));
        if (x.type != ORR_TYPE_PADDING && name != view(y.name)) {
            return "one has the field \"" + name + "\" where the other has \"" +
                   std::string(view(y.name)) + '"';
        }
        if (x.type != y.type || x.storage != y.storage ||
            orr_field_size(&x) != orr_field_size(&y)) {
            return "the field \"" + name + "\" has two types";
        }
        if (std::string inner = x.nested != nullptr ? difference(*x.nested, *y.nested) : "";
            !inner.empty()) {
            return inner;
        }
    }
    return a.field_count == b.field_count ? "" : "one has more fields than the other";
}

} // namespace

bool is_identifier(std::string_view name) {
    const auto letter = [](char c) { return c >= 'a' && c <= 'z'; };
    return !name.empty() && letter(name.front()) && std::ranges::all_of(name, [&](char c) {
        return letter(c) || c == '_' || (c >= '0' && c <= '9');
    });
}

RowLayout::RowLayout(const orr_layout& source) : root_(copy(source, 0)) {
    flatten(*root_, 0, "");
    for (const Leaf& leaf : leaves_) {
        if (leaf.field->storage == ORR_STORAGE_BLOB || is_blob_type(leaf.field->type)) {
            blob_leaves_.push_back(leaf);
        }
    }
}

const orr_layout* RowLayout::copy(const orr_layout& source, std::uint32_t depth) {
    if (source.size > ORR_MAX_ROW_SIZE) {
        throw Error("a row has " + std::to_string(source.size) + " bytes and the limit is " +
                    std::to_string(ORR_MAX_ROW_SIZE) + "; move its bulk to owned rows");
    }
    if (depth > max_depth) {
        throw Error("its structs nest more than " + std::to_string(max_depth) + " deep");
    }

    std::vector<orr_field>& fields = fields_.emplace_back();
    std::uint32_t offset = 0;
    for (std::uint32_t i = 0; i < source.field_count; ++i) {
        orr_field field = field_at(source, i);
        field.name = keep(view(field.name));
        field.enumerators = keep(view(field.enumerators));
        field.former_names = keep(view(field.former_names));
        if (field.type == ORR_TYPE_STRUCT && field.nested == nullptr) {
            throw Error("field \"" + std::string(view(field.name)) + "\" lacks its nested layout");
        }
        field.nested = field.type == ORR_TYPE_STRUCT ? copy(*field.nested, depth + 1) : nullptr;
        check_field(field, fields, offset);
        offset += orr_field_size(&field);
        fields.push_back(field);
    }

    std::vector<std::uint64_t>& defaults = defaults_.emplace_back(source.size / 8 + 1);
    if (source.defaults != nullptr) {
        std::memcpy(defaults.data(), source.defaults, source.size);
    }
    const orr_layout& layout = layouts_.emplace_back(orr_layout{
        sizeof(orr_layout), source.size, fields.data(), source.field_count, 0, defaults.data()});
    if (offset != source.size || source.size % alignment_of(layout) != 0) {
        throw Error("its fields cover " + std::to_string(offset) + " of " +
                    std::to_string(source.size) + " bytes; list every field, and the padding");
    }
    return &layout;
}

orr_str RowLayout::keep(std::string_view text) {
    return to_abi(texts_.emplace_back(text));
}

void RowLayout::flatten(const orr_layout& layout, std::uint32_t offset, const std::string& prefix) {
    for (const orr_field& field : fields_of(layout)) {
        const std::string path = prefix + std::string(view(field.name));
        const std::uint32_t count = field.storage == ORR_STORAGE_FIXED ? field.count : 1;
        for (std::uint32_t i = 0; i < count; ++i) {
            const std::uint32_t at = offset + field.offset + i * orr_element_size(&field);
            if (field.type == ORR_TYPE_STRUCT && !is_indirect(field)) {
                flatten(*field.nested, at, path + '.');
            } else {
                leaves_.push_back({at, &field, path});
            }
        }
    }
}

orr_blob RowLayout::blob_at(const Leaf& leaf, const std::byte* row) {
    if (leaf.field->type == ORR_TYPE_TAGGED) {
        const auto& tagged = *reinterpret_cast<const orr_tagged*>(row + leaf.offset);
        return tagged.tag == ORR_TAG_TEXT || tagged.tag == ORR_TAG_TABLE ? tagged.words[0] : 0;
    }
    return *reinterpret_cast<const orr_blob*>(row + leaf.offset);
}

std::string RowLayout::difference(const RowLayout& other) const {
    return state::difference(*root_, *other.root_);
}

} // namespace orrery::state
