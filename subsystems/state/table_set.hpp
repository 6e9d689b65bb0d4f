#pragma once

#include "table.hpp"

#include <orrery/reflect.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::state {

/// All the tables of one world. The standard ones are there from the start.
class TableSet {
public:
    TableSet();

    /// Returns the table of that name if it has the same layout, and throws if it has another.
    Table& add(const orr_schema& schema);

    /// Returns the event table that hears of the component's changes, and adds it if it is new.
    Table& watch(Table& component);

    /// As <orrery/abi/state_control.h> describes it.
    void retire(orr_table id, bool retired);

    [[nodiscard]] Table* find(std::string_view name) const;
    [[nodiscard]] Table* find(orr_table id) const {
        return id - 1 < tables_.size() ? tables_[id - 1].get() : nullptr;
    }

    /// One of the standard tables.
    template <class T> [[nodiscard]] Table& standard() const {
        return *find(view(schema_of<T>.name));
    }

    [[nodiscard]] const std::vector<std::unique_ptr<Table>>& all() const { return tables_; }
    [[nodiscard]] const std::vector<Table*>& components() const { return components_; }
    [[nodiscard]] const Ledger& ledger() const { return ledger_; }

    /// Ends an epoch, after anything that changed rows. No pointer to rows may be alive.
    void settle();

private:
    Table& insert(const std::string& name, const orr_schema& schema);

    Ledger ledger_;
    std::vector<std::unique_ptr<Table>> tables_;
    std::vector<Table*> components_;
    std::map<std::string, Table*, std::less<>> by_name_;
};

} // namespace orrery::state
