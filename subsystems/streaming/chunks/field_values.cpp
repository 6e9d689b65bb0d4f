#include "field_values.hpp"

#include <orrery/name_list.hpp>
#include <orrery/tagged_table.hpp>

#include <cstring>
#include <utility>

namespace orrery::streaming {
namespace {

template <class T> T load(const std::byte* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

template <class T> void put(std::byte* bytes, const T& value) {
    std::memcpy(bytes, &value, sizeof value);
}

std::string indexed(const std::string& path, std::size_t index) {
    return path + '[' + std::to_string(index) + ']';
}

/// The names of the floats of a type that no tagged value holds whole; else empty.
std::string_view parts_of(const orr_field& field) {
    switch (field.type) {
    case ORR_TYPE_VEC2:
        return "xy";
    case ORR_TYPE_QUAT:
        return "xyzw";
    case ORR_TYPE_COLOR:
        return "rgba";
    default:
        return "";
    }
}

constexpr orr_field float_field{.type = ORR_TYPE_F32};

/// Calls `visit` with a zero of the field's type, if that is a whole number.
template <class Visit> void if_integer(const orr_field& field, const Visit& visit) {
    const auto attempt = [&]<class... T>(T... zero) {
        ((field.type == detail::type_code<T> ? visit(zero) : void()), ...);
    };
    attempt(std::int8_t{}, std::uint8_t{}, std::int16_t{}, std::uint16_t{}, std::int32_t{},
            std::uint32_t{}, std::int64_t{}, std::uint64_t{});
}

Tagged value_of(World world, const orr_field& field, const std::byte* bytes) {
    switch (field.type) {
    case ORR_TYPE_BOOL:
        return Tagged(load<std::uint8_t>(bytes) != 0);
    case ORR_TYPE_F32:
        return Tagged(double{load<float>(bytes)});
    case ORR_TYPE_F64:
        return Tagged(load<double>(bytes));
    case ORR_TYPE_VEC3:
        return Tagged(widen(load<Vec3>(bytes)));
    case ORR_TYPE_DVEC3:
        return Tagged(load<DVec3>(bytes));
    case ORR_TYPE_ENUM: {
        const std::vector names = split_names(view(field.enumerators));
        const auto index = load<std::uint32_t>(bytes);
        return index < names.size() ? Tagged(world.store(names[index])) : Tagged();
    }
    case ORR_TYPE_ENTITY:
        return Tagged(load<Entity>(bytes));
    case ORR_TYPE_TEXT:
    case ORR_TYPE_RESOURCE:
        return Tagged(load<Text>(bytes));
    case ORR_TYPE_TAGGED:
        return load<Tagged>(bytes);
    default:
        Tagged value;
        if_integer(field, [&]<class T>(T /*zero*/) {
            value = Tagged(static_cast<std::int64_t>(load<T>(bytes)));
        });
        return value;
    }
}

bool put_integer(const orr_field& field, std::byte* bytes, std::int64_t value) {
    bool fits = false;
    if_integer(field, [&]<class T>(T /*zero*/) {
        fits = sizeof(T) == sizeof value || std::in_range<T>(value);
        if (fits) {
            put(bytes, static_cast<T>(value));
        }
    });
    return fits;
}

bool put_enumerator(const orr_field& field, std::byte* bytes, std::string_view name) {
    const std::vector names = split_names(view(field.enumerators));
    const auto found = std::ranges::find(names, name);
    if (found != names.end()) {
        put(bytes, static_cast<std::uint32_t>(found - names.begin()));
    }
    return found != names.end();
}

/// Returns false, and writes nothing, if the field cannot hold the value.
bool put_value(World world, const orr_field& field, std::byte* bytes, Tagged value) {
    const auto put_if = [&](std::uint32_t tag, const auto& converted) {
        if (value.tag() == tag) {
            put(bytes, converted);
        }
        return value.tag() == tag;
    };
    if (value.tag() == ORR_TAG_INTEGER &&
        (field.type == ORR_TYPE_F32 || field.type == ORR_TYPE_F64)) {
        value = Tagged(static_cast<double>(value.integer()));
    }
    switch (field.type) {
    case ORR_TYPE_BOOL:
        return put_if(ORR_TAG_BOOL, value.boolean());
    case ORR_TYPE_F32:
        return put_if(ORR_TAG_NUMBER, static_cast<float>(value.number()));
    case ORR_TYPE_F64:
        return put_if(ORR_TAG_NUMBER, value.number());
    case ORR_TYPE_VEC3:
        return put_if(ORR_TAG_VECTOR, narrow(value.vector()));
    case ORR_TYPE_DVEC3:
        return put_if(ORR_TAG_VECTOR, value.vector());
    case ORR_TYPE_ENUM:
        return value.tag() == ORR_TAG_TEXT &&
               put_enumerator(field, bytes, world.text(value.text()));
    case ORR_TYPE_ENTITY:
        return put_if(ORR_TAG_ENTITY, value.entity());
    case ORR_TYPE_TEXT:
    case ORR_TYPE_RESOURCE:
        return put_if(ORR_TAG_TEXT, value.text());
    case ORR_TYPE_TAGGED:
        return put_if(value.tag(), value);
    default:
        return value.tag() == ORR_TAG_INTEGER && put_integer(field, bytes, value.integer());
    }
}

std::string map_entries(std::string_view entries, const std::function<Entity(Entity)>& change) {
    std::string mapped;
    while (!entries.empty()) {
        const TableItem key = take_item(entries);
        TableItem value = take_item(entries);
        std::string content;
        if (value.tag == ORR_TAG_TABLE) {
            value.content = content = map_entries(value.content, change);
        } else if (value.tag == ORR_TAG_ENTITY) {
            value.content = content = TableItem::of(value.tag, change(value.as<Entity>())).content;
        }
        if (key.tag == ORR_TAG_ENTITY) {
            set_entry(mapped, TableItem::of(key.tag, change(key.as<Entity>())), value);
        } else {
            append_item(mapped, key);
            append_item(mapped, value);
        }
    }
    return mapped;
}

struct ValueLister {
    World world;
    std::vector<KeptField>* out;

    void add(std::string_view path, Tagged value) const {
        out->push_back({world.store(path), value});
    }

    /// `shape` is `path` without its indices.
    void list_struct(const orr_layout& layout, const std::byte* bytes, std::string_view path,
                     std::string_view shape) const {
        for (const orr_field& field : fields_of(layout)) {
            if (field.type != ORR_TYPE_PADDING) {
                list_field(field, bytes + field.offset, joined(path, view(field.name)),
                           joined(shape, view(field.name)));
            }
        }
    }

    void list_field(const orr_field& field, const std::byte* bytes, const std::string& path,
                    std::string_view shape) const {
        if (field.storage == ORR_STORAGE_SINGLE) {
            list_element(field, bytes, path, shape);
            return;
        }
        const std::vector elements = elements_of(world, field, bytes, shape);
        add(path, Tagged(static_cast<std::int64_t>(elements.size())));
        for (std::size_t index = 0; index < elements.size(); ++index) {
            list_element(field, elements[index], indexed(path, index), shape);
        }
    }

    void list_element(const orr_field& field, const std::byte* bytes, const std::string& path,
                      std::string_view shape) const {
        if (field.type == ORR_TYPE_STRUCT) {
            list_struct(*field.nested, bytes, path, shape);
        } else if (const std::string_view parts = parts_of(field); !parts.empty()) {
            for (std::size_t part = 0; part < parts.size(); ++part) {
                add(joined(path, parts.substr(part, 1)),
                    value_of(world, float_field, bytes + part * sizeof(float)));
            }
        } else {
            add(path, value_of(world, field, bytes));
        }
    }
};

} // namespace

std::vector<const std::byte*> elements_of(World world, const orr_field& field,
                                          const std::byte* bytes, std::string_view table) {
    const orr_state& state = world.abi();
    std::vector<const std::byte*> elements;
    if (field.storage == ORR_STORAGE_OWNED) {
        const auto run = load<orr_run>(bytes);
        const orr_table runs = state.find_table(&state, to_abi(table));
        for (std::uint32_t row = run.first; row < run.first + run.count; ++row) {
            elements.push_back(static_cast<const std::byte*>(state.read_row(&state, runs, row)));
        }
        return elements;
    }

    const std::span all = field.storage == ORR_STORAGE_BLOB
                              ? view(state.read_blob(&state, load<orr_blob>(bytes)))
                              : std::span(bytes, orr_field_size(&field));
    const std::size_t size = orr_element_size(&field);
    for (std::size_t at = 0; size != 0 && at + size <= all.size(); at += size) {
        elements.push_back(&all[at]);
    }
    return elements;
}

Tagged map_entities(World world, Tagged value, const std::function<Entity(Entity)>& change) {
    if (value.tag() == ORR_TAG_TABLE) {
        return Tagged::table(world.store(map_entries(world.text(value.entries()), change)));
    }
    return value.tag() == ORR_TAG_ENTITY ? Tagged(change(value.entity())) : value;
}

void list_values(World world, std::string_view component, const orr_layout& layout,
                 const std::byte* row, std::vector<KeptField>& out) {
    const ValueLister lister{world, &out};
    lister.add(component, {});
    lister.list_struct(layout, row, component, component);
}

ValueWriter::Place ValueWriter::Place::inner(std::uint32_t by, std::string inner_path) const {
    return {bytes + by, std::move(inner_path), shape, table, row, offset + by};
}

ValueWriter::ValueWriter(World world, std::span<const KeptField> fields, const NewIds& ids)
    : world_(world), ids_(&ids) {
    for (const KeptField& field : fields) {
        unused_.emplace(world.text(field.path), field.value);
    }
}

void ValueWriter::fill_row(std::string_view component, orr_table table, std::uint32_t row,
                           const orr_layout& layout) {
    const std::string name(component);
    unused_.erase(name);
    const orr_state& state = world_.abi();
    fill_struct(layout, {static_cast<std::byte*>(state.write_row(&state, table, row)), name, name,
                         table, row});
}

void ValueWriter::list_unused(std::set<std::string>& paths) const {
    for (const auto& [path, value] : unused_) {
        paths.insert(path.substr(0, path.find('[')));
    }
}

void ValueWriter::fill_struct(const orr_layout& layout, const Place& place) {
    for (const orr_field& field : fields_of(layout)) {
        std::vector names = split_names(view(field.former_names));
        names.insert(names.begin(), view(field.name));
        const auto kept = std::ranges::find_if(
            names, [&](std::string_view name) { return has_any_under(joined(place.path, name)); });
        if (field.type != ORR_TYPE_PADDING && kept != names.end()) {
            Place inner = place.inner(field.offset, joined(place.path, *kept));
            inner.shape = joined(place.shape, view(field.name));
            fill_field(field, inner);
        }
    }
}

void ValueWriter::fill_field(const orr_field& field, const Place& place) {
    if (field.storage == ORR_STORAGE_SINGLE) {
        // The number under a list's own path is its length, and no value.
        if (!has_any_under(indexed(place.path, 0))) {
            fill_element(field, place);
        }
        return;
    }
    const std::optional<std::uint32_t> count = take_count(place.path);
    if (!count) {
        return;
    }
    if (field.storage == ORR_STORAGE_BLOB) {
        fill_blob(field, place, *count);
    } else if (field.storage == ORR_STORAGE_OWNED) {
        fill_run(field, place, *count);
    } else {
        for (std::uint32_t index = 0; index < std::min(*count, field.count); ++index) {
            fill_element(field,
                         place.inner(index * orr_element_size(&field), indexed(place.path, index)));
        }
    }
}

void ValueWriter::fill_blob(const orr_field& field, const Place& place, std::uint32_t count) {
    const std::size_t size = orr_element_size(&field);
    std::vector<std::byte> content(count * size);
    for (std::size_t index = 0; index < count && size != 0; ++index) {
        std::byte* element = &content[index * size];
        if (field.type == ORR_TYPE_STRUCT && field.nested->defaults != nullptr) {
            std::memcpy(element, field.nested->defaults, size);
        }
        fill_element(field, {element, indexed(place.path, index), place.shape});
    }
    put(place.bytes, world_.store(std::span<const std::byte>(content)));
}

void ValueWriter::fill_run(const orr_field& field, const Place& place, std::uint32_t count) {
    const orr_state& state = world_.abi();
    call(state, &orr_state::resize_owned, place.table, place.row, place.offset, count);
    const orr_table runs = state.find_table(&state, to_abi(place.shape));
    const std::uint32_t first = load<orr_run>(place.bytes).first;
    for (std::uint32_t index = 0; index < count; ++index) {
        auto* element = static_cast<std::byte*>(state.write_row(&state, runs, first + index));
        fill_element(field,
                     {element, indexed(place.path, index), place.shape, runs, first + index});
    }
}

void ValueWriter::fill_element(const orr_field& field, const Place& place) {
    if (field.type == ORR_TYPE_STRUCT) {
        fill_struct(*field.nested, place);
    } else if (const std::string_view parts = parts_of(field); !parts.empty()) {
        for (std::size_t part = 0; part < parts.size(); ++part) {
            fill_value(float_field, place.bytes + part * sizeof(float),
                       joined(place.path, parts.substr(part, 1)));
        }
    } else {
        fill_value(field, place.bytes, place.path);
    }
}

void ValueWriter::fill_value(const orr_field& field, std::byte* bytes, const std::string& path) {
    const auto found = unused_.find(path);
    if (found == unused_.end()) {
        return;
    }
    const Tagged value = map_entities(world_, found->second, [this](Entity entity) {
        return ids_->contains(entity) ? ids_->at(entity) : entity;
    });
    if (put_value(world_, field, bytes, value)) {
        unused_.erase(found);
    }
}

bool ValueWriter::has_any_under(const std::string& path) const {
    const std::string prefix = path + '.';
    const auto next = unused_.lower_bound(prefix);
    return unused_.contains(path) || (next != unused_.end() && next->first.starts_with(prefix));
}

/// A whole number is a list's length only if that list's last element is there.
std::optional<std::uint32_t> ValueWriter::take_count(const std::string& path) {
    const auto found = unused_.find(path);
    if (found == unused_.end() || found->second.tag() != ORR_TAG_INTEGER) {
        return std::nullopt;
    }
    const auto count = static_cast<std::uint64_t>(found->second.integer());
    if (count > unused_.size() || (count != 0 && !has_any_under(indexed(path, count - 1)))) {
        return std::nullopt;
    }
    unused_.erase(found);
    return static_cast<std::uint32_t>(count);
}

} // namespace orrery::streaming
