// The part of the program of tables.py that is not generated. It prints a schema in the form of the
// baseline.
#include <orrery/abi/schema.h>

#include <array>
#include <charconv>
#include <cstring>
#include <iostream>
#include <sstream>
#include <string>

inline std::string text_of(orr_str text) {
    return {text.data, text.size};
}

template <class Number> std::string numbers_in(const char* bytes, std::size_t size) {
    std::string text;
    for (std::size_t at = 0; at < size; at += sizeof(Number)) {
        Number number{};
        std::memcpy(&number, bytes + at, sizeof number);
        std::array<char, 32> digits{};
        text.append(" ").append(digits.data(),
                                std::to_chars(digits.begin(), digits.end(), number).ptr);
    }
    return text;
}

struct FieldType {
    const char* name;
    std::string (*numbers)(const char* bytes, std::size_t size);
};

/// In the order of the ORR_TYPE constants.
inline const auto field_types = std::to_array<FieldType>({
    {"padding", numbers_in<std::uint8_t>},
    {"bool", numbers_in<std::uint8_t>},
    {"i8", numbers_in<std::int8_t>},
    {"u8", numbers_in<std::uint8_t>},
    {"i16", numbers_in<std::int16_t>},
    {"u16", numbers_in<std::uint16_t>},
    {"i32", numbers_in<std::int32_t>},
    {"u32", numbers_in<std::uint32_t>},
    {"i64", numbers_in<std::int64_t>},
    {"u64", numbers_in<std::uint64_t>},
    {"f32", numbers_in<float>},
    {"f64", numbers_in<double>},
    {"vec2", numbers_in<float>},
    {"vec3", numbers_in<float>},
    {"dvec3", numbers_in<double>},
    {"quat", numbers_in<float>},
    {"color", numbers_in<float>},
    {"enum", numbers_in<std::uint32_t>},
    {"entity", numbers_in<std::uint64_t>},
    {"text", numbers_in<std::uint64_t>},
    {"resource", numbers_in<std::uint64_t>},
    {"tagged", numbers_in<std::uint64_t>},
    {"struct", numbers_in<std::uint8_t>},
});

inline std::string type_of(const orr_field& field) {
    std::string name = field_types.at(field.type).name;
    if (field.type == ORR_TYPE_STRUCT) {
        name += " of " + std::to_string(field.nested->size) + " bytes";
    }
    switch (field.storage) {
    case ORR_STORAGE_FIXED:
        return name + "[" + std::to_string(field.count) + "]";
    case ORR_STORAGE_BLOB:
        return "array of " + name;
    case ORR_STORAGE_OWNED:
        return "owned rows of " + name;
    default:
        return name;
    }
}

inline void print_enumerators(const std::string& path, orr_str list, std::ostream& out) {
    out << "enumerators " << path << ":\n";
    std::istringstream names(text_of(list));
    int value = 0;
    for (std::string name; std::getline(names >> std::ws, name, ',');) {
        out << "    " << name << ": " << value++ << '\n';
    }
}

/// Enumerators are entries of their own, as they may grow where a table may not. They go to
/// `after`.
inline void print_fields(const std::string& table, const std::string& prefix,
                         const orr_layout& layout, const void* defaults, std::ostream& after) {
    for (std::uint32_t i = 0; i < layout.field_count; ++i) {
        const orr_field& field = layout.fields[i];
        const std::string path = prefix + text_of(field.name);
        const char* value = static_cast<const char*>(defaults) + field.offset;
        const bool in_row = field.storage <= ORR_STORAGE_FIXED;
        const bool flattened = field.type == ORR_TYPE_STRUCT && field.storage == ORR_STORAGE_SINGLE;

        std::cout << "    " << path << ": " << type_of(field) << " at " << field.offset;
        if (in_row && !flattened && field.type != ORR_TYPE_PADDING) {
            std::cout << " =" << field_types.at(field.type).numbers(value, orr_field_size(&field));
        }
        std::cout << '\n';

        if (field.type == ORR_TYPE_STRUCT) {
            print_fields(table, path + ".", *field.nested,
                         flattened ? value : field.nested->defaults, after);
        } else if (field.type == ORR_TYPE_ENUM) {
            print_enumerators(table + "." + path, field.enumerators, after);
        }
    }
}

inline void print_table(const orr_schema& schema) {
    const std::array kinds{"component", "singleton", "rows", "event", "owned"};
    std::cout << "table " << text_of(schema.name) << ": " << kinds.at(schema.kind) << " of "
              << schema.layout->size << " bytes, flags " << schema.flags << '\n';
    std::ostringstream enumerators;
    print_fields(text_of(schema.name), "", *schema.layout, schema.layout->defaults, enumerators);
    std::cout << enumerators.str();
}
