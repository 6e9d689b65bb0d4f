#include "player.hpp"

#include "blends.hpp"
#include "ik.hpp"
#include "machine.hpp"
#include "root_motion.hpp"

namespace orrery::animation {
namespace {

/// One animated entity.
class Player {
public:
    Player(const Tables& tables, Rig& rig, Entity entity)
        : tables_(&tables), rig_(&rig), entity_(entity), slot_(entity.slot) {}

    void check() const {
        check_blends(*tables_, slot_, *rig_);
        check_machine(*tables_, slot_, *rig_);
        for (const ClipMarker& marker : tables_->markers.read(slot_)) {
            phase_of(marker);
        }
    }

    void play(double seconds) const {
        Animator animator = *tables_->animators.at(slot_);
        run_machine(*tables_, slot_, animator);
        std::vector tracks = tables_->playbacks.read(slot_);
        follow(tracks, animator, seconds);
        animator.restart = false;
        write_row(tables_->animators, slot_, animator);

        play_tracks(tracks, seconds);
        play_layers(seconds);
        check_ik();
    }

private:
    void play_tracks(std::vector<PlaybackTrack>& tracks, double seconds) const {
        Travel travel;
        bool ended = false;
        for (PlaybackTrack& track : tracks) {
            choose_clips(*tables_, slot_, track);

            // One that is fading out may be a clip of a model that the entity no longer has.
            const bool leads = &track == tracks.data();
            const auto find = [&](Text name) {
                return leads ? rig_->clip(name) : rig_->find_clip(name);
            };
            const std::uint32_t clip = find(track.clip);
            const std::uint32_t other = track.share > 0 ? find(track.other_clip) : clip;
            const float duration = mix(rig_->duration(clip), rig_->duration(other), track.share);
            const Passage passage = pass(track.phase, seconds * track.speed, duration, track.loop);
            track.phase = passage.to;
            track.step = passage.step;

            add_travel(clip, passage, track.weight * (1 - track.share), travel);
            add_travel(other, passage, track.weight * track.share, travel);
            if (leads) {
                emit_events(track.share > 0.5F ? other : clip, passage);
                ended = track.loop ? passage.wraps != 0 : track.phase == (track.speed < 0 ? 0 : 1);
            }
        }

        tables_->playbacks.write(slot_, tracks);
        if (tables_->playbacks.at(slot_)->ended != ended) {
            tables_->playbacks.edit_at(slot_)->ended = ended;
        }
        move(travel, seconds);
    }

    void play_layers(double seconds) const {
        std::vector layers = tables_->layers.read(slot_);
        for (AnimationLayer& layer : layers) {
            const std::uint32_t clip = rig_->clip(layer.clip);
            if (layer.mask != Text{}) {
                rig_->joint(layer.mask);
            }
            if (layer.playing != layer.clip) {
                layer.playing = layer.clip;
                layer.phase = first_phase(layer.speed, 0);
            }

            const Passage passage =
                pass(layer.phase, seconds * layer.speed, rig_->duration(clip), layer.loop);
            layer.phase = passage.to;
            layer.step = passage.step;
            if (layer.weight > 0) {
                emit_events(clip, passage);
            }
        }
        if (!layers.empty()) {
            tables_->layers.write(slot_, layers);
        }
    }

    double phase_of(const ClipMarker& marker) const {
        // A time that was typed as the clip's length may round to a little more.
        const double duration = rig_->duration(rig_->clip(marker.clip));
        if (marker.time > duration + 1e-3) {
            throw Error("its marker \"" + std::string(tables_->world.text(marker.name)) +
                        "\" lies past the end of its clip, which lasts " +
                        std::to_string(duration) + " seconds");
        }
        return marker.time < duration ? marker.time / duration : 1;
    }

    void emit_events(std::uint32_t clip, const Passage& passage) const {
        for (const ClipMarker& marker : tables_->markers.read(slot_)) {
            if (rig_->clip(marker.clip) == clip) {
                for (std::int32_t left = passage.crossings(phase_of(marker)); left > 0; --left) {
                    tables_->events.emit({entity_, marker.clip, marker.name});
                }
            }
        }
    }

    void add_travel(std::uint32_t clip, const Passage& passage, double weight, Travel& sum) const {
        const RootMotion* root = weight > 0 ? tables_->root_motions.at(slot_) : nullptr;
        if (root != nullptr) {
            const Travel part =
                travel_of(*rig_, clip, passage, rig_->joint(root->joint), root->turn);
            sum.offset += part.offset * weight;
            sum.radians += part.radians * weight;
        }
    }

    void move(const Travel& travel, double seconds) const {
        const RootMotion* found = tables_->root_motions.at(slot_);
        if (found == nullptr || seconds == 0) {
            return;
        }
        const Transform* placed = tables_->transforms.at(slot_);
        Transform transform = placed != nullptr ? *placed : Transform{};
        const DVec3 offset = transform.rotation * (widen(transform.scale) * travel.offset);
        const bool mirrored = transform.scale.x * transform.scale.z < 0;
        const double radians = mirrored ? -travel.radians : travel.radians;

        RootMotion root = *found;
        root.velocity = held(offset / seconds);
        root.turn_speed = static_cast<float>(radians / seconds);
        write_row(tables_->root_motions, slot_, root);
        if (root.move) {
            transform.position += offset;
            if (radians != 0) {
                transform.rotate(transform.rotation * up, static_cast<float>(radians));
            }
            place(*tables_, entity_, transform);
        }
    }

    /// A pose passes over a target that it cannot serve, so the tick has to report it.
    void check_ik() const {
        for (const LookTarget& target : tables_->looks.read(slot_)) {
            rig_->joint(target.joint);
        }
        for (const LimbTarget& limb : tables_->limbs.read(slot_)) {
            if (!ends_a_limb(*rig_, rig_->joint(limb.joint))) {
                throw Error("its joint \"" + std::string(tables_->world.text(limb.joint)) +
                            "\" ends no limb; name a hand or a foot, with two joints above it");
            }
        }
    }

    const Tables* tables_;
    Rig* rig_;
    Entity entity_;
    std::uint32_t slot_;
};

/// One whose model has no file waits for one.
template <class Body> void each_player(const Tables& tables, Rigs& rigs, const Body& body) {
    std::vector<std::uint32_t> slots;
    tables.animators.each([&](std::uint32_t slot, const Animator&) { slots.push_back(slot); });
    for (const std::uint32_t slot : slots) {
        const Model* model = tables.models.at(slot);
        if (model != nullptr && model->file && tables.playbacks.at(slot) != nullptr) {
            const Entity entity = tables.world.entity_at(slot);
            for_entity(tables.world, entity,
                       [&] { body(Player(tables, rigs.of(model->file), entity)); });
        }
    }
}

/// Throws if an entity with a row in `table` is not as `holds` asks.
template <class T, class Test>
void require(const Read<T>& table, const char* needed, const Test& holds) {
    table.each([&](std::uint32_t slot, const T&) {
        if (!holds(slot)) {
            throw Error("entity \"" + table.world().label(table.world().entity_at(slot)) +
                        "\": its " + std::string(view(schema_of<T>.name)) + " needs " + needed);
        }
    });
}

} // namespace

void admit(const Tables& tables) {
    const World world = tables.world;
    const auto complete = [&](std::uint32_t slot, const auto&) {
        if (tables.animators.at(slot) == nullptr) {
            tables.animators.attach(world.entity_at(slot));
        }
        if (tables.playbacks.at(slot) == nullptr) {
            tables.playbacks.attach(world.entity_at(slot));
        }
    };
    tables.playbacks.each([&](std::uint32_t slot, const Playback&) {
        if (tables.animators.at(slot) == nullptr && tables.machines.at(slot) == nullptr) {
            tables.playbacks.detach(world.entity_at(slot));
        }
    });
    tables.machines.each(complete);
    tables.animators.each(complete);
}

void check_scene(const Tables& tables, Rigs& rigs) {
    require(tables.animators, "a model with a file", [&](std::uint32_t slot) {
        return tables.models.at(slot) != nullptr && tables.models.at(slot)->file;
    });
    const auto require_animator = [&](const auto&... controls) {
        const auto animated = [&](std::uint32_t slot) {
            return tables.animators.at(slot) != nullptr;
        };
        (require(controls, "an animator", animated), ...);
    };
    require_animator(tables.blends, tables.layers, tables.markers, tables.root_motions,
                     tables.limbs, tables.looks);

    each_player(tables, rigs, [](const Player& player) { player.check(); });
}

void play(const Tables& tables, Rigs& rigs, double seconds) {
    each_player(tables, rigs, [&](const Player& player) { player.play(seconds); });
}

} // namespace orrery::animation
