// Hangs a chain with a heavy ball from each entity that has a `chain`. The action "swing" shoves
// the ball, "cut" removes a link, and "mend" hangs a new chain in place of the old.
#include <orrery/components/joint.hpp>
#include <orrery/components/physics.hpp>
#include <orrery/components/rendering.hpp>
#include <orrery/plugin.hpp>

#include <cstdint>

namespace {

using namespace orrery;

struct Chain {
    std::uint32_t links = 16;
    float ball_mass = 80;
};
ORRERY_COMPONENT(Chain, "chain", (links, .min = 1, .max = 10000), (ball_mass, .above = 0));

/// A link or the ball. It also carries the joint to the piece above it.
struct ChainPiece {
    std::uint32_t from_ball = 0;
};
ORRERY_COMPONENT(ChainPiece, "chain_piece", from_ball);

constexpr double link_length = 0.25;
constexpr float ball_radius = 0.45F;
constexpr float swing_speed = 6;
constexpr std::uint32_t weakest_link = 4;

class Chains {
public:
    using Needs = Interfaces<orr_input>;

    explicit Chains(Setup& setup)
        : entities_(setup.world()), chains_(entities_), pieces_(entities_), transforms_(entities_),
          velocities_(entities_), bodies_(entities_), colliders_(entities_), joints_(entities_),
          models_(entities_) {
        const SystemOptions options{.access = Access::of(entities_, chains_, pieces_, transforms_,
                                                         velocities_, bodies_, colliders_, joints_,
                                                         models_)};
        setup.system("hang", Phase::startup, [this] { hang_all(); }, options);
        setup.system("obey", Phase::logic, [this, input = setup.input()] { obey(input); }, options);
    }

private:
    void obey(Input input) const {
        const bool swing = input.action("swing").pressed();
        const bool cut = input.action("cut").pressed();
        const bool mend = input.action("mend").pressed();
        pieces_.each([&](std::uint32_t slot, const ChainPiece& piece) {
            if (mend || (cut && piece.from_ball == weakest_link)) {
                entities_.despawn(entities_.entity_at(slot));
            } else if (swing && piece.from_ball == 0) {
                velocities_.attach(entities_.entity_at(slot), {.linear = right * swing_speed});
            }
        });
        if (mend) {
            hang_all();
        }
    }

    void hang_all() const {
        chains_.each([&](std::uint32_t slot, const Chain& chain) {
            hang(entities_.entity_at(slot), chain);
        });
    }

    void hang(Entity hook, const Chain& chain) const {
        Entity above = hook;
        DVec3 top = entities_.world_transform(hook).position;
        std::uint32_t from_ball = chain.links;
        for (const Entity piece : entities_.spawn(chain.links + 1)) {
            const DVec3 anchor{0, from_ball > 0 ? link_length / 2 : ball_radius, 0};
            transforms_.attach(piece, {.position = top - anchor});
            joints_.attach(piece, {.body = piece, .base = above, .anchor = anchor});
            pieces_.attach(piece, {from_ball});
            if (from_ball > 0) {
                bodies_.attach(piece, {.mass = 3, .angular_damping = 1});
                colliders_.attach(piece,
                                  {.shape = Shape::capsule, .radius = 0.05F, .half_height = 0.09F});
                models_.attach(piece, {.color = {0.85F, 0.6F, 0.12F}});
            } else {
                bodies_.attach(piece, {.mass = chain.ball_mass, .angular_damping = 1});
                colliders_.attach(piece, {.radius = ball_radius});
                models_.attach(piece, {.color = {0.08F, 0.09F, 0.12F}});
            }
            top -= anchor * 2;
            above = piece;
            --from_ball;
        }
    }

    Entities entities_;
    Read<Chain> chains_;
    Write<ChainPiece> pieces_;
    Write<Transform> transforms_;
    Write<Velocity> velocities_;
    Write<Body> bodies_;
    Write<Collider> colliders_;
    Write<Joint> joints_;
    Write<Model> models_;
};

} // namespace

ORRERY_PLUGIN(Chains, "chain", "1.0.0");
