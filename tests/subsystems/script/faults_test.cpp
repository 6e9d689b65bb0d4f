#include "game.hpp"

#include "support/process.hpp"

#include <fmt/core.h>

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using ScriptFault = Game;

TEST_F(ScriptFault, GivesFileLineEntityTickAndTracebackAndExitsWithThree) {
    script("lib.lua", "\nfunction M.fall()\n  error('over the edge')\nend");
    script("hero.lua",
           "function M.tick(self)\n if orrery.tick() == 7 then require('lib').fall() end\nend");
    const Finished result = run_orrery({"run", folder.write("game.toml", hero), "--json"});
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("tick 7"), HasSubstr("lib.lua:3: over the edge"),
                                     HasSubstr("entity \"hero\""), HasSubstr("hero.lua:2")));
    const Value fault = result.json("fault");
    EXPECT_EQ(to_text(*fault.find("source")), "\"lib.lua\"");
    EXPECT_EQ(to_text(*fault.find("entity")), "\"hero\"");

    script("hero.lua", "function M.start(self) error('at once') end");
    EXPECT_EQ(run_orrery({"run", folder / "game.toml"}).status, 3);
}

TEST_F(ScriptFault, CountingInAGlobalOrAnUpvaluePointsToVars) {
    EXPECT_THAT(failure("score = (score or 0) + 1"),
                AllOf(HasSubstr("score"), HasSubstr("self.vars")));
    script("hero.lua", "local hits = 0\nfunction M.tick() hits = hits + 1 end");
    EXPECT_THAT(error_of([&] { step(start(hero), 1); }),
                AllOf(HasSubstr("hero.lua:2"), HasSubstr("hits"), HasSubstr("self.vars")));
}

TEST_F(ScriptFault, RunawaysAreStoppedWhateverCatchesThem) {
    for (const char* body :
         {"while true do end", "local t = {} while true do t[#t + 1] = ('x'):rep(1e6) .. #t end",
          "while true do orrery.spawn() end", "while true do orrery.send('x') end",
          "local t = {} for _ = 1, 30 do t = { t, t } end self.vars.t = t error()",
          "orrery.spawn('missing' .. '.toml')"}) {
        EXPECT_THAT(failure(fmt::format("while true do pcall(function() {} end) end", body)),
                    HasSubstr("hero.lua:1"))
            << body;
    }
}

TEST_F(ScriptFault, TheSameCodeRunsOnAfterARestore) {
    run("self.vars.list = { orrery.tick() } assert(not self.vars.broken)");
    const Engine::Snapshot before = engine->snapshot();
    set(*engine, "hero/script.vars.broken=true");
    EXPECT_THAT(error_of([&] { engine->step(); }), HasSubstr("assertion failed"));
    engine->restore(before);
    engine->drop_future();
    step(*engine, 2);
    EXPECT_EQ(text("hero/script.vars"), "{ list = [3] }");
}

TEST_F(ScriptFault, NamesTheCauseOfEachMistake) {
    const std::vector<std::pair<const char*, const char*>> cases{
        {"return self.transfrom", "no component \"transfrom\"; did you mean \"transform\"?"},
        {"self.transform.positoin = 1", "did you mean \"position\"?"},
        {"self.transform.position.x = 'far'",
         "transform.position.x must be a finite number, not \"far\""},
        {"self.transform.position.x = 0 / 0", "transform.position.x must be a finite number"},
        {"self.transform.scale.x = 1e39", "small enough for a float"},
        {"self.transform.rotation.w = 2", "set the whole rotation"},
        {"self.transform.rotation = { 0, 0, 0, 0 }", "must be a rotation"},
        {"self.collider = { radius = 0 }", "collider.radius must be above 0"},
        {"self.collider = { shape = 'spere' }", "did you mean \"sphere\"?"},
        {"self.collider = { layer = -1 }", "a whole number from 0 to 4294967295"},
        {"self.sprite = { region = { 1 } }", "a list of 4"},
        {"self.hud = { text = ('é'):sub(1, 1) }", "UTF-8"},
        {"orrery.world.clock.tick = 5", "clock is kept by the engine"},
        {"self.entity = nil", "entity is kept by the engine"},
        {"self.parent = self", "its own ancestor"},
        {"orrery.spawn { name = 'hero' }", "already named"},
        {"self.name = '3v1'", "\"3v1\" cannot be a name"},
        {"self.despawn()", "with a colon"},
        {"self.vars.f = print", "vars.f cannot be stored: it is a function"},
        {"self.vars.t = {} self.vars.t.list = { 1, print }", "vars.t.list[2] cannot be stored"},
        {"local t = {} t.t = t self.vars.t = t", "does one hold itself?"},
        {"self.vars.t = {} self.vars.t.all = self.vars", "without end"},
        {"self.vars[1.5] = 1", "a stored key must be"},
        {"self.vars.best = math.huge", "finite"},
        {"return self.local_hud", "only present may use it"},
        {"return orrery.local_player()", "only present can"},
        {"orrery.input('jump', 16)", "from 0 to 15"},
        {"orrery.pressed('jumb')", "no action \"jumb\"; did you mean \"jump\"?"},
        {"vec3(1, 2)", "vec3 takes three numbers"},
        {"quat(0, 1, 0)", "quat takes four numbers"},
        {"return vec3().lenght", "a vec3 has no part lenght"},
        {"self.animation_parameters = { list = { [2] = {} } }", "without holes, and has the key 2"},
        {"require 'lib.lua'", "leave out \".lua\""},
        {"orrery.cast_ray(1, 2)", "the origin must be a vector"},
    };
    for (const auto& [body, cause] : cases) {
        EXPECT_THAT(failure(body, "actions.jump = []\n"),
                    AllOf(HasSubstr("hero.lua"), HasSubstr(cause)))
            << body;
    }
    folder.write("hero.lua", "function tick() end");
    EXPECT_THAT(error_of([&] { start(hero); }), HasSubstr("return M"));
    script("hero.lua", "M.chance = math.random()");
    EXPECT_THAT(error_of([&] { start(hero); }), HasSubstr("while a file loads"));
}

} // namespace
} // namespace orrery::test
