#pragma once

#include "field_step.hpp"
#include "value.hpp"
#include "world_reader.hpp"

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// Turns the file name or recipe that a person typed into a resource's name, or throws.
using ResourceNamer = std::function<std::string(std::string_view typed)>;

/// What the names in a value mean where it was written, as in a prefab. Each is given a string.
class NameScope {
public:
    virtual ~NameScope() = default;

    /// Nothing leaves the name to the world.
    [[nodiscard]] virtual std::optional<Entity> entity(const Value& name) = 0;

    /// The resource's name.
    [[nodiscard]] virtual std::string resource(const Value& typed) = 0;
};

/// A write to the rows of an owned field. It has to wait until the row that owns them exists.
struct OwnedWrite {
    Place place;
    std::vector<Step> steps;
    Value value;
};

/// Puts values into a copy of a row, and holds each to its field's type and range.
class FieldWriter {
public:
    /// `scope`, if it is given, is asked before the world and in place of `name_resource`.
    FieldWriter(WorldReader reader, const ResourceNamer& name_resource, NameScope* scope = nullptr)
        : reader_(reader), name_resource_(&name_resource), scope_(scope) {}

    /// Sets what `steps` lead to from `place`. A table of values leaves the fields that it does not
    /// name as they are. Throws a `ValueError`, and may leave the copy half written.
    void write(const Place& place, std::byte* row, Steps steps, const Value& value);

    [[nodiscard]] const std::vector<OwnedWrite>& owned_writes() const { return owned_writes_; }

private:
    void write_below(const Place& place, std::byte* row, Steps steps, const Value& value);
    void write_struct(const Place& place, std::byte* row, const Value& value);
    void write_elements(const Place& place, std::byte* row, const Value& value);
    void write_blob(const Place& place, std::byte* row, Steps steps, const Value& value);
    void write_scalar(const Place& place, std::byte* bytes, const Value& value) const;
    [[nodiscard]] Entity to_entity(const Place& place, const Value& value) const;
    [[nodiscard]] std::string to_resource(const Place& place, const Value& value) const;

    WorldReader reader_;
    const ResourceNamer* name_resource_;
    NameScope* scope_;
    std::vector<OwnedWrite> owned_writes_;
};

/// Throws a `ValueError` that says what the place must be instead.
[[noreturn]] void refuse_value(const Place& place, const Value& value, std::string_view wanted);

} // namespace orrery
