#include "state_interface.hpp"

#include "query.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

namespace orrery::state {

StateInterface::StateInterface(Store& store)
    : store_(&store), permissions_(&store.permissions), abi_(table_for<orr_state>(*this)) {
    abi_.add_table = method<&StateInterface::add_table>;
    abi_.find_table = method<&StateInterface::find_table>;
    abi_.table_count = method<&StateInterface::table_count>;
    abi_.schema = method<&StateInterface::schema>;
    abi_.row_count = method<&StateInterface::row_count>;
    abi_.next_view = method<&StateInterface::next_view>;
    abi_.read_row = method<&StateInterface::read_row>;
    abi_.write_row = method<&StateInterface::write_row>;
    abi_.gather = method<&StateInterface::gather>;
    abi_.scatter = method<&StateInterface::scatter>;
    abi_.put_rows = method<&StateInterface::put_rows>;
    abi_.erase_rows = method<&StateInterface::erase_rows>;
    abi_.find_gap = method<&StateInterface::find_gap>;
    abi_.resize_owned = method<&StateInterface::resize_owned>;
    abi_.spawn = method<&StateInterface::spawn>;
    abi_.despawn = method<&StateInterface::despawn>;
    abi_.attach = method<&StateInterface::attach>;
    abi_.detach = method<&StateInterface::detach>;
    abi_.emit = method<&StateInterface::emit>;
    abi_.watch = method<&StateInterface::watch>;
    abi_.is_alive = method<&StateInterface::is_alive>;
    abi_.entity_at = method<&StateInterface::entity_at>;
    abi_.find_entity = method<&StateInterface::find_entity>;
    abi_.children = method<&StateInterface::children>;
    abi_.world_transform = method<&StateInterface::world_transform>;
    abi_.store_blob = method<&StateInterface::store_blob>;
    abi_.read_blob = method<&StateInterface::read_blob>;
    abi_.change_cursor = method<&StateInterface::change_cursor>;
    abi_.changed_since = method<&StateInterface::changed_since>;
    abi_.push_access = method<&StateInterface::push_access>;
    abi_.pop_access = method<&StateInterface::pop_access>;
    abi_.settle = method<&StateInterface::settle>;
}

void StateInterface::add_table(const orr_schema* schema, orr_table* id) {
    if (permissions_->in_scope() && store_->tables.find(view(schema->name)) == nullptr) {
        throw Error("the table " + std::string(view(schema->name)) +
                    " can only be added between ticks");
    }
    *id = store_->tables.add(*schema).id();
}

orr_table StateInterface::find_table(std::string_view name) const {
    const Table* table = store_->tables.find(name);
    return table != nullptr ? table->id() : 0;
}

std::uint32_t StateInterface::table_count() const {
    return static_cast<std::uint32_t>(store_->tables.all().size());
}

const orr_schema* StateInterface::schema(orr_table id) const {
    const Table* table = store_->tables.find(id);
    return table != nullptr ? &table->schema() : nullptr;
}

void StateInterface::watch(orr_table component, orr_table* changes) {
    Table* table = store_->tables.find(component);
    if (table == nullptr || permissions_->in_scope()) {
        throw Error("a table must exist to be watched, and be asked for while the module starts");
    }
    *changes = store_->tables.watch(*table).id();
}

bool StateInterface::next_view(orr_query* query, orr_view* view) {
    return state::next_view(*permissions_, *query, *view);
}

std::uint32_t StateInterface::row_count(orr_table id) {
    const Table* table = permissions_->to_read(id);
    return table != nullptr ? table->row_count() : 0;
}

const std::byte* StateInterface::read_row(orr_table id, std::uint32_t row) {
    const Table* table = permissions_->to_read(id);
    return table != nullptr ? table->read(row) : nullptr;
}

std::byte* StateInterface::write_row(orr_table id, std::uint32_t row) {
    Table* table = permissions_->to_open(id);
    return table != nullptr && table->read(row) != nullptr ? table->write(row) : nullptr;
}

void StateInterface::gather(orr_table id, const std::uint32_t* rows, std::uint32_t count,
                            std::byte* out) {
    const Table* table = permissions_->to_read(id);
    if (table == nullptr) {
        return;
    }
    const std::size_t size = table->row_bytes();
    for (const std::uint32_t row : std::span(rows, count)) {
        if (const std::byte* bytes = table->read(row)) {
            std::memcpy(out, bytes, size);
        } else {
            std::memset(out, 0, size);
        }
        out += size;
    }
}

void StateInterface::scatter(orr_table id, const std::uint32_t* rows, std::uint32_t count,
                             const std::byte* values) {
    Table* table = permissions_->to_open(id);
    if (table == nullptr) {
        return;
    }
    const std::size_t size = table->row_bytes();
    for (const std::uint32_t row : std::span(rows, count)) {
        const std::byte* old = table->read(row);
        if (old != nullptr && std::memcmp(old, values, size) != 0) {
            if (table->owned_fields().empty()) {
                std::memcpy(table->write(row), values, size);
            } else {
                table->put({row, 1}, values, 0);
            }
        }
        values += size;
    }
}

Table& StateInterface::numbered_table(orr_table id, orr_run run) {
    Table& table = permissions_->to_change(id);
    if (!permissions_->loading() && (table.schema().kind != ORR_TABLE_ROWS || table.is_guarded())) {
        throw Error("rows cannot be put into " + table.name() +
                    " or erased from it by number; attach a component, or emit an event");
    }
    if (!fits(run)) {
        throw Error("the rows of " + table.name() + " must be numbered below " +
                    std::to_string(ORR_MAX_ROWS));
    }
    return table;
}

void StateInterface::put_rows(orr_table id, orr_run run, const std::byte* values) {
    Table& table = numbered_table(id, run);
    const std::size_t stride = values != nullptr ? table.row_bytes() : 0;
    values = values != nullptr ? values : table.layout().defaults();
    if (permissions_->loading()) {
        table.put_bytes(run, values, stride);
    } else {
        table.put(run, values, stride);
    }
}

void StateInterface::erase_rows(orr_table id, orr_run run) {
    Table& table = numbered_table(id, run);
    if (permissions_->loading()) {
        table.erase_bytes(run);
    } else {
        table.erase(run);
    }
}

std::uint32_t StateInterface::find_gap(orr_table id, std::uint32_t count) {
    Table* table = permissions_->to_read(id);
    return table != nullptr ? table->find_gap(count) : 0;
}

void StateInterface::resize_owned(orr_table id, std::uint32_t row, std::uint32_t offset,
                                  std::uint32_t count) {
    Table& table = permissions_->to_change(id);
    const auto field = std::ranges::find(table.owned_fields(), offset, &OwnedField::offset);
    if (field == table.owned_fields().end()) {
        throw Error(table.name() + " has no owned field at offset " + std::to_string(offset));
    }
    if (table.read(row) == nullptr) {
        throw Error(table.name() + " has no row " + std::to_string(row) +
                    "; a component arrives when the system that attached it ends");
    }
    table.resize_owned(row, *field, count);
}

bool StateInterface::changed_since(orr_table id, std::uint64_t cursor, std::uint32_t from,
                                   orr_run* changed) {
    const Table* table = permissions_->to_read(id);
    if (table == nullptr) {
        return false;
    }
    const PageTree& pages = table->pages();
    const std::uint32_t first = pages.next_changed(from >> pages.page_shift(), cursor);
    if (first == no_page) {
        return false;
    }
    std::uint32_t end = first + 1;
    while (pages.next_changed(end, cursor) == end) {
        ++end;
    }
    changed->first = std::max(first << pages.page_shift(), from / block_rows * block_rows);
    changed->count = (end << pages.page_shift()) - changed->first;
    return true;
}

void StateInterface::spawn(std::uint32_t count, orr_entity* entities) {
    permissions_->to_change(store_->entities.occupants().id());
    store_->entities.spawn({entities, count});
}

void StateInterface::despawn(orr_entity entity) {
    store_->barrier.despawn(from_abi(entity));
}

void StateInterface::attach(orr_table id, const orr_entity* entities, std::uint32_t count,
                            const std::byte* values, std::uint32_t stride) {
    store_->barrier.attach(id, {entities, count}, values, stride);
}

void StateInterface::detach(orr_table id, orr_entity entity) {
    store_->barrier.detach(id, from_abi(entity));
}

void StateInterface::emit(orr_table id, const std::byte* events, std::uint32_t count) {
    store_->barrier.emit(id, events, count);
}

bool StateInterface::is_alive(orr_entity entity) const {
    return store_->entities.alive(from_abi(entity));
}

orr_entity StateInterface::entity_at(std::uint32_t slot) const {
    return to_abi(store_->entities.entity_at(slot));
}

orr_entity StateInterface::find_entity(std::string_view name) {
    return to_abi(store_->entities.find(name));
}

std::uint32_t StateInterface::children(orr_entity parent, orr_entity* children,
                                       std::uint32_t capacity) {
    const std::vector<Entity> all = store_->entities.children(from_abi(parent));
    for (std::uint32_t i = 0; i < capacity && i < all.size(); ++i) {
        children[i] = to_abi(all[i]);
    }
    return static_cast<std::uint32_t>(all.size());
}

void StateInterface::world_transform(orr_entity entity, orr_transform* out) {
    const bool allowed = permissions_->to_read(store_->entities.transforms().id()) != nullptr;
    *out = std::bit_cast<orr_transform>(allowed ? store_->entities.world_transform(from_abi(entity))
                                                : Transform{});
}

orr_blob StateInterface::store_blob(orr_bytes content) {
    return store_->blobs.store(view(content));
}

orr_bytes StateInterface::read_blob(orr_blob blob) const {
    const std::span<const std::byte> content = store_->blobs.read(blob);
    return {content.data(), content.size()};
}

std::uint64_t StateInterface::change_cursor() const {
    return store_->tables.ledger().epoch;
}

void StateInterface::push_access(const orr_access* access) {
    permissions_->push(*access);
}

void StateInterface::pop_access() {
    permissions_->pop();
}

void StateInterface::settle() {
    store_->barrier.settle();
}

} // namespace orrery::state
