#include "history.hpp"

#include <orrery/components.hpp>

#include <cstring>

namespace orrery::state {

History::~History() {
    while (!snapshots_.empty()) {
        release(snapshots_.begin()->first);
    }
}

orr_snapshot History::take() {
    Roots& roots = snapshots_[++newest_];
    roots.reserve(tables_->all().size());
    for (const auto& table : tables_->all()) {
        roots.push_back(table->is_local() ? nullptr : table->pages().share());
    }
    return newest_;
}

void History::restore(orr_snapshot snapshot) {
    const auto found = snapshots_.find(snapshot);
    if (found == snapshots_.end()) {
        throw Error("there is no snapshot " + std::to_string(snapshot) +
                    "; it may have been released");
    }
    const Roots& roots = found->second;
    drop_orphaned_local_rows(roots);
    for (const auto& table : tables_->all()) {
        if (table->is_local()) {
            continue;
        }
        if (table->id() <= roots.size()) {
            table->restore(roots[table->id() - 1]);
        } else {
            table->reset();
        }
    }
    tables_->settle();
}

void History::drop_orphaned_local_rows(const Roots& roots) {
    const Table& occupants = tables_->standard<Occupant>();
    const Root& restored = *roots[occupants.id() - 1];
    if (&restored == occupants.pages().root()) {
        return;
    }
    for (Table* table : tables_->components()) {
        if (!table->is_local()) {
            continue;
        }
        table->each_row([&](std::uint32_t slot, const std::byte*) {
            const std::byte* then = occupants.read(restored, slot);
            if (then == nullptr || std::memcmp(then, occupants.read(slot), sizeof(Occupant)) != 0) {
                table->erase({slot, 1});
            }
        });
    }
}

void History::release(orr_snapshot snapshot) {
    const auto found = snapshots_.find(snapshot);
    if (found == snapshots_.end()) {
        return;
    }
    for (std::size_t i = 0; i < found->second.size(); ++i) {
        if (found->second[i] != nullptr) {
            tables_->all()[i]->pages().release(found->second[i]);
        }
    }
    snapshots_.erase(found);
}

void History::collect(BlobStore& blobs) const {
    std::unordered_set<orr_blob> in_use;
    std::unordered_set<const void*> seen;
    std::size_t work = 0;
    for (const auto& table : tables_->all()) {
        if (table->layout().blob_leaves().empty()) {
            continue;
        }
        // Absent rows are zero and name no blob, so the masks need no look.
        const auto mark = [&](const Page& page) {
            for (std::size_t row = 0; row < table->pages().page_rows(); ++row, ++work) {
                for (const Leaf& leaf : table->layout().blob_leaves()) {
                    in_use.insert(RowLayout::blob_at(leaf, page.rows + row * table->row_bytes()));
                }
            }
        };
        PageTree::each_unseen_page(*table->pages().root(), seen, mark);
        for (const auto& [snapshot, roots] : snapshots_) {
            if (!table->is_local() && table->id() <= roots.size()) {
                PageTree::each_unseen_page(*roots[table->id() - 1], seen, mark);
            }
        }
    }
    blobs.keep_only(in_use, work);
}

} // namespace orrery::state
