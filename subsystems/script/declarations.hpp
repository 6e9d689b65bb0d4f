// The tables that a Lua plugin declares, as schemas.
#pragma once

#include "runtime.hpp"

#include <deque>
#include <string>
#include <vector>

namespace orrery::script {

class Declarations {
public:
    /// Reads `components`, `singletons` and `events` of the table at `module`.
    void read(Runtime& runtime, int module);

    /// They live as long as this does.
    [[nodiscard]] const std::vector<const orr_schema*>& schemas() const { return schemas_; }

private:
    struct Declared {
        std::vector<orr_field> fields;
        std::vector<std::byte> defaults;
        orr_layout layout{};
        orr_schema schema{};
    };

    void read_table(Runtime& runtime, std::string_view name, std::uint32_t kind, int fields);
    void read_field(Runtime& runtime, Declared& table, const std::string& label,
                    std::string_view name, int value);
    void read_options(Runtime& runtime, orr_field& field, const std::string& label, int options);
    static void pad(Declared& table, std::size_t alignment);
    orr_str keep(std::string_view text) { return to_abi(texts_.emplace_back(text)); }

    std::deque<std::string> texts_;
    std::deque<Declared> tables_;
    std::vector<const orr_schema*> schemas_;
};

} // namespace orrery::script
