// Provides <orrery/abi/renderer.h>: reads the world, chooses a view, and hands both to the passes.
#include "camera.hpp"
#include "drawn_boxes.hpp"
#include "pipeline.hpp"
#include "scene_reader.hpp"

#include <orrery/physics.hpp>
#include <orrery/plugin.hpp>
#include <orrery/renderer.hpp>

#include <algorithm>
#include <optional>
#include <utility>

namespace orrery::renderer {
namespace {

float aspect_of(orr_size size) {
    return static_cast<float>(size.width) / static_cast<float>(size.height);
}

class RendererModule {
public:
    using Provides = Interfaces<orr_renderer, orr_geometry, orr_gl_instances>;
    using Needs = Interfaces<orr_gl>;
    using CanUse = Interfaces<orr_physics, orr_animation>;
    static constexpr Kind kind = Kind::presentation;

    explicit RendererModule(Setup& setup)
        : world_(setup.world()), context_(setup.get<orr_gl>()), gl_(load_gl(context_)),
          models_(gl_, setup, world_), layers_(world_, setup.find<orr_physics>()),
          geometry_(gl_, context_, world_, models_), pipeline_(gl_, setup),
          motion_(world_, setup.jobs()), overlays_(gl_, setup, world_, motion_),
          lighting_(gl_, setup, world_, motion_),
          reader_(lighting_, world_, setup.jobs(), motion_, models_, layers_, overlays_, geometry_,
                  setup.find<orr_animation>()),
          orbit_(world_), capture_access_(Access::of(reader_, Read<Orbit>(world_))) {
        setup.system("observe", Phase::observe, [this](const Tick& tick) { motion_.observe(tick); },
                     {.access = Access::of(motion_)});
        setup.system("draw", Phase::present, [this](const Tick& tick) { present(tick); },
                     {.access = Access::of(reader_, orbit_)});

        table_.look_through = method<&RendererModule::look_through>;
        table_.steer = method<&RendererModule::queue_steering>;
        table_.capture = method<&RendererModule::capture>;
        table_.draw_counts = method<&RendererModule::draw_counts>;
        table_.add_line_layer = method<&RendererModule::add_line_layer>;
        table_.remove_line_layer = method<&RendererModule::remove_line_layer>;
        table_.show_lines = method<&RendererModule::show_lines>;
        table_.line_layer_at = method<&RendererModule::line_layer_at>;
        table_.pick = method<&RendererModule::pick>;
        table_.last_view = method<&RendererModule::last_view>;
        table_.set_orbit = method<&RendererModule::set_orbit>;
        table_.drawn_boxes = method<&RendererModule::drawn_boxes>;
        table_.hide = method<&RendererModule::hide>;
        setup.provide(table_);
        setup.provide(geometry_.table());
        setup.provide(geometry_.gl_table());
    }
    RendererModule(const RendererModule&) = delete;
    RendererModule& operator=(const RendererModule&) = delete;

    /// The members delete their OpenGL names next, and must not do so in another engine's context.
    ~RendererModule() {
        Cause ignored;
        guard(&ignored, [this] { context_.make_current(); });
    }

private:
    void present(const Tick& tick) {
        const orr_size size = context_.window_size();
        if (size.width == 0 || size.height == 0) {
            return;
        }
        context_.make_current();
        const Scene& scene = reader_.read(camera_, 1 - tick.fraction, hidden_);
        const View view = view_of(scene, orbit_.edit(), size);
        next_orbit_.reset();
        steering_.reset();
        last_view_ = describe(view, orbit_.get(), scene);
        last_view_->size = size;
        last_view_->lag = 1 - tick.fraction;
        counts_ = pipeline_.draw_to_window(scene, view, size, context_.window_offset());
    }

    void capture(const orr_capture* request) {
        const orr_size size = request->size;
        if (size.width == 0 || size.height == 0) {
            throw Error("a picture must have at least one pixel");
        }
        context_.make_current();
        const AccessScope scope(world_, capture_access_);
        const Scene& scene = reader_.read(camera_, std::clamp(request->lag, 0.0F, 1.0F));

        Orbit orbit = orbit_of_a_capture();
        counts_ =
            pipeline_.draw_to_memory(scene, view_of(scene, orbit, size), size,
                                     {request->pixels, std::size_t{3} * size.width * size.height});
    }

    void pick(const orr_pick* request, orr_pick_hit* hit, bool* found) {
        const bool in_window = request->size.width == 0 && request->size.height == 0;
        const orr_size size = in_window ? context_.window_size() : request->size;
        if (request->x >= size.width || request->y >= size.height) {
            throw Error("the pixel " + std::to_string(request->x) + ", " +
                        std::to_string(request->y) + " is outside a picture of " +
                        std::to_string(size.width) + 'x' + std::to_string(size.height));
        }
        context_.make_current();
        const AccessScope scope(world_, capture_access_);
        const float lag = std::clamp(request->lag, 0.0F, 1.0F);
        const Scene& scene =
            in_window ? reader_.read(camera_, lag, hidden_) : reader_.read(camera_, lag);

        Orbit orbit = in_window ? orbit_.get() : orbit_of_a_capture();
        const auto picked =
            pipeline_.pick(scene, view_of(scene, orbit, size), size, {request->x, request->y});
        *found = picked.has_value();
        *hit = picked.value_or(orr_pick_hit{});
    }

    /// The window keeps the framing of its first frame. A capture frames its own tick.
    [[nodiscard]] Orbit orbit_of_a_capture() const {
        return orbit_.get().steered ? orbit_.get() : Orbit{};
    }

    /// The host asks between ticks, where no table can be written, so its requests wait for this.
    View view_of(const Scene& scene, Orbit& orbit, orr_size size) {
        orbit = next_orbit_.value_or(orbit);
        if (orbit.distance == 0 && (!scene.camera || steering_)) {
            reader_.pose_all();
        }
        if (steering_) {
            steer(orbit, *steering_, scene, aspect_of(size));
        }
        return choose_view(orbit, scene, aspect_of(size));
    }

    void look_through(orr_entity camera) {
        camera_ = from_abi(camera);
        next_orbit_ = Orbit{};
        steering_.reset();
    }

    void set_orbit(const orr_orbit* orbit) {
        next_orbit_ = orbit_from(*orbit);
        steering_.reset();
    }

    bool last_view(orr_viewpoint* view) const {
        *view = last_view_.value_or(*view);
        return last_view_.has_value();
    }

    void drawn_boxes(const orr_entity* entities, std::uint32_t count, orr_drawn_box* boxes) const {
        std::fill_n(boxes, count, orr_drawn_box{});
        if (const Scene* scene = reader_.last_read()) {
            const orr_viewpoint seen = last_view_.value_or(orr_viewpoint{.rotation = {0, 0, 0, 1}});
            const auto [x, y, z, w] = seen.rotation;
            find_drawn_boxes(*scene, {w, x, y, z}, {entities, count}, {boxes, count});
        }
    }

    void hide(const orr_entity* entities, std::uint32_t count) {
        hidden_ = HiddenEntities({entities, count});
    }

    void queue_steering(const orr_steering* more) {
        orr_steering& sum = steering_ ? *steering_ : steering_.emplace();
        sum.yaw += more->yaw;
        sum.pitch += more->pitch;
        sum.zoom += more->zoom;
        sum.pan[0] += more->pan[0];
        sum.pan[1] += more->pan[1];
    }

    [[nodiscard]] orr_draw_counts draw_counts() const { return counts_; }

    void add_line_layer(const orr_line_layer* layer) { layers_.add(*layer); }
    void remove_line_layer(std::string_view name) { layers_.remove(name); }
    void show_lines(std::string_view name, bool shown) { layers_.show(name, shown); }

    bool line_layer_at(std::uint32_t index, orr_line_layer_status* status) const {
        return layers_.describe(index, *status);
    }

    World world_;
    GlContext context_;
    Gl gl_;
    ModelCache models_;
    LineLayers layers_;
    PluginGeometry geometry_;
    Pipeline pipeline_;
    Motion motion_;
    OverlayReader overlays_;
    LightingReader lighting_;
    SceneReader reader_;
    Write<Orbit> orbit_;
    Access capture_access_;

    Entity camera_;
    HiddenEntities hidden_;
    std::optional<orr_viewpoint> last_view_;
    std::optional<Orbit> next_orbit_;
    std::optional<orr_steering> steering_;
    orr_draw_counts counts_{};
    orr_renderer table_ = table_for<orr_renderer>(*this);
};

} // namespace
} // namespace orrery::renderer

ORRERY_PLUGIN(orrery::renderer::RendererModule, "renderer", "1.0.0");
