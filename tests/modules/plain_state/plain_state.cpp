// A second state subsystem, which shares no source with the real one: maps, whole copies, and a
// full rehash each time. That it gives the same hashes shows that the interface says all that a
// hash depends on.
#include "state.hpp"

#include <orrery/plugin.hpp>

namespace plain {
namespace {

using orrery::method;

/// The calls of `orr_state_control`, which documents them.
class Control {
public:
    Control(Store& store, Scope& scope) : store_(&store), scope_(&scope) {}

    void begin(const orr_scope* scope) { scope_->begin(*scope); }
    void commit(orr_violation* violation) { scope_->end(true, checks_finite_, *violation); }
    void abandon(orr_violation* violation) { scope_->end(false, false, *violation); }

    void begin_tick() {
        const std::uint64_t next = store_->tick() + 1;
        std::memcpy(store_->clock->open(0), &next, sizeof next);
    }

    void end_tick() {
        store_->end_events(
            [this](const orrery::EventBatch& batch) { return batch.tick != store_->tick(); });
    }

    orr_snapshot snapshot() {
        Copy& copy = snapshots_[++newest_];
        for (const Table& table : store_->tables) {
            copy[table.id] = table.blocks;
        }
        return newest_;
    }

    void restore(orr_snapshot snapshot) {
        if (!snapshots_.contains(snapshot)) {
            throw Error("there is no such snapshot");
        }
        const Copy& copy = snapshots_[snapshot];
        std::vector<Entity> before;
        for (const std::uint32_t slot : store_->occupants->present()) {
            before.push_back(store_->entity_at(slot));
        }

        for (Table& table : store_->tables) {
            if (!table.is_local()) {
                table.restore(copy.contains(table.id) ? &copy.at(table.id) : nullptr);
            }
        }
        for (Table& table : store_->tables) {
            for (const Entity entity : before) {
                if (table.is_local() && table.kind == ORR_TABLE_COMPONENT &&
                    !store_->alive(entity)) {
                    table.erase({entity.slot, 1});
                }
            }
        }
        ++store_->cursor;
    }

    void release(orr_snapshot snapshot) { snapshots_.erase(snapshot); }

    std::uint64_t hash() {
        std::uint64_t sum = 0;
        for (const Table& table : store_->tables) {
            sum += table.hash({0, ORR_MAX_ROWS / ORR_BLOCK_ROWS});
        }
        return sum;
    }

    std::uint64_t hash_blocks(orr_table id, orr_run blocks) {
        const Table* table = store_->find(id);
        return table != nullptr ? table->hash(blocks) : 0;
    }

    void retire(orr_table id, bool retired) { store_->retire(id, retired); }
    void validate() { store_->validate(); }
    void set_checks(std::uint32_t checks) { checks_finite_ = (checks & ORR_CHECK_FINITE) != 0; }

    void statistics(orr_state_statistics* out) {
        *out = {.struct_size = out->struct_size,
                .snapshots = static_cast<std::uint32_t>(snapshots_.size()),
                .blobs = store_->blobs.size()};
        const auto count = [out](const Blocks& blocks) {
            for (const auto& [number, block] : blocks) {
                out->bytes += block.rows.size();
            }
        };
        for (const Table& table : store_->tables) {
            count(table.blocks);
        }
        for (const auto& [number, copy] : snapshots_) {
            for (const auto& [id, blocks] : copy) {
                count(blocks);
            }
        }
    }

private:
    using Copy = std::map<orr_table, Blocks>;

    Store* store_;
    Scope* scope_;
    std::map<orr_snapshot, Copy> snapshots_;
    orr_snapshot newest_ = 0;
    bool checks_finite_ = false;
};

orr_state table_of(State& state) {
    auto table = orrery::table_for<orr_state>(state);
    table.add_table = method<&State::add_table>;
    table.find_table = method<&State::find_table>;
    table.table_count = method<&State::table_count>;
    table.schema = method<&State::schema>;
    table.row_count = method<&State::row_count>;
    table.next_view = method<&State::next_view>;
    table.read_row = method<&State::read_row>;
    table.write_row = method<&State::write_row>;
    table.gather = method<&State::gather>;
    table.scatter = method<&State::scatter>;
    table.put_rows = method<&State::put_rows>;
    table.erase_rows = method<&State::erase_rows>;
    table.find_gap = method<&State::find_gap>;
    table.resize_owned = method<&State::resize_owned>;
    table.spawn = method<&State::spawn>;
    table.despawn = method<&State::despawn>;
    table.attach = method<&State::attach>;
    table.detach = method<&State::detach>;
    table.emit = method<&State::emit>;
    table.watch = method<&State::watch>;
    table.is_alive = method<&State::is_alive>;
    table.entity_at = method<&State::entity_at>;
    table.find_entity = method<&State::find_entity>;
    table.children = method<&State::children>;
    table.world_transform = method<&State::world_transform>;
    table.store_blob = method<&State::store_blob>;
    table.read_blob = method<&State::read_blob>;
    table.change_cursor = method<&State::change_cursor>;
    table.changed_since = method<&State::changed_since>;
    table.push_access = method<&State::push_access>;
    table.pop_access = method<&State::pop_access>;
    table.settle = method<&State::settle>;
    return table;
}

orr_state_control table_of(Control& control) {
    auto table = orrery::table_for<orr_state_control>(control);
    table.begin = method<&Control::begin>;
    table.commit = method<&Control::commit>;
    table.abandon = method<&Control::abandon>;
    table.begin_tick = method<&Control::begin_tick>;
    table.end_tick = method<&Control::end_tick>;
    table.snapshot = method<&Control::snapshot>;
    table.restore = method<&Control::restore>;
    table.release = method<&Control::release>;
    table.hash = method<&Control::hash>;
    table.hash_blocks = method<&Control::hash_blocks>;
    table.validate = method<&Control::validate>;
    table.set_checks = method<&Control::set_checks>;
    table.statistics = method<&Control::statistics>;
    table.retire = method<&Control::retire>;
    return table;
}

class PlainState {
public:
    using Provides = orrery::Interfaces<orr_state, orr_state_control>;

    explicit PlainState(orrery::Setup& setup) : scope_(store_, setup.jobs()) {
        setup.provide(state_table_);
        setup.provide(control_table_);
    }

private:
    Store store_;
    Scope scope_;
    State state_{store_, scope_};
    Control control_{store_, scope_};
    orr_state state_table_ = table_of(state_);
    orr_state_control control_table_ = table_of(control_);
};

} // namespace
} // namespace plain

ORRERY_PLUGIN(plain::PlainState, "plain_state", "1.0.0");
