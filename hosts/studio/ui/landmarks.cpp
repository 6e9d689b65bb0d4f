#include "landmarks.hpp"

#include <orrery/plugin.hpp>

namespace orrery::studio {
namespace {

struct Sought {
    Text name;
};
ORRERY_STRUCT(Sought, name);

/// Its middle and its size, in the window's coordinates.
struct Location {
    std::uint64_t frame = 0;
    std::uint64_t quiet_frames = 0;
    float x = 0;
    float y = 0;
    float width = 0;
    float height = 0;
    bool found = false;
    Padding<7> padding;
};
ORRERY_STRUCT(Location, frame, quiet_frames, x, y, width, height, found, padding);

class StudioModule {
public:
    static constexpr Kind kind = Kind::presentation;

    explicit StudioModule(Setup& setup) {
        const auto* landmarks = static_cast<const Landmarks*>(setup.abi().user);
        setup.command("locate", "Tells where a control of the window is, by its label.",
                      [landmarks](const Sought& sought, World world) {
                          const auto area = landmarks->find(world.text(sought.name));
                          const auto [low, high] = area.value_or(ui::Area{});
                          return Location{landmarks->frames(),  landmarks->quiet_frames(),
                                          (low.x + high.x) / 2, (low.y + high.y) / 2,
                                          high.x - low.x,       high.y - low.y,
                                          area.has_value()};
                      });
    }
};

const orr_module& descriptor() {
    static const ModuleDescriptor<StudioModule> module("studio", "1.0.0");
    return *module.abi();
}

} // namespace

Landmarks::Landmarks() : module_(descriptor()) {
    module_.user = this;
}

std::optional<ui::Area> Landmarks::find(std::string_view name) const {
    const auto found = last_.find(name);
    return found != last_.end() ? std::optional(found->second) : std::nullopt;
}

void Landmarks::end_frame(bool had_input) {
    quiet_frames_ = had_input ? 0 : quiet_frames_ + 1;
    last_ = std::exchange(next_, {});
    ++frames_;
}

} // namespace orrery::studio
