#include "joints.hpp"

namespace orrery::physics {
namespace {

bool is_driven(const Joint& joint) {
    return joint.kind != JointKind::ball && joint.kind != JointKind::fixed &&
           joint.motor.speed != 0 && joint.motor.max_force > 0;
}

} // namespace

void Joints::take_edits(std::uint64_t cursor, std::span<Object* const> moving) {
    for (const std::uint32_t slot : graph_->refresh(cursor)) {
        renew(slot);
    }
    if (!graph_->empty()) {
        pull_sleepers(moving);
    }
}

void Joints::renew(std::uint32_t slot) {
    const JointRecord* before = tables_->joint_records.at(slot);
    if (before != nullptr) {
        wake(before->body);
        wake(before->base);
    }

    if (tables_->joints.at(slot) == nullptr) {
        if (before != nullptr && tables_->joint_states.find(before->entity) != nullptr) {
            tables_->joint_states.detach(before->entity);
        }
        tables_->joint_records.erase(slot);
        graph_->mirror(slot, nullptr);
        return;
    }

    const JointRecord record = renewed_record(*tables_, *objects_, slot, before);
    tables_->joint_records.put(slot, record);
    graph_->mirror(slot, &record);
    wake(record.body);
    wake(record.base);
    if (!ends_of(record, *objects_)) {
        tables_->joint_states.attach(record.entity, {.slack = true});
    }
}

void Joints::wake(Entity end) {
    if (objects_->find(end) != nullptr) {
        activity_->wake(end.slot);
    }
}

// A dynamic body needs no such care, since all that is joined to it wakes when it does.
void Joints::pull_sleepers(std::span<Object* const> moving) {
    for (const Object* object : moving) {
        if (object != nullptr && !object->is_dynamic() && !object->is_part()) {
            graph_->each_link(*object, [&](const JointGraph::Link& link) { wake(link.other); });
        }
    }
}

void Joints::release(std::uint32_t slot) {
    const Object& object = objects_->at(slot);
    for (const JointGraph::Link& link : graph_->links(slot)) {
        if (link.own != object.entity && link.own != object.record.entity) {
            continue;
        }
        wake(link.other);
        tables_->joint_records.edit_at(link.joint)->forces = {};
        if (JointState* state = tables_->joint_states.edit_at(link.joint)) {
            *state = {.position = state->position, .swing = state->swing, .slack = true};
        }
    }
}

void Joints::gather() {
    active_.clear();
    if (graph_->empty()) {
        return;
    }

    std::vector<std::uint32_t> slots;
    for (const Object* body : activity_->all()) {
        if (is_dynamic_body(body)) {
            graph_->each_link(*body,
                              [&](const JointGraph::Link& link) { slots.push_back(link.joint); });
        }
    }
    make_set(slots);

    for (const std::uint32_t slot : slots) {
        if (const std::optional ends = ends_of(*tables_->joint_records.at(slot), *objects_)) {
            active_.push_back({slot, *ends, is_driven(*tables_->joints.at(slot))});
        }
    }
}

} // namespace orrery::physics
