#include "support/files.hpp"
#include "support/test_engine.hpp"

#include "engine/module_search.hpp"

#include <orrery/components/overlays.hpp>

#include <gtest/gtest.h>

namespace orrery::test {
namespace {

Hud hud_named(const Engine& engine, std::string_view name) {
    return *Read<Hud>(engine.world()).find(engine.world().find(name));
}

TEST(Meadow, TheFoxClimbsToTheHighLedgeAndTheScoreCountsItsCoins) {
    Engine engine(options_for(read_file(find_scene("meadow"))));
    step(engine, 600);

    EXPECT_NEAR(number_at(engine, "fox/transform.position.y"), 5.25 + 0.4375, 0.01);
    EXPECT_EQ(number_at(engine, "fox/transform.position.z"), 0);
    int gone = 0;
    for (int coin = 1; coin <= 8; ++coin) {
        gone += engine.world().find("coin_" + std::to_string(coin)) ? 0 : 1;
    }
    EXPECT_GE(gone, 4);
    EXPECT_EQ(engine.world().text(hud_named(engine, "score").text), "× " + std::to_string(gone));
    EXPECT_TRUE(hud_named(engine, "banner").hidden);
    EXPECT_EQ(Read<Emitter>(engine.world()).size(), 2) << "only the fire and the fireflies last";
}

TEST(Meadow, TheLastCoinShowsTheBanner) {
    Engine engine(options_for(read_file(find_scene("meadow"))));
    for (int coin = 1; coin <= 8; ++coin) {
        EXPECT_TRUE(hud_named(engine, "banner").hidden);
        set(engine, "coin_" + std::to_string(coin) + "/transform.position=[-8.5, 0.5, 0]");
        step(engine, 2);
    }
    EXPECT_EQ(number_at(engine, "meadow.coins"), 8);
    EXPECT_FALSE(hud_named(engine, "banner").hidden);
}

} // namespace
} // namespace orrery::test
