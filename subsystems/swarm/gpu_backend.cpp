#include "gpu_backend.hpp"

#include "compute.hpp"

#include <algorithm>
#include <deque>
#include <optional>

namespace orrery::swarm {
namespace {

/// As in shaders/rule.glsl and draw.comp.
enum Binding : GLuint {
    boids_binding = 0,
    rule_binding = 1,
    cells_binding = 2,
    ranks_binding = 3,
    sorted_binding = 4,
    deaths_binding = 5,
    looks_binding = 1,
    instances_binding = 2,
    drawn_binding = 3
};

constexpr std::size_t word = sizeof(std::uint32_t);
constexpr std::size_t cell_bytes = 8 * word;
constexpr std::size_t sorted_bytes = 5 * word;

template <class T> std::span<const std::byte> bytes_of(const T& value) {
    return std::as_bytes(std::span(&value, 1));
}

/// The deaths of one step, until they are told. The rows hold the same facts, so this is derived.
struct PendingDeaths {
    explicit PendingDeaths(const Gl& gl) : buffer(gl) {}

    /// The step is long over, so the driver has nothing to wait for.
    std::vector<Death> take() {
        if (std::exchange(on_device, false)) {
            std::uint32_t count = 0;
            buffer.read(0, std::as_writable_bytes(std::span(&count, 1)));
            known.resize(count);
            buffer.read(word, std::as_writable_bytes(std::span(known)));
            std::ranges::sort(known, {}, &Death::boid);
        }
        return std::exchange(known, {});
    }

    StorageBuffer buffer; ///< A count, then the deaths in any order.
    bool on_device = false;
    std::vector<Death> known;
};

class ComputeBackend final : public GpuBackend {
public:
    explicit ComputeBackend(GlContext context) : context_(context), gl_(load_compute(context)) {
        for (std::uint32_t step = 0; step < Swarm::death_delay; ++step) {
            pending_.emplace_back(gl_);
        }
    }
    ComputeBackend(const ComputeBackend&) = delete;
    ComputeBackend& operator=(const ComputeBackend&) = delete;

    /// The members delete their names next, and must not do so in another engine's context.
    ~ComputeBackend() override {
        Cause ignored;
        guard(&ignored, [this] { context_.make_current(); });
    }

    Report step(const Read<Boid>& boids, const Rule& rule) override {
        context_.make_current();
        refresh(boids);
        const Int3 size = with_border(rule.cells);
        const std::size_t lines = static_cast<std::size_t>(size[1]) * size[2];
        const std::size_t grid_bytes = word + lines * size[0] * cell_bytes;
        cells_.reserve(grid_bytes);
        upload(rule);

        ahead_ = true;
        cursor_.reset();
        PendingDeaths& deaths = pending_[turn_];
        turn_ = (turn_ + 1) % Swarm::death_delay;
        Report report{.deaths = deaths.take()};
        alive_ -= static_cast<std::uint32_t>(report.deaths.size());
        report.alive = alive_;

        cells_.clear(grid_bytes);
        deaths.buffer.clear(word);
        deaths.on_device = true;
        bind_for_step(deaths);
        tally_.run(count_);
        lay_out_.run(lines);
        scatter_.run(count_);
        steer_.run(count_);
        gl_.Flush();
        return report;
    }

    void write_back(const Write<Boid>& boids) override {
        if (ahead_) {
            context_.make_current();
            std::vector<Boid> rows(count_);
            boids_.read(0, std::as_writable_bytes(std::span(rows)));
            boids.put(0, rows);
            discard();
        }
    }

    void discard() override {
        ahead_ = false;
        cursor_.reset();
    }

    orr_gl_instance_source draw(const Read<Boid>& boids, const Looks& looks) override {
        context_.make_current();
        refresh(boids);
        looks_.reserve(sizeof looks);
        looks_.write(0, bytes_of(looks));
        instances_.reserve(std::max<std::size_t>(count_, 1) * sizeof(orr_instance));
        drawn_.reserve(word);
        drawn_.clear(word);

        boids_.bind(boids_binding);
        looks_.bind(looks_binding);
        instances_.bind(instances_binding);
        drawn_.bind(drawn_binding);
        draw_.run(count_);
        return {.buffer = instances_.name(), .count_buffer = drawn_.name()};
    }

private:
    void refresh(const Read<Boid>& boids) {
        bool stale = !ahead_ && !cursor_;
        if (cursor_) {
            boids.changed_since(*cursor_, [&](orr_run) { stale = true; });
        }
        if (stale) {
            cursor_.reset();
            upload(boids);
            cursor_ = boids.world().change_cursor();
        }
    }

    /// A picture may come before the step that fills a gap in the table, so a gap is long dead.
    void upload(const Read<Boid>& boids) {
        count_ = boids.size();
        std::vector<Boid> rows(count_, {.dead_for = Swarm::death_delay + 1});
        boids.each([&](std::uint32_t id, const Boid& boid) { rows[id] = boid; }, {0, count_});

        const std::size_t room = std::max<std::size_t>(count_, 1);
        boids_.reserve(room * sizeof(Boid));
        ranks_.reserve(room * word);
        sorted_.reserve(room * sorted_bytes);
        for (PendingDeaths& deaths : pending_) {
            deaths.buffer.reserve(word + room * sizeof(Death));
        }
        boids_.write(0, std::as_bytes(std::span(rows)));
        find_pending_deaths(rows);
    }

    void find_pending_deaths(std::span<const Boid> rows) {
        for (PendingDeaths& deaths : pending_) {
            deaths.on_device = false;
            deaths.known.clear();
        }
        turn_ = 0;
        alive_ = 0;
        for (std::uint32_t id = 0; id < rows.size(); ++id) {
            const std::uint32_t dead_for = rows[id].dead_for;
            alive_ += dead_for <= Swarm::death_delay ? 1 : 0;
            if (dead_for != 0 && dead_for <= Swarm::death_delay) {
                pending_[Swarm::death_delay - dead_for].known.push_back(death_of(id, rows[id]));
            }
        }
    }

    void upload(const Rule& rule) {
        const auto attack_count = static_cast<std::uint32_t>(rule.attacks.size());
        rule_.reserve(sizeof(Surroundings) + word + most_attacks * sizeof(FixedAttack));
        rule_.write(0, bytes_of<Surroundings>(rule));
        rule_.write(sizeof(Surroundings), bytes_of(attack_count));
        rule_.write(sizeof(Surroundings) + word, std::as_bytes(std::span(rule.attacks)));
    }

    void bind_for_step(const PendingDeaths& deaths) const {
        boids_.bind(boids_binding);
        rule_.bind(rule_binding);
        cells_.bind(cells_binding);
        ranks_.bind(ranks_binding);
        sorted_.bind(sorted_binding);
        deaths.buffer.bind(deaths_binding);
    }

    GlContext context_;
    Gl gl_;
    ComputeProgram tally_{gl_, "tally.comp"};
    ComputeProgram lay_out_{gl_, "lay_out.comp"};
    ComputeProgram scatter_{gl_, "scatter.comp"};
    ComputeProgram steer_{gl_, "steer.comp"};
    ComputeProgram draw_{gl_, "draw.comp"};
    StorageBuffer boids_{gl_};
    StorageBuffer rule_{gl_};
    StorageBuffer cells_{gl_};
    StorageBuffer ranks_{gl_};
    StorageBuffer sorted_{gl_};
    StorageBuffer looks_{gl_};
    StorageBuffer instances_{gl_};
    StorageBuffer drawn_{gl_};

    std::deque<PendingDeaths> pending_;
    std::uint32_t turn_ = 0; ///< Which of them the next step tells, and then fills.
    std::uint32_t count_ = 0;
    std::uint32_t alive_ = 0;
    bool ahead_ = false;

    /// Set while the device holds the table as it was at this cursor.
    std::optional<std::uint64_t> cursor_;
};

} // namespace

std::unique_ptr<GpuBackend> make_gpu_backend(Host host) {
    const auto* gl = host.find<orr_gl>();
    if (gl == nullptr) {
        refuse_gpu("this host offers no OpenGL context");
    }
    try {
        return std::make_unique<ComputeBackend>(GlContext(*gl));
    } catch (const Error& error) {
        refuse_gpu(error.what());
    }
}

} // namespace orrery::swarm
