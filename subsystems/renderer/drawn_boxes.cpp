#include "drawn_boxes.hpp"

#include "gpu_model.hpp"
#include "overlays.hpp"
#include "poses.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace orrery::renderer {
namespace {

struct Request {
    Entity entity;
    orr_drawn_box* box;
};

/// `box` lies along the columns of `axes`, from `start`.
orr_drawn_box box_of(Entity entity, glm::dvec3 origin, const Box& box,
                     const glm::mat3& axes = glm::mat3(1), glm::dvec3 start = {0, 0, 0}) {
    const glm::dvec3 centre = start + glm::dmat3(axes) * box.centre;
    orr_drawn_box drawn{.entity = to_abi(entity),
                        .origin = {origin.x, origin.y, origin.z},
                        .centre = {centre.x, centre.y, centre.z}};
    const glm::vec3 half = box.half_extents;
    const glm::mat3 edges(axes[0] * half.x, axes[1] * half.y, axes[2] * half.z);
    std::copy_n(glm::value_ptr(edges), 9, drawn.half_edges);
    return drawn;
}

orr_drawn_box box_of(const Object& object, const GpuModel& model, const Poses& poses) {
    if (object.pose != Object::at_rest && poses.of(object).known) {
        return box_of(object.entity, object.position, poses.of(object).bounds);
    }
    return box_of(object.entity, object.position, model.bounds, object.basis, object.position);
}

orr_drawn_box box_of(const Card& card, glm::quat view_rotation) {
    const glm::quat turn = card.billboard ? view_rotation : glm::quat(1, 0, 0, 0);
    const Box box{{0.5F - card.pivot.x, 0.5F - card.pivot.y, 0}, {0.5F, 0.5F, 0}};
    return box_of(card.entity, card.position, box,
                  {turn * card.right, turn * card.up, glm::vec3(0)}, card.position);
}

/// Both lists are in the order of slots. It walks the shorter, and searches the longer.
template <class Thing, class Describe>
void answer(std::span<const Request> requests, std::span<const Thing> things,
            const Describe& describe) {
    const auto slot = [](const auto& either) { return either.entity.slot; };
    const auto match = [&](const Request& request, const Thing& thing) {
        if (request.entity == thing.entity && !from_abi(request.box->entity)) {
            *request.box = describe(thing);
        }
    };
    if (requests.size() < things.size()) {
        for (const Request& request : requests) {
            for (const Thing& thing : std::ranges::equal_range(things, slot(request), {}, slot)) {
                match(request, thing);
            }
        }
        return;
    }
    for (const Thing& thing : things) {
        for (const Request& request : std::ranges::equal_range(requests, slot(thing), {}, slot)) {
            match(request, thing);
        }
    }
}

} // namespace

void find_drawn_boxes(const Scene& scene, glm::quat view_rotation,
                      std::span<const orr_entity> entities, std::span<orr_drawn_box> boxes) {
    std::vector<Request> requests;
    for (std::size_t i = 0; i < entities.size(); ++i) {
        if (const Entity entity = from_abi(entities[i])) {
            requests.push_back({entity, &boxes[i]});
        }
    }
    std::ranges::sort(requests, {}, [](const Request& request) { return request.entity.slot; });

    for (const Group& group : scene.groups) {
        answer<Object>(requests, group.objects, [&](const Object& object) {
            return box_of(object, *group.model, *scene.poses);
        });
    }
    const std::vector<Card>& cards = scene.overlays->cards;
    const auto particles = std::ranges::partition_point(
        cards, [](const Card& card) { return static_cast<bool>(card.entity); });
    answer<Card>(requests, {cards.begin(), particles},
                 [&](const Card& card) { return box_of(card, view_rotation); });
    for (const Crowd& crowd : scene.crowds) {
        answer<Crowd>(requests, {&crowd, 1}, [](const Crowd& found) {
            return box_of(found.entity, found.origin, found.bounds);
        });
    }
}

} // namespace orrery::renderer
