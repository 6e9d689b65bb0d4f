#include "activity.hpp"

namespace orrery::physics {

void Activity::begin(std::span<Object* const> moving) {
    active_.assign(1, nullptr);
    active_.insert(active_.end(), moving.begin(), moving.end());
    wave_start_ = active_.size();
    wave_ = 2;
}

void Activity::disturb(std::uint32_t slot) {
    const Object& object = objects_->at(slot);
    if (object.is_dynamic() && object.record.asleep && object.wave == 1) {
        // It has been replaced, which woke it without its island.
        spreading_.push_back(&objects_->body_of(object));
        spread();
    }
    if (object.is_dynamic() || !object.exists() || object.disabled) {
        wake(slot);
        return;
    }
    Object& body = objects_->edit(object.body_slot);
    if (body.wave == 0) {
        activate(body);
    } else if (!object.is_part()) {
        spreading_.push_back(&body);
    }
    spread();
}

void Activity::wake(std::uint32_t slot) {
    stir(slot);
    spread();
}

/// Wakes one body, and leaves its neighbours to `spread`.
void Activity::stir(std::uint32_t slot) {
    const Object& object = objects_->at(slot);
    if (!object.is_dynamic() || object.disabled) {
        return;
    }
    Object& body = objects_->edit(object.body_slot);
    body.still_seconds = 0;
    if (body.asleep) {
        activate(body);
    }
}

void Activity::activate(Object& body) {
    const auto index = static_cast<std::uint32_t>(active_.size());
    each_member(body, [&](Object& member) {
        active_.push_back(&objects_->edit(member.entity.slot));
        member.asleep = false;
        member.wave = wave_;
        member.index = index;
    });
    spreading_.push_back(&body);
}

void Activity::spread() {
    while (!spreading_.empty()) {
        const Object& body = *spreading_.back();
        spreading_.pop_back();
        wake_neighbours(body);
    }
}

void Activity::wake_neighbours(const Object& body) {
    each_member(body, [&](const Object& member) {
        graph_->each_link(member.entity.slot, [&](const ContactGraph::Link& link) {
            if (member.is_solid() && objects_->at(link.other).is_solid()) {
                stir(link.other);
            }
        });
    });
    joints_->each_link(body, [&](const JointGraph::Link& link) {
        if (objects_->find(link.other) != nullptr) {
            stir(link.other.slot);
        }
    });
}

std::vector<const Object*> Activity::take_wave() {
    std::vector<const Object*> wave(active_.begin() + static_cast<std::ptrdiff_t>(wave_start_),
                                    active_.end());
    wave_start_ = active_.size();
    ++wave_;
    return wave;
}

} // namespace orrery::physics
