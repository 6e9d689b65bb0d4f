// What a script may not exceed, and the slips that its file may have.
#include "game.hpp"

#include "support/saved_text.hpp"

namespace orrery::test {
namespace {

using ScriptLimits = Game;
using ScriptFile = Game;

TEST_F(ScriptLimits, BoundWhatAllTheCallsOfOneTickAdd) {
    const std::string helpers = repeated("[[entity]]\nscript.file = 'hero.lua'\n", 10);
    for (const auto& [body, cause] : std::vector<std::pair<std::string, std::string>>{
             {"for _ = 1, 25000 do orrery.spawn() end", "more than 250000 entities in one tick"},
             {"for _ = 1, 100000 do orrery.send('a') end", "more than 1000000 events in one tick"},
             {"local s = ('x'):rep(1 << 20) for _ = 1, 25 do self.hud = { text = s } end",
              "more than 256 MiB in one tick"}}) {
        EXPECT_THAT(failure("pcall(function() " + body + " end)", helpers),
                    testing::HasSubstr(cause));
    }
}

TEST_F(ScriptLimits, BoundTheVariablesOfOneEntity) {
    const std::string fill =
        "local all = {} for key = 1, 4096 do all[key] = key end self.vars = all ";
    EXPECT_EQ(failure(fill + "self.vars[1] = 'longer' self.vars[2] = nil self.vars.new = 1"), "");
    EXPECT_THAT(failure(fill + "self.vars.new = 1"), testing::HasSubstr("4096 variables at most"));
    EXPECT_THAT(failure("self.vars.text = ('x'):rep(17 << 20)"), testing::HasSubstr("16 MiB"));
}

TEST_F(ScriptLimits, BoundTheSizeOfAFile) {
    script("hero.lua", std::string(4 << 20, ' '));
    for (const std::string_view scene : {hero, std::string_view("plugins = ['hero.lua']")}) {
        EXPECT_THAT(error_of([&] { start(scene); }), testing::HasSubstr("4 MiB at most"));
    }
}

TEST_F(ScriptFile, WithASlipOfTypingOrSavingIsRefusedWithTheCause) {
    for (const auto& [code, cause] : std::vector<std::pair<std::string, std::string>>{
             {as_utf16("return {}").substr(2), "lacks its byte order mark"},
             {"return { name = “hero” }", "curly quote"},
             {"return\u00a0{}", "no-break space"},
             {"return { start = function(self) self.name = 'h\xe9ros' end }", "another encoding"},
             {"return { Tick = print }", "has \"Tick\", which means nothing to Orrery; name it"},
             {"return { update = print }", "name it \"tick\""}}) {
        folder.write("hero.lua", code);
        EXPECT_THAT(error_of([&] { start(hero); }), testing::HasSubstr(cause));
    }
    script("hero.lua", "M.started, M.draw, M.update, M.tick = print, print, print, function() end");
    EXPECT_EQ(error_of([&] { start(hero); }), "");
    script("hero.lua", "M.kick = print");
    EXPECT_EQ(error_of([&] { start(hero); }), "");
}

} // namespace
} // namespace orrery::test
