// The animation subsystem: its systems and its interface.
#include "player.hpp"
#include "poser.hpp"

#include <orrery/animation.hpp>
#include <orrery/plugin.hpp>

namespace orrery::animation {
namespace {

// Only this module lists these tables, so that a scene that names one loads this module.
ORRERY_DECLARE(Playback);
ORRERY_DECLARE(AnimationParameters);
ORRERY_DECLARE(AnimationBlends);
ORRERY_DECLARE(AnimationLayers);
ORRERY_DECLARE(AnimationMachine);
ORRERY_DECLARE(ClipMarkers);
ORRERY_DECLARE(ClipEvent);
ORRERY_DECLARE(RootMotion);
ORRERY_DECLARE(LimbIk);
ORRERY_DECLARE(LookIk);
ORRERY_DECLARE(Attachment);

/// A model that nothing has played or posed for this many ticks is let go.
constexpr std::uint64_t idle_ticks = 1024;

void check_lag(float lag) {
    const bool within = lag >= 0 && lag <= 1;
    if (!within) {
        throw Error("a pose's lag must be from 0 to 1");
    }
}

class Module {
public:
    using Provides = Interfaces<orr_animation>;

    explicit Module(Setup& setup)
        : tables_{setup.world()}, rigs_(setup.world(), setup.resources()), poser_(tables_, rigs_) {
        add_playing(setup);
        add_attaching(setup);

        interface_.pose_entities = method<&Module::pose_entities>;
        interface_.node_transform = method<&Module::node_transform>;
        interface_.pose_model = method<&Module::pose_model>;
        setup.provide(interface_);
    }

    void drop_derived() { rigs_.clear(); }

private:
    void add_playing(Setup& setup) {
        Access admitting = Access::of(tables_.animators, tables_.playbacks);
        admitting.reads.push_back(tables_.machines.table());
        const auto admit_all = [this] { admit(tables_); };
        setup.system("admit_scene", Phase::startup, admit_all,
                     {.before = "start", .access = admitting});
        setup.system("admit", Phase::animate, admit_all, {.before = "play", .access = admitting});

        setup.system("start", Phase::startup,
                     [this] {
                         check_scene(tables_, rigs_);
                         play(tables_, rigs_, 0);
                     },
                     {.access = tables_.for_playing()});
        setup.system("play", Phase::animate,
                     [this](const Tick& tick, const WorldClock& clock) {
                         play(tables_, rigs_, 1.0 / clock.tick_rate);
                         if (tick.number % idle_ticks == 0) {
                             rigs_.release_unused();
                         }
                     },
                     {.access = tables_.for_playing()});
    }

    /// It comes after physics, which may move an entity or the targets of its limbs.
    void add_attaching(Setup& setup) {
        Access access = posing_;
        tables_.attachments.declare(access);
        tables_.transforms.declare(access);
        setup.system("attach_scene", Phase::startup,
                     [this] {
                         check_attachments();
                         attach();
                     },
                     {.after = "start", .access = access});
        setup.system("attach", Phase::react, [this] { attach(); }, {.access = access});
    }

    [[nodiscard]] Rig* parent_rig(std::uint32_t slot) const {
        const Parent* parent = tables_.parents.at(slot);
        return parent != nullptr ? poser_.rig_of(parent->entity) : nullptr;
    }

    void check_attachments() const {
        tables_.attachments.each([&](std::uint32_t slot, const Attachment&) {
            if (parent_rig(slot) == nullptr) {
                throw Error("entity \"" + tables_.world.label(tables_.world.entity_at(slot)) +
                            "\": its attachment needs a parent whose model has a file");
            }
        });
    }

    /// One whose parent has no model with a file stays where it is, and waits for one.
    void attach() {
        Entity posed;
        std::span<const Matrix> nodes;
        tables_.attachments.each([&](std::uint32_t slot, const Attachment& attachment) {
            Rig* rig = parent_rig(slot);
            if (rig == nullptr) {
                return;
            }
            if (const Entity parent = tables_.parents.at(slot)->entity;
                std::exchange(posed, parent) != parent) {
                nodes = poser_.pose_nodes(posed, *rig, 0);
            }

            std::uint32_t joint = 0;
            for_entity(tables_.world, posed, [&] { joint = rig->joint(attachment.joint); });
            const Transform frame = transform_of(nodes[joint]);
            Transform placed = compose(frame, {widen(attachment.position), attachment.rotation});
            placed.scale = held(widen(frame.scale) * widen(attachment.scale));
            place(tables_, tables_.world.entity_at(slot), placed);
        });
    }

    void pose_entities(const orr_entity* entities, std::uint32_t count, float lag,
                       orr_pose* poses) {
        check_lag(lag);
        const AccessScope scope(tables_.world, posing_);
        poser_.pose_entities({entities, count}, lag, poses);
    }

    void node_transform(orr_entity id, std::string_view node, float lag, orr_transform* transform) {
        check_lag(lag);
        const AccessScope scope(tables_.world, posing_);
        const Entity entity = orrery::from_abi(id);
        Rig* rig = poser_.rig_of(entity);
        for_entity(tables_.world, entity, [&] {
            if (rig == nullptr) {
                throw Error("it has no joints, as it has no model with a file");
            }
            const std::uint32_t joint = rig->joint(node);
            const Transform local = transform_of(poser_.pose_nodes(entity, *rig, lag)[joint]);
            *transform =
                std::bit_cast<orr_transform>(compose(tables_.world.world_transform(entity), local));
        });
    }

    void pose_model(const orr_model* model, std::uint32_t clip, float seconds, orr_pose* pose) {
        *pose = poser_.pose_model(*model, clip, seconds);
    }

    Tables tables_;
    Access posing_ = tables_.for_posing();
    Rigs rigs_;
    Poser poser_;
    orr_animation interface_ = table_for<orr_animation>(*this);
};

} // namespace
} // namespace orrery::animation

ORRERY_PLUGIN(orrery::animation::Module, "animation", "0.1.0");
