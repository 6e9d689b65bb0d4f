#pragma once

#include "rig.hpp"

#include <orrery/animation.hpp>

#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace orrery::renderer {

/// The palettes of one picture. An object is posed when a pass first finds that it may see it.
class Poses {
public:
    struct Pose {
        bool known = false;
        std::uint32_t first_row = 0;
        Box bounds; ///< In the world.
    };

    /// `animation` may be null.
    explicit Poses(const orr_animation* animation) : animation_(animation) {}

    [[nodiscard]] bool can_animate() const { return animation_ != nullptr; }

    /// Forgets the last picture's. This one shows the world `lag` ticks ago.
    void begin_frame(float lag);

    /// A new value for `Object::pose`.
    std::uint32_t add();

    /// Makes the poses of these animated objects known, with one call for those that were not.
    void require(const GpuModel& model, std::span<const Object* const> objects);

    [[nodiscard]] const Pose& of(const Object& object) const { return poses_[object.pose]; }

    /// The first row of the palette of a model that nothing animates.
    std::uint32_t rest_row(const Rig& rig);

    /// All palettes so far. They only grow until the next picture.
    [[nodiscard]] std::span<const glm::vec4> rows() const { return rows_; }

private:
    const orr_animation* animation_;
    float lag_ = 0;
    std::vector<Pose> poses_;
    std::vector<glm::vec4> rows_;
    std::map<const Rig*, std::uint32_t> rest_rows_;

    std::vector<const Object*> asked_;
    std::vector<Entity> entities_;
    std::vector<ModelPose> answers_;
};

} // namespace orrery::renderer
