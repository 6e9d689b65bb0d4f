// The robot's joints. It stands on the origin and faces +Z, so its left is +X.
#pragma once

#include <orrery/abi/model.h>
#include <orrery/math.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace figure {

// clang-format off
enum Joint : std::uint32_t {
    root, hips, spine, chest, head, antenna,
    left_arm, left_forearm, left_hand, left_thigh, left_shin, left_foot,
    right_arm, right_forearm, right_hand, right_thigh, right_shin, right_foot,
    joint_count
};
// clang-format on

/// The left or the right.
struct Side {
    float sign;
    std::uint32_t offset;

    constexpr Joint operator()(Joint left) const { return static_cast<Joint>(left + offset); }
};
inline constexpr Side left_side{1, 0};
inline constexpr Side right_side{-1, right_arm - left_arm};

/// At rest no joint is turned.
struct Bone {
    std::string_view name;
    std::uint32_t parent;
    orrery::Vec3 place; ///< In the model's frame.
};

inline constexpr float leg_bone = 0.28F;

inline constexpr std::array<Bone, joint_count> bones{{
    {"Root", ORR_MODEL_NONE, {0, 0, 0}},
    {"Hips", root, {0, 0.7F, 0}},
    {"Spine", hips, {0, 0.78F, 0}},
    {"Chest", spine, {0, 0.9F, 0}},
    {"Head", chest, {0, 1.2F, 0}},
    {"Antenna", head, {0, 1.58F, 0}},
    {"LeftArm", chest, {0.27F, 1.07F, 0}},
    {"LeftForearm", left_arm, {0.27F, 0.86F, 0}},
    {"LeftHand", left_forearm, {0.27F, 0.65F, 0}},
    {"LeftThigh", hips, {0.11F, 0.65F, 0}},
    {"LeftShin", left_thigh, {0.11F, 0.65F - leg_bone, 0}},
    {"LeftFoot", left_shin, {0.11F, 0.65F - 2 * leg_bone, 0}},
    {"RightArm", chest, {-0.27F, 1.07F, 0}},
    {"RightForearm", right_arm, {-0.27F, 0.86F, 0}},
    {"RightHand", right_forearm, {-0.27F, 0.65F, 0}},
    {"RightThigh", hips, {-0.11F, 0.65F, 0}},
    {"RightShin", right_thigh, {-0.11F, 0.65F - leg_bone, 0}},
    {"RightFoot", right_shin, {-0.11F, 0.65F - 2 * leg_bone, 0}},
}};

constexpr orrery::Vec3 offset_of(std::uint32_t joint) {
    return bones[joint].place - (joint != root ? bones[bones[joint].parent].place : orrery::Vec3{});
}

} // namespace figure
