#include "poses.hpp"

#include "gpu_model.hpp"

namespace orrery::renderer {

void Poses::begin_frame(float lag) {
    lag_ = lag;
    poses_.clear();
    rows_.clear();
    rest_rows_.clear();
}

std::uint32_t Poses::add() {
    poses_.emplace_back();
    return static_cast<std::uint32_t>(poses_.size() - 1);
}

void Poses::require(const GpuModel& model, std::span<const Object* const> objects) {
    asked_.clear();
    entities_.clear();
    for (const Object* object : objects) {
        if (!of(*object).known) {
            asked_.push_back(object);
            entities_.push_back(object->entity);
        }
    }
    if (asked_.empty()) {
        return;
    }
    answers_.resize(asked_.size());
    Animation(*animation_).pose(entities_, answers_, lag_);

    const Rig& rig = model.rig;
    for (std::size_t i = 0; i < asked_.size(); ++i) {
        const ModelPose& answer = answers_[i];
        const Object& object = *asked_[i];
        auto first_row = static_cast<std::uint32_t>(rows_.size());
        Box bounds = model.bounds;
        if (answer.node_count == rig.node_count() && answer.weight_count == rig.weight_count()) {
            bounds = rig.pose({answer.to_model, 16 * rig.node_count()},
                              {answer.weights, rig.weight_count()}, rows_);
        } else {
            first_row = rest_row(rig);
        }
        poses_[object.pose] = {true, first_row, bounds.moved(object.basis, object.position)};
    }
}

std::uint32_t Poses::rest_row(const Rig& rig) {
    const auto [found, is_new] =
        rest_rows_.try_emplace(&rig, static_cast<std::uint32_t>(rows_.size()));
    if (is_new) {
        rows_.insert(rows_.end(), rig.rest().begin(), rig.rest().end());
    }
    return found->second;
}

} // namespace orrery::renderer
