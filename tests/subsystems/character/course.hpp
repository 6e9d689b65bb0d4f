// An engine whose scene is put together from pieces of text, with a character named "hero" in it.
#pragma once

#include "support/test_engine.hpp"

#include <orrery/components/character.hpp>
#include <orrery/components/physics.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

namespace orrery::character {

inline constexpr double g = 9.81;
inline constexpr double dt = 1.0 / 120;

/// How far the default capsule's centre stays from a wall, and from the floor.
inline constexpr double girth = 0.305;
inline constexpr double stature = 0.905;

inline double radians(double degrees) {
    return degrees * ORR_PI / 180;
}

inline std::string entity(std::string_view name, DVec3 place, std::string_view rest,
                          DVec3 degrees = {}) {
    return fmt::format("[[entity]]\n{}\ntransform = {{ position = [{}, {}, {}], euler_degrees = "
                       "[{}, {}, {}] }}\n{}\n",
                       name.empty() ? "" : fmt::format("name = '{}'", name), place.x, place.y,
                       place.z, degrees.x, degrees.y, degrees.z, rest);
}

inline std::string box(std::string_view name, DVec3 place, DVec3 half, std::string_view rest = "",
                       DVec3 degrees = {}) {
    return entity(name, place,
                  fmt::format("collider.shape = 'box'\ncollider.half_extents = [{}, {}, {}]\n{}",
                              half.x, half.y, half.z, rest),
                  degrees);
}

inline std::string level_floor(DVec3 origin = {}) {
    return box("floor", origin - DVec3{0, 1, 0}, {50, 1, 50});
}

/// Its face passes through the origin, and rises along +X.
inline std::string slope(double degrees) {
    const DVec3 normal{-std::sin(radians(degrees)), std::cos(radians(degrees)), 0};
    return box("slope", -normal, {30, 1, 30}, "", {0, 0, degrees});
}

/// `feet` is the point below it.
inline std::string walker(std::string_view name, DVec3 feet, std::string_view fields = "") {
    return entity(name, feet + DVec3{0, stature, 0}, fmt::format("character = {{ {} }}", fields));
}

inline std::string hero(DVec3 feet = {}, std::string_view fields = "") {
    return walker("hero", feet, fields);
}

inline std::string driven(DVec3 linear, DVec3 angular = {}) {
    return fmt::format("body.kind = 'kinematic'\nvelocity = {{ linear = [{}, {}, {}], angular = "
                       "[{}, {}, {}] }}",
                       linear.x, linear.y, linear.z, angular.x, angular.y, angular.z);
}

/// What the hero did over some ticks.
struct Trace {
    DVec3 moved;
    double path = 0;
    double highest = -1e9;
    double lowest = 1e9;
    int ticks_in_air = 0;
};

class Course : public Engine {
public:
    explicit Course(const std::string& scene) : Engine(test::options_for(scene)) {}
    explicit Course(EngineOptions options) : Engine(std::move(options)) {}

    template <class T> [[nodiscard]] T read(std::string_view name = "hero") const {
        return *Read<T>(world()).find(world().find(name));
    }
    [[nodiscard]] Character state() const { return read<Character>(); }
    [[nodiscard]] DVec3 at(std::string_view name = "hero") const {
        return read<Transform>(name).position;
    }

    void set(std::string_view assignment) { test::set(*this, assignment); }
    void walk(double x, double z = 0) { set(fmt::format("hero/character.walk=[{}, 0, {}]", x, z)); }

    Trace run(int ticks) {
        Trace trace;
        const DVec3 start = at();
        for (int i = 0; i < ticks; ++i) {
            const DVec3 before = at();
            step();
            trace.path += length(at() - before);
            trace.highest = std::max(trace.highest, at().y - stature);
            trace.lowest = std::min(trace.lowest, at().y - stature);
            trace.ticks_in_air += state().on_ground ? 0 : 1;
        }
        trace.moved = at() - start;
        return trace;
    }
};

} // namespace orrery::character
