#include "scene_reader.hpp"

#include "row_cursor.hpp"

#include <algorithm>

namespace orrery::renderer {
namespace {

template <class T> glm::vec<3, T> to_glm(Vector3<T> v) {
    return {v.x, v.y, v.z};
}

glm::quat to_glm(Quat q) {
    return {q.w, q.x, q.y, q.z};
}

Object place(const Box& bounds, const Transform& transform, glm::vec3 scale, Color color) {
    const glm::mat3 rotation = glm::mat3_cast(to_glm(transform.rotation));
    const glm::mat3 basis(rotation[0] * scale.x, rotation[1] * scale.y, rotation[2] * scale.z);
    const glm::dvec3 position = to_glm(transform.position);
    return {.bounds = bounds.moved(basis, position),
            .position = position,
            .basis = basis,
            .color = {color.r, color.g, color.b, color.a}};
}

void bound_runs(Group& group) {
    group.runs.clear();
    for (auto rest = std::span(group.objects); !rest.empty();) {
        const auto run = rest.first(std::min(rest.size(), Group::run_length));
        Extent extent;
        for (const Object& object : run) {
            extent.add_aligned(object.bounds);
        }
        group.runs.push_back(extent.box());
        rest = rest.subspan(run.size());
    }
}

} // namespace

SceneReader::SceneReader(LightingReader& lighting, World world, Jobs jobs, Motion& motion,
                         ModelCache& models, const LineLayers& layers, OverlayReader& overlays,
                         PluginGeometry& geometry, const orr_animation* animation)
    : world_(world), drawn_(world, jobs), transforms_(world), parents_(world), animators_(world),
      colliders_(world), lighting_(&lighting), motion_(&motion), models_(&models), layers_(&layers),
      overlays_(&overlays), geometry_(&geometry), poses_(animation) {
    scene_.poses = &poses_;
}

void SceneReader::declare(Access& access) const {
    motion_->declare(access);
    overlays_->declare(access);
    drawn_.declare(access);
    animators_.declare(access);
    colliders_.declare(access);
    lighting_->declare(access);
}

const Scene& SceneReader::read(Entity camera, float lag, const HiddenEntities& hidden) {
    is_whole_ = false;
    models_->begin_frame();
    lighting_->begin_frame(scene_.lighting);
    poses_.begin_frame(lag);
    read_objects(lag, hidden);
    geometry_->gather(lag, scene_.crowds);
    std::erase_if(scene_.crowds, [&](const Crowd& crowd) { return hidden.has(crowd.entity); });

    layers_->gather(scene_.lines);
    scene_.overlays = &overlays_->read(lag, hidden);
    lighting_->read(scene_, camera, lag);
    is_whole_ = true;
    return scene_;
}

void SceneReader::pose_all() {
    std::vector<const Object*> animated;
    for (Group& group : scene_.groups) {
        animated.clear();
        for (const Object& object : group.objects) {
            if (object.pose != Object::at_rest) {
                animated.push_back(&object);
            }
        }
        poses_.require(*group.model, animated);
        for (Object& object : group.objects) {
            if (object.pose != Object::at_rest) {
                object.bounds = poses_.of(object).bounds;
            }
        }
    }
}

void SceneReader::read_objects(float lag, const HiddenEntities& hidden) {
    RowCursor transforms(transforms_);
    RowCursor parents(parents_);
    RowCursor animators(animators_);
    RowCursor colliders(colliders_);
    Group* group = nullptr;
    groups_.clear();

    drawn_.each([&](const Model& model, Entity entity) {
        if (hidden.has(entity)) {
            return;
        }
        const Transform transform =
            parents.at(entity.slot) != nullptr
                ? motion_->world_transform(entity, lag)
                : motion_->local_transform(entity, {}, transforms.at(entity.slot), lag);
        Look look = look_of(model, colliders.at(entity.slot), to_glm(transform.scale));
        Color color = model.color;
        if (look.model == nullptr) {
            // The entity's scale suits the file's units, and could hide the placeholder.
            look = {&models_->placeholder(), glm::vec3(0.5F)};
            color = {};
        }
        const Style style = lighting_->style_of(entity, model, scene_.lighting);
        if (group == nullptr || group->model != look.model || group->style != style) {
            group = &group_for(*look.model, style);
        }

        const bool animated = animators.at(entity.slot) != nullptr && poses_.can_animate() &&
                              look.model->rig.node_count() != 0;
        Object& object = group->objects.emplace_back(place(
            animated ? look.model->rig.reach() : look.model->bounds, transform, look.scale, color));
        object.entity = entity;
        object.finish = static_cast<std::uint32_t>(scene_.lighting.finishes.size() - 1);
        object.pose = animated ? poses_.add() : Object::at_rest;
    });

    scene_.groups.resize(groups_.size());
    std::ranges::for_each(scene_.groups, bound_runs);
}

SceneReader::Look SceneReader::look_of(const Model& model, const Collider* collider,
                                       glm::vec3 scale) {
    if (model.file) {
        return {models_->find(model.file, std::nullopt), scale};
    }
    return collider != nullptr ? look_of(*collider, scale) : Look{&models_->box(), scale * 0.5F};
}

SceneReader::Look SceneReader::look_of(const Collider& collider, glm::vec3 scale) {
    const glm::vec3 size = glm::abs(scale);
    switch (collider.shape) {
    case Shape::sphere:
        return {&models_->sphere(),
                glm::vec3(collider.radius * std::max({size.x, size.y, size.z}))};
    case Shape::box:
        return {&models_->box(), scale * to_glm(collider.half_extents)};
    case Shape::capsule: {
        const float radius = collider.radius * std::max(size.x, size.z);
        return {&models_->capsule(), {radius, radius + collider.half_height * size.y, radius}};
    }
    case Shape::heightfield:
        scale *= to_glm(collider.half_extents);
        break;
    case Shape::hull:
    case Shape::mesh:
        break;
    }
    return {models_->find(collider.file, collider.shape), scale};
}

/// Takes over the last frame's groups one by one, to keep their memory.
Group& SceneReader::group_for(const GpuModel& model, const Style& style) {
    const auto [found, is_new] = groups_.try_emplace({&model, style}, groups_.size());
    if (is_new) {
        scene_.groups.resize(std::max(scene_.groups.size(), groups_.size()));
        scene_.groups[found->second].model = &model;
        scene_.groups[found->second].style = style;
        scene_.groups[found->second].objects.clear();
    }
    return scene_.groups[found->second];
}

} // namespace orrery::renderer
