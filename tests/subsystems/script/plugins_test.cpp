#include "game.hpp"

#include "support/process.hpp"

#include <cmath>
#include <regex>

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using LuaPlugin = Game;

constexpr std::string_view two_movers = R"(
    plugins = ["rules.lua"]
    [[entity]]
    name = "a"
    transform = {}
    mover = { speed = 2 }
    [[entity]]
    name = "b"
    transform = { position = [1, 1, 1] }
    mover = {}
)";

std::string mover_rules(const std::string& body) {
    return R"(M.components = { mover = { speed = 1, label = "", target = { type = "entity" } }, asleep = {} }
              M.systems = { move = { query = { "transform", "mover" }, without = "asleep",
                                     each = function(entity, transform, mover, dt) )" +
           body + " end } }";
}

TEST_F(LuaPlugin, DeclaresTablesThatScenesAndPathsUse) {
    script("rules.lua", R"(
        M.components = { crate = {
          open = true, weight = 2.5, size = vec3(1, 2, 3), turn = quat(), note = "",
          count = { type = "integer", default = 3, max = 9 }, tint = { type = "color", default = { 1, 0, 0 } },
          state = { type = "enum", values = { "whole", "broken" }, default = "broken" },
          owner = { type = "entity" }, contents = { type = "any" } } }
        M.singletons = { score = { points = 0 } }
        M.events = { smash = { crate = { type = "entity" }, worth = 1 } }
        M.systems = {
          smash = { query = "crate", each = function(entity, crate)
            orrery.emit("smash", { crate = entity, worth = crate.count })
          end },
          count = { after = "smash", run = function()
            for _, smash in orrery.rows("smash") do
              orrery.world.score.points = orrery.world.score.points + smash.worth
            end
          end },
        })");
    step(start("plugins = ['rules.lua']\nsettings.score.points = 100\n"
               "[[entity]]\nname = 'box'\ncrate = { note = 'fragile', contents = { eggs = 6 } }"),
         2);
    EXPECT_EQ(number("score.points"), 106);
    EXPECT_EQ(text("box/crate.size"), "[1, 2, 3]");
    EXPECT_EQ(text("box/crate.tint"), "[1, 0, 0, 1]");
    EXPECT_EQ(text("box/crate.state"), "\"broken\"");
    EXPECT_EQ(number("box/crate.contents.eggs"), 6);
    EXPECT_THAT(error_of([&] { set(*engine, "box/crate.count=10"); }), HasSubstr("at most 9"));
}

TEST_F(LuaPlugin, ASystemGivesWhatTheSameCodeGivesThroughReferences) {
    const std::string body = R"(
        local position = transform.position
        position.x = position.x + mover.speed * dt
        transform.scale = { y = position.x + 1 }
        transform.rotation = orrery.around(vec3(0, 1, 0), position.x) * transform.rotation
        mover.speed = mover.speed + transform["posi" .. "tion"]:length()
        mover.label, mover.target = entity.name .. orrery.tick(), entity
        if orrery.tick() == 3 then orrery.spawn { transform = transform, mover = mover } end)";
    const auto outcome = [&] {
        step(start(two_movers), 3);
        return std::array{number("a/transform.position.x"),   number("b/transform.scale.y"),
                          number("b/transform.rotation.y"),   number("b/mover.speed"),
                          number("3v1/transform.position.x"), number("3v1/mover.speed")};
    };
    script("rules.lua", mover_rules(body));
    const std::array mirrored = outcome();
    EXPECT_EQ(text("3v1/mover.label"), "\"b3\"");
    script("rules.lua", mover_rules("transform, mover = entity.transform, entity.mover " + body));
    EXPECT_THAT(mirrored, testing::Pointwise(testing::DoubleNear(1e-6), outcome()));
    EXPECT_GT(mirrored[0], 3 * 2.0 / 120);
}

TEST_F(LuaPlugin, AssigningAVectorInASystemCopiesIt) {
    script("rules.lua", mover_rules(R"(
        local old = orrery.copy(transform.position)
        transform.position = orrery.find("b").transform.scale
        transform.position.y = transform.position.y + 5
        transform.position[3] = 7
        transform.position = { x = transform.position.x + old.x }
        local fields = 0
        for _ in pairs(transform) do fields = fields + 1 end
        assert(fields == 3 and orrery.copy(mover).label == "" and orrery.copy(transform).position.z == 7)
        assert(not pcall(function() transform.position.X = 1 end) and not pcall(rawset, mover, "a", entity)))"));
    step(start(two_movers), 1);
    EXPECT_EQ(text("a/transform.position"), "[1, 6, 7]");
    EXPECT_EQ(text("b/transform.position"), "[2, 6, 7]");
    EXPECT_EQ(text("b/transform.scale"), "[1, 1, 1]");
}

TEST_F(LuaPlugin, ASystemTurnsATransformInDegrees) {
    script("rules.lua", mover_rules("transform.euler_degrees = { 0, 90, 0 }\n"
                                    "mover.speed = transform.rotation.y"));
    step(start(two_movers), 1);
    EXPECT_NEAR(number("a/transform.rotation.y"), std::sqrt(0.5), 1e-6);
    EXPECT_NEAR(number("a/mover.speed"), std::sqrt(0.5), 1e-6);
}

TEST_F(LuaPlugin, OnlyTheFunctionsOfTimersWriteTheirTable) {
    script("rules.lua", mover_rules("orrery.set_row('script_timer', 0, {})"));
    EXPECT_THAT(error_of([&] { step(start(two_movers), 1); }), HasSubstr("kept by the engine"));
}

TEST_F(LuaPlugin, ASystemPassesOverWhatItExcludesOrHasRemoved) {
    script("rules.lua", mover_rules(R"(
        transform.position.x = transform.position.x + 1
        if entity.name == "a" and orrery.tick() == 2 then orrery.find("b").mover = nil end
        if entity.name == "a" and orrery.tick() == 3 then entity.asleep = true end)"));
    step(start(two_movers), 5);
    EXPECT_EQ(number("a/transform.position.x"), 3);
    EXPECT_EQ(number("b/transform.position.x"), 2);
}

TEST_F(LuaPlugin, AFaultNamesTheSystemTheFileAndTheEntity) {
    script("rules.lua", mover_rules("transform.position.y = 1 / (mover.speed - 1)"));
    try {
        step(start(two_movers), 1);
        FAIL();
    } catch (const Fault& fault) {
        EXPECT_THAT(fault.what(),
                    AllOf(HasSubstr("rules.move"), HasSubstr("transform.position.y")));
        EXPECT_EQ(fault.blame().source, "rules.lua");
        EXPECT_EQ(fault.blame().entity, "b");
    }
}

TEST_F(LuaPlugin, AReloadMigratesItsComponentsByName) {
    script("rules.lua", mover_rules("transform.position.x = transform.position.x + mover.speed"));
    script("hero.lua",
           R"(function M.tick(self) self.vars.mover = orrery.copy(orrery.find("a").mover) end)");
    step(start(std::string(two_movers) + std::string(hero)), 1);
    script("rules.lua", R"(
        M.components = { asleep = {}, mover = { boost = 10, label = "", target = { type = "entity" },
                                                pace = { type = "number", formerly = "speed" } } }
        M.systems = { move = { query = { "transform", "mover" }, each = function(_, transform, mover)
          transform.position.x = transform.position.x + mover.pace * mover.boost
        end } })");
    engine->reload({{"rules"}});
    step(*engine, 1);
    EXPECT_EQ(number("a/transform.position.x"), 22);
    EXPECT_EQ(number("hero/script.vars.mover.pace"), 2);
}

TEST_F(LuaPlugin, PassesVerifyAndGoesOnFromASave) {
    script("rules.lua", mover_rules("transform.position.x = math.random() + transform.position.x"));
    const std::string scene = folder.write("game.toml", two_movers);
    const auto hash_of = [&](Arguments arguments) {
        arguments.emplace_back("--json");
        const Finished result = run_orrery(arguments);
        EXPECT_EQ(result.status, 0) << result;
        return result.text("hash");
    };
    hash_of({"run", scene, "--ticks", "10", "--save", folder / "half.orsave"});
    EXPECT_EQ(hash_of({"run", folder / "half.orsave", "--ticks", "10"}),
              hash_of({"verify", scene, "--ticks", "20"}));
}

TEST_F(LuaPlugin, NamesTheCauseOfEachMistake) {
    const std::vector<std::pair<const char*, const char*>> cases{
        {"M.components = { a = { b = { type = 'nubmer' } } }", "did you mean \"number\"?"},
        {"M.components = { a = { b = { type = 'number', defualt = 1 } } }",
         "did you mean \"default\"?"},
        {"M.components = { a = { b = 'text' } }", "a.b cannot have a default"},
        {"M.components = { a = { b = { type = 'integer', default = 1.5 } } }", "a whole number"},
        {"M.components = { a = { b = { type = 'text', min = 0 } } }", "cannot have a min or a max"},
        {"M.components = { a = { b = { type = 'enum' } } }", "and values, or neither"},
        {"M.components = { a = { b = { type = 'enum', values = { 'x,y' } } } }", "has a comma"},
        {"M.system = {}", "name it \"systems\""},
        {"M.behavior = 2", "name it \"behaviour\""},
        {"M.components = { alive = {} }", "every entity has that"},
        {"M.components = { a = 1 }", "a table of fields"},
        {"M.systems = { s = { each = print } }", "needs a query and the function each"},
        {"M.systems = { s = { run = print, phase = 'logik' } }", "did you mean \"logic\"?"},
        {"M.systems = { s = { query = 'bodi', each = print } }", "did you mean \"body\"?"},
        {"function M.tick() end", "only an entity's script"},
        {"require 'missing'", "missing.lua"},
        {"M.components = {", "rules.lua:2"},
    };
    for (const auto& [code, cause] : cases) {
        script("rules.lua", code);
        EXPECT_THAT(error_of([&] { step(start("plugins = ['rules.lua']"), 1); }),
                    AllOf(HasSubstr("rules.lua"), HasSubstr(cause)))
            << code;
    }
}

/// The code blocks of a language in the manual's page on scripts.
std::vector<std::string> documented(const std::string& language) {
    const std::string page = read_file(ORRERY_SCRIPT_DOCS);
    std::vector<std::string> blocks;
    const std::string fence = "```" + language + '\n';
    for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
        at += fence.size();
        blocks.push_back(page.substr(at, page.find("```", at) - at));
    }
    return blocks;
}

TEST_F(LuaPlugin, TheManualsExamplesRun) {
    folder.write("buoy.lua", documented("lua").front());
    step(start(documented("toml").front()), 120);
    EXPECT_NEAR(number("buoy/transform.position.y"), 0.5 * std::sin(1), 1e-6);

    folder.write("orbits.lua", documented("lua").back());
    step(start(documented("toml").back()), 120);
    EXPECT_NEAR(number("0v1/transform.position.x"), 3 * std::cos(1), 1e-6);
}

TEST_F(LuaPlugin, TheAnnotationsListExactlyWhatOrreryHas) {
    run(R"(self.vars.names = {}
           for prefix, library in pairs { [""] = orrery, ["net."] = orrery.net, ["shell."] = orrery.shell } do
             for name, value in pairs(library) do
               if type(value) == "function" then table.insert(self.vars.names, prefix .. name) end
             end
           end)");
    std::vector<std::string> real;
    const Value names = engine->get("hero/script.vars.names");
    for (const Value& name : *names.as<Value::List>()) {
        real.push_back(*name.as<std::string>());
    }
    const std::string annotations = read_file(scene_folder().parent_path() / "lua" / "orrery.lua");
    const std::regex function(R"(function (orrery\.|Entity:)([\w.]+))");
    std::vector<std::string> annotated;
    std::string methods;
    for (std::sregex_iterator match(annotations.begin(), annotations.end(), function), end;
         match != end; ++match) {
        if ((*match)[1] == "Entity:") {
            methods += "assert(type(self." + (*match)[2].str() + ") == 'function') ";
        } else {
            annotated.push_back((*match)[2]);
        }
    }
    EXPECT_THAT(annotated, testing::UnorderedElementsAreArray(real));
    EXPECT_EQ(failure(methods), "");
}

} // namespace
} // namespace orrery::test
