// The tables that animation touches.
#pragma once

#include "rig.hpp"

#include <orrery/components/animation_controls.hpp>
#include <orrery/components/rendering.hpp>
#include <orrery/table.hpp>

#include <algorithm>
#include <limits>
#include <vector>

namespace orrery::animation {

/// Entries are found by name, so the work on a list grows with the square of its length.
inline constexpr std::uint32_t longest_list = 1024;

template <class Row> std::vector<Row> rows_of(const Read<Row>& table, Owned<Row> run) {
    if (run.count > longest_list) {
        throw Error("it has " + std::to_string(run.count) + " entries in a list of " +
                    std::string(view(schema_of<Row>.name)) + ", which takes at most " +
                    std::to_string(longest_list));
    }

    std::vector<Row> rows;
    rows.reserve(run.count);
    for (std::uint32_t i = 0; i < run.count; ++i) {
        rows.push_back(*table.at(run.first + i));
    }
    return rows;
}

/// A row that already holds the value dirties no page.
template <class Row> void write_row(const Write<Row>& table, std::uint32_t row, const Row& value) {
    table.scatter(std::span(&row, 1), std::span(&value, 1));
}

/// A component, with the rows that one of its fields owns.
template <class Component, class Row> class List : public Write<Component> {
public:
    List(World world, Owned<Row> Component::* field)
        : Write<Component>(world), field_(field), rows_(this->owned(field)) {}

    [[nodiscard]] const Write<Row>& rows() const { return rows_; }

    /// Empty if the entity lacks the component.
    [[nodiscard]] std::vector<Row> read(std::uint32_t slot) const {
        const Component* component = this->at(slot);
        return component != nullptr ? rows_of(rows_, component->*field_) : std::vector<Row>();
    }

    void write(std::uint32_t slot, const std::vector<Row>& values) const {
        const auto count = static_cast<std::uint32_t>(values.size());
        if ((this->at(slot)->*field_).count != count) {
            this->resize(slot, field_, count);
        }
        const std::uint32_t first = (this->at(slot)->*field_).first;
        for (std::uint32_t i = 0; i < count; ++i) {
            write_row(rows_, first + i, values[i]);
        }
    }

private:
    Owned<Row> Component::* field_;
    Write<Row> rows_;
};

/// The index of the row of that name. If there is none, the error calls it a `kind`.
template <class Row>
std::size_t index_of(const std::vector<Row>& rows, Text name, std::string_view kind, World world) {
    std::vector<Text> names;
    names.reserve(rows.size());
    for (const Row& row : rows) {
        names.push_back(row.name);
    }
    return index_among(names, name, kind, world);
}

struct Tables {
    World world;
    Read<Model> models{world};
    Read<Parent> parents{world};
    Write<Transform> transforms{world};
    Write<Animator> animators{world};
    List<Playback, PlaybackTrack> playbacks{world, &Playback::tracks};
    List<AnimationParameters, AnimationParameter> parameters{world, &AnimationParameters::list};
    List<AnimationBlends, AnimationBlend> blends{world, &AnimationBlends::list};
    Read<BlendPoint> blend_points{
        world, world.abi().find_table(&world.abi(), to_abi("animation_blends.list.points"))};
    List<AnimationLayers, AnimationLayer> layers{world, &AnimationLayers::list};
    List<AnimationMachine, AnimationState> machines{world, &AnimationMachine::states};
    List<AnimationMachine, AnimationTransition> transitions{world, &AnimationMachine::transitions};
    List<ClipMarkers, ClipMarker> markers{world, &ClipMarkers::list};
    Write<ClipEvent> events{world};
    Write<RootMotion> root_motions{world};
    List<LimbIk, LimbTarget> limbs{world, &LimbIk::list};
    List<LookIk, LookTarget> looks{world, &LookIk::list};
    Read<Attachment> attachments{world};

    /// All that a pose depends on.
    [[nodiscard]] Access for_posing() const {
        return {.reads = {models.table(), transforms.table(), animators.table(), playbacks.table(),
                          layers.table(), root_motions.table(), limbs.table(), looks.table()}};
    }

    [[nodiscard]] Access for_playing() const {
        Access access = Access::of(models, transforms, animators, playbacks, parameters, layers,
                                   machines, events, root_motions);
        access.reads.insert(access.reads.end(),
                            {blends.table(), markers.table(), limbs.table(), looks.table()});
        return access;
    }
};

/// What a float cannot hold becomes the nearest that it can.
inline Vec3 held(DVec3 v) {
    const auto part = [](double value) {
        constexpr double most = std::numeric_limits<float>::max();
        return std::clamp(value, -most, most);
    };
    return narrow({part(v.x), part(v.y), part(v.z)});
}

/// Gives the entity a transform if it has none.
inline void place(const Tables& tables, Entity entity, const Transform& transform) {
    if (tables.transforms.at(entity.slot) != nullptr) {
        write_row(tables.transforms, entity.slot, transform);
    } else {
        tables.transforms.attach(entity, transform);
    }
}

/// Runs `body`, and puts the entity's name before any error.
template <class Body> void for_entity(World world, Entity entity, const Body& body) {
    try {
        body();
    } catch (const Error& error) {
        throw Error("entity \"" + world.label(entity) + "\": " + error.what());
    }
}

} // namespace orrery::animation
