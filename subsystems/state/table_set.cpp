#include "table_set.hpp"

#include <orrery/components.hpp>
#include <orrery/standard_tables.hpp>

namespace orrery::state {
namespace {

void check_schema(const orr_schema& schema) {
    if (!is_identifier(view(schema.name))) {
        throw Error("its name must be lower-case letters, digits and underscores");
    }
    if (schema.kind > ORR_TABLE_EVENT || schema.layout == nullptr) {
        throw Error("it has no layout, or is not a component, singleton, row or event table");
    }
    if ((schema.flags & ORR_TABLE_RETIRED) != 0) {
        throw Error("it cannot be declared as retired");
    }
    if (schema.kind == ORR_TABLE_EVENT && (schema.flags & ORR_TABLE_LOCAL) != 0) {
        throw Error("an event table cannot be local");
    }
}

void check_same(const Table& table, const orr_schema& schema) {
    std::string difference = table.layout().difference(RowLayout(*schema.layout));
    if (table.schema().kind != schema.kind || table.schema().flags != schema.flags) {
        difference = "they are different kinds of table";
    }
    if (!difference.empty()) {
        throw Error("it is declared twice, and " + difference);
    }
}

void check_event_owns_nothing(const orr_schema& schema) {
    const RowLayout layout(*schema.layout);
    for (const Leaf& leaf : layout.leaves()) {
        if (leaf.field->storage == ORR_STORAGE_OWNED) {
            throw Error("an event cannot own rows; make \"" + leaf.path + "\" an immutable array");
        }
    }
}

} // namespace

TableSet::TableSet() {
    for (const orr_schema* schema : standard_tables) {
        add(*schema);
    }
}

Table& TableSet::add(const orr_schema& schema) {
    const std::string name(view(schema.name));
    try {
        check_schema(schema);
        if (Table* existing = find(name)) {
            check_same(*existing, schema);
            return *existing;
        }
        if (schema.kind == ORR_TABLE_EVENT) {
            check_event_owns_nothing(schema);
        }
        Table& table = insert(name, schema);
        settle();
        return table;
    } catch (const Error& error) {
        throw Error("table \"" + name + "\": " + error.what());
    }
}

Table& TableSet::watch(Table& component) {
    if (component.schema().kind != ORR_TABLE_COMPONENT || component.is_local() ||
        &component == &standard<Occupant>()) {
        throw Error("only a component of the world can be watched, and " + component.name() +
                    " is not one");
    }
    if (component.changes() == nullptr) {
        orr_schema schema = schema_of<Change>;
        schema.kind = ORR_TABLE_EVENT;
        component.report_changes_to(&insert(component.name() + ".changes", schema));
    }
    return *component.changes();
}

Table& TableSet::insert(const std::string& name, const orr_schema& schema) {
    if (find(name) != nullptr) {
        throw Error("the name " + name + " is taken");
    }
    const auto id = static_cast<orr_table>(tables_.size() + 1);
    Table& table = *tables_.emplace_back(std::make_unique<Table>(id, name, schema, ledger_));
    by_name_.emplace(name, &table);
    if (schema.kind == ORR_TABLE_COMPONENT) {
        components_.push_back(&table);
    }

    for (const Leaf& leaf : table.layout().leaves()) {
        if (leaf.field->storage == ORR_STORAGE_OWNED) {
            const std::string owned_name = name + '.' + leaf.path;
            const orr_schema owned{sizeof owned,      ORR_TABLE_OWNED, {}, schema.flags, 0,
                                   leaf.field->nested};
            Table* rows = find(owned_name);
            table.add_owned_field(
                {leaf.offset, rows != nullptr ? rows : &insert(owned_name, owned)});
        }
    }
    return table;
}

void TableSet::retire(orr_table id, bool retired) {
    Table* table = find(id);
    if (table == nullptr || id <= standard_tables.size()) {
        throw Error("table number " + std::to_string(id) + " is unknown, or is a standard table");
    }
    if (table->is_retired() == retired) {
        return;
    }
    const std::string& name = table->name();
    if (retired) {
        by_name_.erase(name);
    } else if (!by_name_.emplace(name, table).second) {
        throw Error("the name " + name + " is taken");
    }
    table->set_retired(retired);

    if (table->schema().kind == ORR_TABLE_EVENT && name.ends_with(".changes")) {
        for (Table* component : components_) {
            if (retired ? component->changes() == table
                        : component == find(name.substr(0, name.find('.')))) {
                component->report_changes_to(retired ? nullptr : table);
            }
        }
    }
}

Table* TableSet::find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found != by_name_.end() ? found->second : nullptr;
}

void TableSet::settle() {
    for (PageTree* pages : ledger_.unsettled) {
        pages->settle();
    }
    ledger_.unsettled.clear();
    ++ledger_.epoch;
}

} // namespace orrery::state
