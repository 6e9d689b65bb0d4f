#pragma once

#include <orrery/abi/migration.h>
#include <orrery/reflect.hpp>

#include <cstring>
#include <optional>
#include <string_view>

namespace orrery {

/// A stored row that today's layout does not match. <orrery/abi/migration.h> has the rules.
///
///     void migrate(const orrery::Migration& old) {
///         if (auto* wheel = old.row<Wheel>()) {
///             wheel->radius = old.take<float>("diameter").value_or(2 * wheel->radius) / 2;
///         }
///     }
class Migration {
public:
    explicit Migration(const orr_migration& migration) : migration_(&migration) {}

    [[nodiscard]] std::string_view table() const { return view(migration_->table); }

    /// Null unless the row is of `T`'s table.
    template <class T> [[nodiscard]] T* row() const {
        return table() == view(schema_of<T>.name) ? static_cast<T*>(migration_->row) : nullptr;
    }

    /// Empty if that field is not left over. Throws if it is, and was not stored as a `T`.
    template <class T> [[nodiscard]] std::optional<T> take(std::string_view field) const {
        const orr_field* stored = nullptr;
        const void* bytes = migration_->take(migration_, to_abi(field), &stored);
        if (bytes == nullptr) {
            return std::nullopt;
        }
        const orr_field wanted = detail::field<T>(field, 0, {});
        if (stored->type != wanted.type || stored->storage != wanted.storage ||
            orr_field_size(stored) != sizeof(T)) {
            throw Error("the field \"" + std::string(field) + "\" was stored as another type");
        }
        T value;
        std::memcpy(&value, bytes, sizeof value);
        return value;
    }

    /// Lets a field's values go.
    void drop(std::string_view field) const {
        const orr_field* stored = nullptr;
        migration_->take(migration_, to_abi(field), &stored);
    }

private:
    const orr_migration* migration_;
};

} // namespace orrery
