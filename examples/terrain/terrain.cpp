// The game code of the scene "terrain": a walker, its camera, and fish to catch. The subsystem
// "streaming" does the rest.
#include "land.hpp"
#include "props.hpp"

#include <orrery/components/animation_controls.hpp>
#include <orrery/components/character.hpp>
#include <orrery/components/overlays.hpp>
#include <orrery/components/streaming.hpp>
#include <orrery/plugin.hpp>

#include <algorithm>

namespace terrain {
namespace {

using namespace orrery;

/// On a character.
struct Walker {
    float speed = 4;
    float heading = 0; ///< Around +Y, from -Z.
    std::uint32_t fish_caught = 0;
    bool wanders = true; ///< Until a player steers it.
    Padding<3> padding;
};
ORRERY_COMPONENT(Walker, "terrain_walker", (speed, .min = 0, .max = 100), heading, fish_caught,
                 wanders, padding);

/// On a camera, which stays behind its target.
struct Follower {
    Entity target;
    float distance = 9;
    float height = 4;
};
ORRERY_COMPONENT(Follower, "terrain_follower", target, (distance, .min = 0), height);

struct Fish {
    float speed = 0.6F;
};
ORRERY_COMPONENT(Fish, "terrain_fish", speed);

constexpr float arm_length = 3;

constexpr auto stand_on_the_land = [](const Tick& tick, const Walker& walker,
                                      Transform& transform) {
    transform.position.y = land_height(tick.seed, transform.position.x, transform.position.z) + 1;
    transform.rotation = Quat::around(up, walker.heading);
};

void walk(const Tick& tick, const Input& input, Walker& walker, Character& character) {
    const float turn = input.action("turn").value;
    const float pace = input.action("walk").value;
    walker.wanders = walker.wanders && turn == 0 && pace == 0;
    walker.heading -= 2 * turn * tick.dt;

    // The weaving also takes it round whatever it meets head on.
    const double seconds = static_cast<double>(tick.number) * tick.dt;
    const auto weave = static_cast<float>(walker.wanders ? 0.4 * orrery::sin(seconds / 3) : 0);
    character.walk = Quat::around(up, walker.heading + weave) * forward *
                     (walker.speed * (walker.wanders ? 1 : pace));
    character.jump = input.action("jump").pressed();
}

/// `ease` is the share of the way that it goes now.
void follow(std::uint64_t seed, const Follower& follower, const Transform& target, float ease,
            Transform& camera) {
    DVec3 wanted =
        target.position + widen(target.rotation * Vec3{0, follower.height, follower.distance});
    wanted.y = std::max(wanted.y, land_height(seed, wanted.x, wanted.z) + 1.5);
    const bool is_lost = length(wanted - camera.position) > 100;
    camera.position += (wanted - camera.position) * (is_lost ? 1 : ease);

    const DVec3 sight = target.position + DVec3{0, 2, 0} - camera.position;
    const double yaw = orrery::atan2(-sight.x, -sight.z);
    const double pitch = orrery::atan2(sight.y, length(sight * DVec3{1, 0, 1}));
    camera.rotation =
        Quat::around(up, static_cast<float>(yaw)) * Quat::around(right, static_cast<float>(pitch));
}

/// A fish meanders below the surface, and turns away from the shallows and from the open water.
constexpr auto swim = [](const Tick& tick, const Fish& fish, const FoldPart& part, Entity entity,
                         Write<Transform> transforms) {
    const Transform* pond = transforms.find(part.whole);
    Transform* transform = transforms.edit(entity);
    if (pond == nullptr || transform == nullptr) {
        return;
    }
    const Vec3 way = transform->rotation * forward;
    const DVec3 ahead = transform->position + widen(way);
    const Vec3 home = narrow(pond->position - ahead);
    const double seconds = static_cast<double>(tick.number) * tick.dt;
    auto turn = static_cast<float>(0.7 * orrery::sin(seconds + entity.slot));
    if (length(home) > 4 || land_height(tick.seed, ahead.x, ahead.z) > -0.45) {
        turn = cross(way, home).y > 0 ? 2 : -2;
    }
    transform->rotate(up, turn * tick.dt);
    transform->translate(way * (fish.speed * tick.dt));
    transform->position.y = -0.16;
};

constexpr auto show_keys = [](World world, Write<LocalHudRow> rows) {
    const Text text = world.store("W S walk   ·   A D turn   ·   space jumps   ·   E catches fish");
    rows.put(0, {{.text = text,
                  .anchor = HudAnchor::bottom,
                  .offset = {0, -14},
                  .text_size = 24,
                  .shadow = {0, 0, 0}}});
};

class Terrain {
public:
    using Needs = Interfaces<orr_input>;

    explicit Terrain(Setup& setup) {
        setup.resources().add_loader<make_land_heights>("terrain_land");
        setup.resources().add_loader<make_land_model>("terrain_land");
        setup.resources().add_loader<make_prop>("terrain_prop");

        const Input input = setup.input();
        setup.system("stand", Phase::startup, stand_on_the_land);
        setup.system(
            "walk", Phase::logic,
            [input](const Tick& tick, Walker& walker, Character& character, Transform& transform) {
                walk(tick, input, walker, character);
                transform.rotation = Quat::around(up, walker.heading);
            });
        setup.system("swim", Phase::logic, swim);
        add_catching(setup, input);
        add_gait(setup);
        add_following(setup, "aim", Phase::startup, "stand");
        add_following(setup, "follow", Phase::react, "");
        setup.system("show_keys", Phase::present, show_keys);
    }

private:
    static void add_catching(Setup& setup, Input input) {
        setup.system("catch", Phase::logic,
                     [input](Walker& walker, const Transform& hand, Entities entities,
                             Query<const Fish, const Transform, Entity> school) {
                         if (!input.action("catch").pressed()) {
                             return;
                         }
                         school.each([&](const Fish&, const Transform& fish, Entity entity) {
                             if (length(fish.position - hand.position) < arm_length) {
                                 entities.despawn(entity);
                                 ++walker.fish_caught;
                             }
                         });
                     });
    }

    /// The first animation parameter of a character's child follows its speed.
    static void add_gait(Setup& setup) {
        const Write<AnimationParameters> lists(setup.world());
        setup.system(
            "gait", Phase::logic,
            [parameters = lists.owned(&AnimationParameters::list)](
                const AnimationParameters& own, const Parent& parent, Read<Character> characters) {
                const Character* character = characters.find(parent.entity);
                if (character != nullptr && own.list.count != 0) {
                    parameters.edit_at(own.list.first)->value =
                        length(character->velocity * Vec3{1, 0, 1});
                }
            },
            {.access = Access::of(lists)});
    }

    static void add_following(Setup& setup, const char* name, Phase phase, const char* after) {
        setup.system(name, phase,
                     [phase](const Tick& tick, const Follower& follower, Entity entity,
                             Write<Transform> transforms) {
                         const Transform* target = transforms.find(follower.target);
                         Transform* camera = transforms.edit(entity);
                         if (target != nullptr && camera != nullptr) {
                             const float ease =
                                 phase == Phase::startup ? 1 : std::min(4 * tick.dt, 1.0F);
                             follow(tick.seed, follower, *target, ease, *camera);
                         }
                     },
                     {.after = after});
    }
};

} // namespace
} // namespace terrain

ORRERY_PLUGIN(terrain::Terrain, "terrain", "1.0.0");
