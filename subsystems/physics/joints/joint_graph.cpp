#include "joint_graph.hpp"

#include "world/digest.hpp"

#include <utility>

namespace orrery::physics {

std::vector<std::uint32_t> JointGraph::refresh(std::uint64_t cursor) {
    if (empty() && tables_->joints.size() == 0 && tables_->joint_records.size() == 0) {
        return {};
    }

    std::vector<std::uint32_t> blocks;
    const auto mark = [&](orr_run rows) {
        const std::uint32_t end = (rows.first + rows.count + block_size - 1) / block_size;
        for (std::uint32_t block = rows.first / block_size; block < end; ++block) {
            blocks.push_back(block);
        }
    };
    tables_->joints.changed_since(cursor, mark);
    tables_->joint_records.changed_since(cursor, mark);
    tables_->occupants.changed_since(cursor, mark);
    make_set(blocks);

    std::vector<std::uint32_t> differing;
    for (const std::uint32_t block : blocks) {
        read_block(block, differing);
    }
    return differing;
}

void JointGraph::read_block(std::uint32_t block, std::vector<std::uint32_t>& differing) {
    const RowBlock<const Joint> joints(tables_->joints, block);
    const RowBlock<const JointRecord> records(tables_->joint_records, block);
    each_bit(joints.present() | records.present() | recorded_.at(block), [&](std::uint32_t bit) {
        const std::uint32_t slot = block * block_size + bit;
        const Joint* joint = joints.at(slot);
        const JointRecord* record = records.at(slot);
        mirror(slot, record);

        const bool same =
            joint == nullptr || record == nullptr
                ? joint == nullptr && record == nullptr
                : record->fingerprint == digest(*joint) && tables_->world.alive(record->entity);
        if (!same) {
            differing.push_back(slot);
        }
    });
}

void JointGraph::mirror(std::uint32_t slot, const JointRecord* record) {
    const Edge now =
        record != nullptr ? Edge{record->body, record->base, record->collide, true} : Edge{};
    if (now == edges_.at(slot)) {
        return;
    }

    const Edge before = std::exchange(edges_[slot], now);
    for (const Entity end : {before.body, before.base}) {
        if (end) {
            std::erase_if(links_[end.slot], [&](const Link& link) { return link.joint == slot; });
        }
    }
    if (now.body) {
        links_[now.body.slot].push_back({slot, now.body, now.base, now.collide});
    }
    if (now.base) {
        links_[now.base.slot].push_back({slot, now.base, now.body, now.collide});
    }
    if (now.exists != before.exists) {
        recorded_[slot / block_size] ^= std::uint64_t{1} << (slot % block_size);
        count_ = now.exists ? count_ + 1 : count_ - 1;
    }
}

// Either body has all the links between the two, so the one with less to look through is asked.
bool JointGraph::joins(const Object& a, const Object& b) const {
    const auto work = [this](const Object& body) {
        return body.parts.size() + links(body.entity.slot).size();
    };
    const bool from_a = work(a) <= work(b);
    const std::uint32_t wanted = (from_a ? b : a).entity.slot;

    bool joined = false;
    each_link(from_a ? a : b, [&](const Link& link) {
        const Object* other = objects_->find(link.other);
        joined = joined || (!link.collide && other != nullptr && other->body_slot == wanted);
    });
    return joined;
}

} // namespace orrery::physics
