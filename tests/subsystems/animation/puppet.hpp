// Models whose poses can be worked out by hand, and an engine that plays them.
#pragma once

#include "support/test_engine.hpp"

#include <orrery/animation.hpp>
#include <orrery/components/animation_controls.hpp>

#include <gmock/gmock.h>

#include <deque>

namespace orrery::test {

class ModelBuilder {
public:
    /// A node comes after its parent, but for its number.
    void add_node(std::uint32_t number, std::string name, std::uint32_t parent, Vec3 place);
    void add_morph_weights(std::uint32_t node, const std::vector<float>& at_rest);
    void add_clip(std::string name);
    void add_channel(std::uint32_t node, std::uint8_t path, std::vector<float> times,
                     std::vector<float> values, std::uint8_t interpolation = ORR_KEYS_LINEAR);

    /// It points into this builder.
    const orr_model& finish();

private:
    std::deque<std::string> names_;
    std::deque<std::vector<float>> numbers_;
    std::deque<std::vector<orr_channel>> channels_;
    std::vector<orr_node> nodes_;
    std::vector<std::uint32_t> order_;
    std::vector<orr_model_clip> clips_;
    std::vector<float> weights_;
    orr_model model_{};
};

/// An arm along X, of 0.5 and 0.4 m, from a shoulder that is 2 m over the root. The head is at 3 m.
enum PuppetNode : std::uint32_t { hand, elbow, shoulder, root, head };

/// "recipe:puppet". Its clips are listed in puppet.cpp.
const orr_model& puppet_model();

/// An engine at 100 Hz whose first entity, "puppet", has that model and `components`.
class Puppet {
public:
    explicit Puppet(std::string_view components);

    [[nodiscard]] Animation animation() const { return Animation(*engine.find<orr_animation>()); }
    [[nodiscard]] ModelPose pose(float lag = 0) const { return animation().pose(entity, lag); }
    [[nodiscard]] Vec3 at(PuppetNode node, float lag = 0) const { return pose(lag).position(node); }
    [[nodiscard]] std::vector<std::uint32_t> bits(float lag = 0) const;
    [[nodiscard]] DVec3 in_world(std::string_view node) const {
        return animation().node_transform(entity, node).position;
    }

    void step(std::uint64_t ticks = 1) { test::step(engine, ticks); }
    void set(std::string_view assignment) {
        test::set(engine, "puppet/" + std::string(assignment));
    }
    [[nodiscard]] double number(std::string_view path) const {
        return number_at(engine, "puppet/" + std::string(path));
    }
    [[nodiscard]] std::string text(std::string_view path) const {
        return *engine.get("puppet/" + std::string(path)).as<std::string>();
    }

    /// "TICK NAME" for each clip event that a system has seen.
    std::vector<std::string> events;
    InlineModule module;
    Engine engine;
    Entity entity;
};

std::vector<std::uint32_t> bits_of(const ModelPose& pose);

// NOLINTNEXTLINE(readability-identifier-naming): the macro also makes a class of this name.
MATCHER_P4(IsWithin, tolerance, x, y, z, "") {
    *result_listener << "which is " << arg.x << ", " << arg.y << ", " << arg.z;
    return length(DVec3{arg.x - x, arg.y - y, arg.z - z}) <= tolerance;
}

inline auto is_at(double x, double y, double z, double tolerance = 1e-5) {
    return IsWithin(tolerance, x, y, z);
}

} // namespace orrery::test
