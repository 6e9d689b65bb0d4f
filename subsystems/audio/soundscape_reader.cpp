#include "soundscape_reader.hpp"

#include <algorithm>
#include <array>

namespace orrery::audio {
namespace {

/// 80 dB below full scale.
constexpr float faintest = 1e-4F;

float bus_gain(const Volumes& volume, Bus bus) {
    const std::array gains{volume.effects, volume.music, volume.speech, volume.ambience,
                           volume.menus};
    const auto index = static_cast<std::size_t>(bus);
    return volume.master * gains.at(index < gains.size() ? index : 0);
}

/// It is OpenAL's formula, which it applies itself.
float cone_gain(const SoundCone& cone, const Placement& place) {
    if (cone.inner_angle >= pi || place.offset == Vec3{}) {
        return 1;
    }
    const float angle =
        orrery::acos(std::clamp(-dot(normalize(place.offset), place.facing), -1.0F, 1.0F));
    if (angle <= cone.inner_angle) {
        return 1;
    }
    const float outside = angle < cone.outer_angle
                              ? (angle - cone.inner_angle) / (cone.outer_angle - cone.inner_angle)
                              : 1;
    return 1 + outside * (cone.outer_volume - 1);
}

template <class T> Entity first_with(const Read<T>& table) {
    Entity first;
    table.each([&](std::uint32_t slot, const T& /*row*/) {
        first = first ? first : table.world().entity_at(slot);
    });
    return first;
}

} // namespace

SoundscapeReader::SoundscapeReader(World world, Clips& clips)
    : world_(world), playheads_(world, clips), one_shots_(world, clips), settings_(world),
      local_(world), listeners_(world), cameras_(world), local_camera_(world), zones_(world),
      transforms_(world), velocities_(world), parents_(world) {}

void SoundscapeReader::declare(Access& access) const {
    [&](const auto&... part) {
        (part.declare(access), ...);
    }(playheads_, one_shots_, settings_, local_, listeners_, cameras_, local_camera_, zones_,
      transforms_, velocities_, parents_);
}

void SoundscapeReader::observe(const Tick& tick) {
    if (std::exchange(world_number_, tick.world) != tick.world) {
        playheads_.forget();
        one_shots_.forget();
    }
    jumps_ += tick.arrival == ORR_ARRIVAL_JUMP ? 1 : 0;
    scape_.tick = tick.number;
    scape_.dt = tick.dt;
    playheads_.observe(tick);
    one_shots_.observe(tick);
}

const Soundscape& SoundscapeReader::read() {
    scape_.settings = settings_.get();
    scape_.ears = find_ears();
    find_rooms();

    scape_.cues.clear();
    playheads_.list(scape_.cues);
    one_shots_.list(scape_.cues);

    const Volumes& local = local_.get().volume;
    scape_.sounds.clear();
    for (const Cue& cue : scape_.cues) {
        if (const Heard heard = hear(cue, local); heard.audibility >= faintest) {
            scape_.sounds.push_back(heard);
        }
    }
    const auto key_of = [](const Heard& heard) -> const CueKey& { return heard.cue->key; };
    if (!std::ranges::is_sorted(scape_.sounds, {}, key_of)) {
        std::ranges::sort(scape_.sounds, {}, key_of);
    }
    return scape_;
}

Ears SoundscapeReader::find_ears() const {
    LocalCamera place = local_camera_.get();
    if (world_.alive(local_.get().listener)) {
        place = {local_.get().listener};
    } else if (listeners_.size() != 0) {
        place = {first_with(listeners_)};
    }
    const Entity entity = world_.alive(place.entity) ? place.entity : first_with(cameras_);
    Motion motion = entity ? motion_of(entity).value_or(Motion{}) : Motion{};
    if (place.posed) {
        motion.position = place.position;
        motion.rotation = normalize(place.rotation);
    }
    const Listener* listener = listeners_.find(entity);
    return {entity, motion.position, motion.rotation, motion.velocity,
            listener != nullptr ? listener->volume : 1};
}

std::optional<SoundscapeReader::Motion> SoundscapeReader::motion_of(Entity entity) const {
    if (parents_.at(entity.slot) != nullptr) {
        const Transform place = world_.world_transform(entity);
        return Motion{place.position, place.rotation, carried_velocity(entity, place.position)};
    }
    const Transform* place = transforms_.at(entity.slot);
    if (place == nullptr) {
        return std::nullopt;
    }
    const Velocity* own = velocities_.at(entity.slot);
    return Motion{place->position, place->rotation, own != nullptr ? own->linear : Vec3{}};
}

/// Each velocity along the chain of parents is in the frame of its own parent.
Vec3 SoundscapeReader::carried_velocity(Entity entity, DVec3 point) const {
    Vec3 sum;
    for (Entity mover = entity; mover;) {
        const Parent* link = parents_.at(mover.slot);
        const Entity parent = link != nullptr ? link->entity : Entity{};
        if (const Velocity* own = velocities_.at(mover.slot)) {
            const Transform frame = parent ? world_.world_transform(parent) : Transform{};
            sum += frame.rotation * (frame.scale * own->linear) +
                   cross(frame.rotation * own->angular,
                         narrow(point - world_.world_transform(mover).position));
        }
        mover = parent;
    }
    return sum;
}

Heard SoundscapeReader::hear(const Cue& cue, const Volumes& local) const {
    const Sound& sound = cue.sound;
    Heard heard{.cue = &cue,
                .gain = sound.volume * bus_gain(scape_.settings.volume, sound.bus) *
                        bus_gain(local, sound.bus) * scape_.ears.volume};
    heard.audibility = heard.gain;

    const CueKey& key = cue.key;
    const bool follows = key.cause == CueKey::Cause::component ||
                         (key.cause == CueKey::Cause::event && world_.alive(key.entity));
    const std::optional<Motion> motion = follows ? motion_of(key.entity) : Motion{cue.position};
    if (!sound.spatial || !motion) {
        return heard;
    }
    heard.placed = true;
    heard.place = {narrow(motion->position - scape_.ears.position), motion->velocity,
                   motion->rotation * forward};
    heard.audibility *=
        distance_gain(sound, length(heard.place.offset)) * cone_gain(sound.cone, heard.place);
    return heard;
}

void SoundscapeReader::find_rooms() {
    scape_.rooms.clear();
    zones_.each([this](std::uint32_t slot, ReverbZone zone) {
        const Entity entity = world_.entity_at(slot);
        const Transform place = world_.world_transform(entity);
        const Vec3 scaled = zone.half_extents * place.scale;
        zone.half_extents = {std::abs(scaled.x), std::abs(scaled.y), std::abs(scaled.z)};
        scape_.rooms.push_back(
            {entity, zone, narrow(place.position - scape_.ears.position), place.rotation});
    });
    std::ranges::stable_sort(scape_.rooms, {},
                             [](const Room& room) { return room.distance_to({}); });
}

} // namespace orrery::audio
