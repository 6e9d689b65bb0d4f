#include "physics_yard.hpp"

#include <orrery/heightfield.hpp>
#include <orrery/plugin.hpp>
#include <orrery/simple_model.hpp>

namespace orrery::conformance {
namespace {

const orr_model* make_wedge(const Load& load) {
    return keep_model(load, {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                             .indices = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}});
}

const orr_heightfield* make_ramp(const Load& load) {
    const float* heights = load.keep(std::array{0.0F, 0.5F, 1.0F, 0.0F, 0.5F, 1.0F});
    return load.keep(std::array{orr_heightfield{sizeof(orr_heightfield), 3, 2, 0, heights}});
}

struct Recipes {
    explicit Recipes(Setup& setup) {
        setup.resources().add_loader<make_wedge>("conformance_wedge");
        setup.resources().add_loader<make_ramp>("conformance_ramp");
    }
};

EngineOptions with_recipes(EngineOptions options) {
    static const ModuleDescriptor<Recipes> recipes("conformance_shapes", "1.0.0");
    options.modules.push_back(recipes.abi());
    return options;
}

} // namespace

std::string thing(std::string_view name, std::string_view position, std::string_view rest) {
    return fmt::format("[[entity]]\nname = \"{}\"\ntransform.position = [{}]\n{}\n", name, position,
                       rest);
}

std::string floor_slab(std::string_view material) {
    return thing(
        "floor", "0, -1, 0",
        fmt::format("collider = {{ shape = 'box', half_extents = [50, 1, 50], {} }}", material));
}

std::string ball(std::string_view name, std::string_view position, std::string_view rest) {
    return thing(name, position,
                 fmt::format("body.kind = 'dynamic'\ncollider.shape = 'sphere'\n{}", rest));
}

std::string cube(std::string_view name, std::string_view position, std::string_view rest) {
    return thing(name, position,
                 fmt::format("body.kind = 'dynamic'\ncollider.shape = 'box'\n{}", rest));
}

Yard::Yard(const OptionsFor& options_for, const std::string& scene)
    : Engine(with_recipes(options_for(scene))) {}

void Yard::run(std::uint32_t ticks) {
    const Read<ContactEvent> table(world());
    for (std::uint32_t i = 0; i < ticks; ++i) {
        step();
        table.each([&](std::uint32_t, const ContactEvent& event) { events_.push_back(event); });
    }
}

std::vector<ContactEvent> Yard::events(ContactKind kind) const {
    std::vector<ContactEvent> chosen = events_;
    std::erase_if(chosen, [&](const ContactEvent& event) { return event.kind != kind; });
    return chosen;
}

void Yard::despawn(std::string_view name) const {
    edit(*this, [&] { Entities(world()).despawn(entity(name)); });
}

void Yard::check(std::string_view path, double expected, double tolerance) const {
    expect_near(number_at(*this, path), expected, tolerance, path);
}

void expect_close(Vec3 found, Vec3 expected, double tolerance, std::string_view what) {
    expect_near(found.x, expected.x, tolerance, fmt::format("the x of {}", what));
    expect_near(found.y, expected.y, tolerance, fmt::format("the y of {}", what));
    expect_near(found.z, expected.z, tolerance, fmt::format("the z of {}", what));
}

} // namespace orrery::conformance
