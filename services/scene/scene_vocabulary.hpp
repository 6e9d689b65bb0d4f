// What a document needs to know of components and singletons, which only running modules can tell.
#pragma once

#include "reflection/value.hpp"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace orrery {

class WorldReader;

/// It outlives the world that it was taken from. Of a table that it lacks it knows no defaults, and
/// takes only `parent` and `{ entity = NAME }` for references.
class SceneVocabulary {
public:
    using Renamer = std::function<std::string(const std::string& name)>;

    SceneVocabulary() = default;
    explicit SceneVocabulary(const WorldReader& reader);

    /// Its fields are in their declared order. Null if the table is unknown.
    [[nodiscard]] Value defaults(std::string_view table) const;

    /// An entity or the settings, with each name of an entity that their fields hold replaced.
    [[nodiscard]] Value with_references(const Value& tables, const Renamer& rename) const;

private:
    struct Table {
        Value defaults;
        Value shape; ///< A table for a struct; true for an entity; null for a tagged value.
    };

    std::map<std::string, Table, std::less<>> tables_;
};

/// `value`, less those fields of `touched` that `implied` gives anyway. Nothing if none is left.
std::optional<Value> without_implied(const Value& value, const Value& touched,
                                     const Value& implied);

/// With its fields in the order of the defaults', at any depth.
Value in_order(const Value& value, const Value& defaults);

} // namespace orrery
