// What a script costs over many entities, beside the same logic on plain tables in a plain Lua
// state.
#include "comparison.hpp"

#include "support/files.hpp"
#include "support/test_engine.hpp"

#include <fmt/core.h>
#include <lua.hpp>

#include <memory>

namespace orrery::bench {
namespace {

constexpr int entity_count = 10000;
constexpr std::size_t ticks = 10;

constexpr std::string_view movement = R"(
    local position, linear = transform.position, drift.linear
    position.x = position.x + linear.x * dt
    position.y = position.y + linear.y * dt
    position.z = position.z + linear.z * dt
)";

/// Not `velocity`, which physics would move too.
constexpr std::string_view component = "components = { drift = { linear = vec3(1, 2, 3) } }";

struct Workload {
    const char* measure;
    std::optional<double> target;
    std::string function; ///< Ours and the peer's.
    bool is_system;
};

/// Calls the function for each of its entities, as a game's own loop would.
class PlainLua {
public:
    explicit PlainLua(const Workload& work) {
        luaL_openlibs(lua_.get());
        const std::string code = fmt::format(
            R"(
            local entities = {{}}
            for index = 1, {} do
              entities[index] = {{ transform = {{ position = {{ x = 0.0, y = 0.0, z = 0.0 }} }},
                                  drift = {{ linear = {{ x = 1.0, y = 2.0, z = 3.0 }} }}, vars = {{}} }}
            end
            local logic = {}
            return function(dt)
              for index = 1, #entities do
                local entity = entities[index]
                logic(entity, {}dt)
              end
            end)",
            entity_count, work.function, work.is_system ? "entity.transform, entity.drift, " : "");
        if (luaL_dostring(lua_.get(), code.c_str())) {
            throw Error(lua_tostring(lua_.get(), -1));
        }
    }

    void tick() const {
        lua_pushvalue(lua_.get(), -1);
        lua_pushnumber(lua_.get(), 1.0 / 120);
        lua_call(lua_.get(), 1, 0);
    }

private:
    std::unique_ptr<lua_State, decltype(&lua_close)> lua_{luaL_newstate(), lua_close};
};

Row race(const Row& row, const Workload& work) {
    const test::TemporaryFolder folder;
    folder.write("rules.lua",
                 work.is_system
                     ? fmt::format("return {{ {}, systems = {{ move = {{ query = {{ 'transform', "
                                   "'drift' }}, each = {} }} }} }}",
                                   component, work.function)
                     : fmt::format("return {{ {} }}", component));
    folder.write("mover.lua", fmt::format("return {{ tick = {} }}", work.function));
    std::string scene = "plugins = ['rules.lua']\n";
    for (int index = 0; index < entity_count; ++index) {
        scene += "[[entity]]\ntransform = {}\ndrift = {}\n";
        scene +=
            work.is_system
                ? ""
                : fmt::format("script = {{ file = 'mover.lua', vars = {{ id = {} }} }}\n", index);
    }
    Engine engine({.scene = parse_scene(scene, "movers.toml", folder.path()), .threads = 1});
    const PlainLua plain(work);
    return compare(
        row, [&] { return cpu_seconds([&] { engine.step(); }, ticks); },
        [&] { return cpu_seconds([&] { plain.tick(); }, ticks); });
}

} // namespace

std::vector<Row> script_benchmark(const Choice& choice) {
    const std::array workloads{
        Workload{"a system moves 10,000 entities", 3,
                 fmt::format("function(entity, transform, drift, dt) {} end", movement), true},
        Workload{"each of 10,000 moves in its tick", 10,
                 fmt::format("function(self, dt) local transform, drift = self.transform, "
                             "self.drift {} end",
                             movement),
                 false},
        Workload{"each of 10,000 counts in its vars", std::nullopt,
                 "function(self, dt) self.vars.age = (self.vars.age or 0) + dt end", false}};
    std::vector<Row> rows;
    for (const Workload& work : workloads) {
        if (const Row row{
                .measure = work.measure, .peer = "plain Lua tables", .target = work.target};
            choice.has(row)) {
            rows.push_back(race(row, work));
        }
    }
    return rows;
}

} // namespace orrery::bench
