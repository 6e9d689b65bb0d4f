#include "game.hpp"

#include <fmt/core.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

using ScriptPresent = Game;

TEST_F(ScriptPresent, WritesLocalTablesAndChangesNoHash) {
    script("hero.lua", R"(function M.present(self, dt)
        self.locals.seconds = (self.locals.seconds or 0) + dt
        self.locals.presses = (self.locals.presses or 0) + (orrery.pressed("jump") and 1 or 0)
        self.local_hud = { text = "Player " .. orrery.local_player() .. " " .. orrery.net.status().state }
        orrery.world.local_camera.entity = self
        orrery.set_row("local_hud_row", 4, { text = select(2, orrery.shell.quit()) })
    end)");
    const std::string scene =
        "actions.jump = []\ninput = [{ tick = 2, action = 'jump' }]\n" + std::string(hero);
    step(start(scene), 4);
    const std::uint64_t unseen = engine->hash();

    start(scene).present(1, 0.25F);
    step(*engine, 4);
    engine->present(1, 0.25F);
    engine->present(1, 0.25F);
    EXPECT_EQ(engine->hash(), unseen);
    EXPECT_EQ(text("hero/local_script.vars"), "{ presses = 1, seconds = 0.75 }");
    EXPECT_EQ(text("hero/local_hud.text"), "\"Player 0 offline\"");
    EXPECT_EQ(text("local_camera.entity"), "\"0v1\"");
    EXPECT_THAT(text("local_hud_row[4].text"), HasSubstr("cannot"));
}

TEST_F(ScriptPresent, CannotChangeTheWorld) {
    for (const char* body :
         {"self.transform.position.x = 1", "self.vars.a = 1", "self.vars.list[1] = 2",
          "self:despawn()", "orrery.spawn()", "orrery.send('a')", "self.body = {}",
          "self:after(1, 'a')", "self.name = 'b'", "orrery.emit('signal')"}) {
        script("hero.lua", fmt::format("function M.start(self) self.vars.list = {{}} end\n"
                                       "function M.present(self) {} end",
                                       body));
        const std::uint64_t hash = start(hero).hash();
        EXPECT_THAT(error_of([&] { engine->present(1, 0); }), HasSubstr("present cannot")) << body;
        EXPECT_EQ(engine->hash(), hash) << body;
    }
}

} // namespace
} // namespace orrery::test
