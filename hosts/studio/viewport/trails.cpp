#include "trails.hpp"

#include "extents.hpp"

#include "editor/workbench.hpp"
#include "timeline/sampling.hpp"

namespace orrery::studio {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_trails = 16;
constexpr std::uint64_t seconds_shown = 3;
constexpr std::uint32_t samples_per_second = 40;

/// One for each entity, or nothing where it was not alive.
using Places = std::vector<std::optional<DVec3>>;

Places places_of(World world, const std::vector<Entity>& entities) {
    Places places;
    for (const Entity entity : entities) {
        places.push_back(world.alive(entity) ? std::optional(world.world_transform(entity).position)
                                             : std::nullopt);
    }
    return places;
}

TickRange range_before(const WorldClock& clock) {
    return {clock.tick - std::min(clock.tick, seconds_shown * clock.tick_rate), clock.tick,
            std::max(clock.tick_rate / samples_per_second, 1U)};
}

/// It fades towards its oldest end, which becomes the landmark "Trail NAME".
void draw_trail(const ViewFrame& frame, const std::map<std::uint64_t, Places>& samples,
                std::size_t index, Entity entity) {
    const WorldClock clock = frame.bench.engine().clock();
    std::optional<DVec3> later;
    if (frame.world.alive(entity)) {
        later = drawn_origin(frame, entity);
    }
    std::optional<DVec3> oldest;
    // The picture may not have reached the present tick yet.
    for (auto sample = std::make_reverse_iterator(samples.lower_bound(clock.tick));
         sample != samples.rend(); ++sample) {
        const std::optional<DVec3>& place = sample->second[index];
        if (place && later && *place != *later) {
            const float age = static_cast<float>(clock.tick - sample->first) /
                              static_cast<float>(seconds_shown * clock.tick_rate);
            draw_line(frame.sight, *place, *later, faded(IM_COL32_BLACK, 0.3F * (1 - age)),
                      ui::em(0.3F));
            draw_line(frame.sight, *place, *later, faded(ui::accent, 1 - 0.85F * age),
                      ui::em(0.15F));
            oldest = place;
        }
        later = place;
    }
    if (const std::optional<Spot> end = oldest ? frame.sight.project(*oldest) : std::nullopt) {
        ui::landmark("Trail " + frame.world.label(entity), square_at(*end, ui::em(0.2F)));
    }
}

} // namespace

struct Trails::Track {
    std::vector<Entity> entities;
    WorldStamp stamp;
    History* history; ///< Null if none is kept, and then there is no trail.
    Sampler<Places> sampler;
    bool cannot_replay = false;
};

void Trails::follow(const ViewFrame& frame, std::vector<Entity> entities) {
    Workbench& bench = frame.bench;
    const auto read = [world = frame.world, entities](const Engine& /*then*/) {
        return places_of(world, entities);
    };
    track_ = std::make_shared<Track>(Track{std::move(entities), frame.stamp,
                                           bench.session().kept_history(), Sampler<Places>(read)});
    if (std::exchange(restarts_, frame.stamp.restarts) != frame.stamp.restarts) {
        current_ = std::make_shared<std::weak_ptr<Track>>();
        bench.session().on_tick([&bench, weak = std::weak_ptr(current_)] {
            const auto current = weak.lock();
            const auto track = current ? current->lock() : nullptr;
            if (track && track->history != nullptr && track->stamp.restarts == bench.restarts() &&
                track->stamp.generation == bench.generation()) {
                track->sampler.set_range(range_before(bench.engine().clock()));
                track->sampler.note(bench.engine(), *track->history);
            }
        });
    }
    *current_ = track_;
}

/// A world that is slow to replay gets long rests, so that the window stays lively.
void Trails::replay_a_slice(const ViewFrame& frame) {
    const auto start = std::chrono::steady_clock::now();
    if (start < next_replay_ || track_->cannot_replay) {
        return;
    }
    try {
        track_->sampler.advance(frame.bench.engine(), *track_->history);
    } catch (const Error&) {
        // Such a world cannot seek, so its trail has only the ticks that were watched.
        track_->cannot_replay = true;
    }
    const auto taken = std::chrono::steady_clock::now() - start;
    next_replay_ = taken > 30ms ? start + 10 * taken : start;
}

void Trails::draw(const ViewFrame& frame, bool may_replay) {
    const std::vector<Entity>& selected = frame.bench.selection().entities();
    if (selected.empty()) {
        clear();
        return;
    }
    const auto shown = std::span(selected).last(std::min(selected.size(), most_trails));
    if (!track_ || !std::ranges::equal(shown, track_->entities) ||
        track_->stamp.restarts != frame.stamp.restarts ||
        track_->stamp.generation != frame.stamp.generation) {
        follow(frame, {shown.begin(), shown.end()});
    }
    if (track_->history == nullptr) {
        return;
    }
    track_->sampler.set_range(range_before(frame.bench.engine().clock()));
    if (may_replay && frame.paused && frame.can_edit && !frame.bench.session().stepping()) {
        replay_a_slice(frame);
    }
    for (std::size_t index = 0; index < shown.size(); ++index) {
        draw_trail(frame, track_->sampler.samples(), index, shown[index]);
    }
}

} // namespace orrery::studio
