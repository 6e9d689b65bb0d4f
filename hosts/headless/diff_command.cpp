#include "diff_pictures.hpp"
#include "mismatch_info.hpp"
#include "remote_run.hpp"
#include "subcommands.hpp"

#include "kernel/files.hpp"
#include "launch/scene_options.hpp"
#include "timeline/world_load.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

namespace orrery {
namespace {

constexpr std::string_view host_prefix = "grpc://";

struct DiffRequest {
    std::array<std::string, 2> names;
    Filter filter;
    std::string tolerance;
    std::string out;
    std::optional<std::uint64_t> ticks;
    std::string token_file;
    std::string trusted_file;
    ModuleOptions modules;
};

/// A save, a recording or a host.
class Side {
public:
    Side(std::string name, const DiffRequest& options)
        : name_(std::move(name)), options_(&options) {
        if (name_.starts_with(host_prefix)) {
            connect();
        } else if (kind_of_file(name_) == FileKind::recording) {
            recording_.emplace(Recording::read(name_));
        } else {
            hold(read_save(name_).world);
        }
    }

    [[nodiscard]] bool is_recording() const { return recording_.has_value(); }
    [[nodiscard]] RemoteRun* paused_host() const {
        return world_ == nullptr ? host_.get() : nullptr;
    }

    /// Not for a recording.
    [[nodiscard]] std::uint64_t tick() const {
        return world_ != nullptr ? world_->tick() : host_->status().tick();
    }

    [[nodiscard]] Replayable replayable() const {
        return {&*recording_,
                [this] { return options_->modules.laid_over(recording_->engine_options(name_)); }};
    }

    /// Whether it has a value that counts; a recording, at its start or its last keyframe.
    bool has(const Filter& filter) {
        if (!recording_) {
            return holds_anything(probe_at(tick()), filter);
        }
        return holds_anything(probe_of(*open_as_data(recording_->start()->world)), filter) ||
               holds_anything(probe_of(*open_as_data(*recording_->newest_world())), filter);
    }

    /// A recording is taken to `tick`; anything else stays where it is.
    WorldProbe probe_at(std::uint64_t tick) {
        if (recording_) {
            if (tick < recording_->first_tick() || tick > recording_->last_tick()) {
                throw Error(fmt::format("{} holds ticks {} to {}, and the other side is at tick {}",
                                        name_, recording_->first_tick(), recording_->last_tick(),
                                        tick));
            }
            if (recording_->keyframe_at(tick) == nullptr) {
                replay_.emplace(*recording_, replayable().options()).finish_tick(tick);
                return replay_->probe();
            }
            hold(*recording_->keyframe_at(tick));
        }
        return world_ != nullptr ? probe_of(*world_) : host_->probe();
    }

private:
    void connect() {
        host_ = std::make_unique<RemoteRun>(
            Address::parse(name_),
            ClientOptions::from_files(options_->token_file, options_->trusted_file));
        if (host_->status().mid_tick()) {
            throw Error(fmt::format("{} is in the middle of tick {}; step it to the end first",
                                    name_, host_->status().tick()));
        }
        if (!host_->status().paused()) {
            hold(host_->download().world);
        }
    }

    void hold(const stored::World& world) {
        world_ = about(name_, [&] { return open_as_data(world); });
    }

    std::string name_;
    const DiffRequest* options_;
    std::optional<Recording> recording_;
    std::optional<RecordedRun> replay_;
    std::unique_ptr<RemoteRun> host_;
    std::unique_ptr<Engine> world_;
};

struct Result {
    std::uint64_t first = 0; ///< The ticks that were to be compared.
    std::uint64_t last = 0;
    std::optional<Divergence> divergence;
};

Result compare(Side& a, Side& b, const DiffRequest& options) {
    if (a.is_recording() && b.is_recording()) {
        const Recording& ours = *a.replayable().recording;
        const Recording& theirs = *b.replayable().recording;
        return {std::max(ours.first_tick(), theirs.first_tick()),
                std::min(ours.last_tick(), theirs.last_tick()),
                compare_recordings(a.replayable(), b.replayable(), options.filter)};
    }
    if (a.paused_host() != nullptr && b.paused_host() != nullptr) {
        const std::uint64_t first = std::max(a.tick(), b.tick());
        const std::uint64_t last = first + options.ticks.value_or(usual_ticks);
        return {
            first, last,
            compare_in_lockstep(*a.paused_host(), *b.paused_host(), first, last, options.filter)};
    }
    const std::uint64_t tick = a.is_recording() ? b.tick() : a.tick();
    const WorldProbe ours = a.probe_at(tick);
    const WorldProbe theirs = b.probe_at(tick);
    return {tick, tick, narrow_down(ours, theirs, tick, options.filter)};
}

double parse_tolerance(const std::string& text) {
    const std::optional<double> number = text.empty() ? 0 : parse_value(text).number();
    if (!number || !std::isfinite(*number) || *number < 0) {
        throw Error(fmt::format("--tolerance must be a number from 0 up, not \"{}\"", text));
    }
    return *number;
}

Outcome diff(DiffRequest options, const Output& output) {
    options.filter.tolerance = parse_tolerance(options.tolerance);
    if (options.names[1].empty()) {
        if (kind_of_file(options.names[0]) != FileKind::mismatch) {
            throw Error("B is required, unless A is a match's mismatch report");
        }
        return diff_mismatch(options.names[0], options.filter, output);
    }
    if (std::ranges::any_of(options.names, is_picture_file)) {
        if (!options.filter.only.empty() || !options.filter.ignore.empty() || options.ticks) {
            throw Error("--only, --ignore and --ticks mean nothing for pictures");
        }
        return diff_pictures(options.names, options.filter.tolerance, options.out, output);
    }
    if (!options.out.empty()) {
        throw Error("--out: only two pictures have a picture of their difference");
    }
    if (options.names[0] == options.names[1] && options.names[0].starts_with(host_prefix)) {
        throw Error("both sides are the same host");
    }
    Side a(options.names[0], options);
    Side b(options.names[1], options);
    const auto [first, last, divergence] = compare(a, b, options);
    if (!divergence) {
        options.filter.check_spelling([&](const Filter& one) { return a.has(one) || b.has(one); });
    }

    const std::string span = first == last ? fmt::format("at tick {}", first)
                                           : fmt::format("from tick {} to {}", first, last);
    output.print(Value::Table{{"ok", !divergence},
                              {"first_tick", first},
                              {"tick", divergence ? divergence->blame.tick : last},
                              {"divergence", to_value(divergence)}},
                 divergence
                     ? "they differ:\n" + describe(*divergence, options.names[0], options.names[1])
                     : "they agree " + span);
    return divergence ? Outcome::check_failed : Outcome::success;
}

} // namespace

Subcommand add_diff_command(CommandLine& program) {
    const auto options = std::make_shared<DiffRequest>();
    CommandLine line =
        program.subcommand("diff", "Find where two saves, recordings, hosts or pictures differ");
    line.required("A", options->names[0],
                  "A save, a recording, a PNG file, a host as grpc://ADDR, or a mismatch report");
    line.option("B", "", options->names[1], "Another, except after a mismatch report");
    line.option("--only", "PATH", options->filter.only,
                "Compare only this, such as transform.position or ball/");
    line.option("--ignore", "PATH", options->filter.ignore, "Leave this out");
    line.option("--tolerance", "X", options->tolerance,
                "Count floats this close as equal; for pictures, steps of a channel");
    line.option("--out", "FILE.png", options->out,
                "Where to draw how two pictures differ; B-diff.png by default");
    line.option("--ticks", "N", options->ticks, "How far to step two paused hosts; 600 by default",
                0, INT64_MAX);
    line.option("--token-file", "FILE", options->token_file, "The token that the hosts want");
    line.option("--tls-ca", "FILE", options->trusted_file, "The certificates to trust, as PEM");
    options->modules.add_to(line);
    return {line, [options](const Output& output) { return diff(*options, output); }};
}

} // namespace orrery
