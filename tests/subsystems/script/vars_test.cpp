#include "game.hpp"

namespace orrery::test {
namespace {

using ScriptVars = Game;

TEST_F(ScriptVars, TablesBehaveAsInLuaUntilTheCallReturns) {
    run(R"(if orrery.tick() == 1 then
             local list = {}
             self.vars.list = list
             list[1], list[2] = "a", { deep = self }
             self.vars.home = self.transform.position
             self.transform.position.x = 5
             self.vars.turn = orrery.around(vec3(0, 1, 0), 1)
             self.vars.gone = 1
             self.vars[self] = 2^53 + 2.0
           else
             table.insert(self.vars.list, 1, math.maxinteger)
             self.vars.home.y = self.vars.list[3].deep.transform.position.x
             self.vars.gone = nil
             assert(math.type(self.vars[self]) == "float" and self.vars.turn:inverse().y < 0)
             local keys = {}
             for key in pairs(self.vars) do keys[#keys + 1] = tostring(key) end
             self.vars.keys = table.concat(keys, " ")
           end)",
        2);
    EXPECT_EQ(engine->get("hero/script.vars.list[0]").signed_integer(), INT64_MAX);
    EXPECT_EQ(text("hero/script.vars.list[1]"), "\"a\"");
    EXPECT_EQ(text("hero/script.vars.home"), "[0, 5, 0]");
    EXPECT_EQ(text("hero/script.vars.keys"), "\"home list turn hero\"");
}

TEST_F(ScriptVars, AFrozenTableIsCopiedIntoThem) {
    script("hero.lua", R"(local start = { lives = 3, at = vec3(1, 2, 3) }
                          function M.tick(self)
                            self.vars.state = start
                            self.vars.state.lives = self.vars.state.lives - 1
                            self.transform.position = start.at + self.vars.state.at
                          end)");
    step(start(hero), 2);
    EXPECT_EQ(number("hero/script.vars.state.lives"), 2);
    EXPECT_EQ(text("hero/transform.position"), "[2, 4, 6]");
}

TEST_F(ScriptVars, AreReplacedWholeOrMergedThroughTheComponent) {
    run(R"(self.vars.a = 1
           self.vars = { b = 2 }
           self.vars.c = { 3 }
           local held = self.vars.c
           self.script = { vars = { d = 4 } }
           for _ in pairs(self.script) do end
           held[2] = 5
           self.script.vars.e = self.vars.d + orrery.copy(self.script).vars.c[1])");
    EXPECT_EQ(text("hero/script.vars"), "{ b = 2, c = [3, 5], d = 4, e = 7 }");
}

TEST_F(ScriptVars, ComeFromTheSceneTakeEditsAndRewind) {
    script("hero.lua", "function M.tick(self) self.vars.sum = self.vars.sum + self.vars.by.x end");
    start("[[entity]]\nname = 'hero'\nscript = { file = 'hero.lua', vars = { sum = 0, by = [2, 0, "
          "0] } }");
    step(*engine, 2);
    const Engine::Snapshot early = engine->snapshot();
    set(*engine, "hero/script.vars.by.x=10");
    step(*engine, 2);
    const std::uint64_t hash = engine->hash();
    EXPECT_EQ(number("hero/script.vars.sum"), 24);
    engine->restore(early);
    EXPECT_EQ(number("hero/script.vars.sum"), 4);
    step(*engine, 2);
    EXPECT_EQ(engine->hash(), hash);
}

} // namespace
} // namespace orrery::test
