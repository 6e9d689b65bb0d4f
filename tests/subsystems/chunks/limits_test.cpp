#include "country.hpp"

#include "support/saved_text.hpp"

namespace orrery::test {
namespace {

std::string refusal_of(const std::string& scene) {
    return error_of([&] { const Country country(scene); });
}

TEST(ChunkLimits, AnObserverHasGroundUpToTheLastChunkAndIsRefusedPastIt) {
    Country country(bare_hills);
    country.go(16e8 - 24);
    EXPECT_EQ(country.rows("chunk"), 9);
    EXPECT_THAT(error_of([&] { country.go(8, -1e10); }),
                testing::HasSubstr("\"eye\": an observer that is 1e+10 m from the origin sees past "
                                   "the last chunk, at 1.6e+09 m"));
}

TEST(ChunkLimits, TooMuchInReachIsRefusedBeforeItIsMade) {
    std::string far_eyes;
    for (int eye = 1; eye <= 8; ++eye) {
        far_eyes += "[[entity]]\nobserver.reach = 1024\ntransform.position.x = " +
                    std::to_string(3000 * eye) + '\n';
    }
    const std::string wide = "[[entity]]\nobserver.reach = 500\n";
    std::string fine_hills = bare_hills;
    fine_hills.replace(fine_hills.find("cells=8"), 7, "cells=256");

    for (const auto& [scene, cause] : std::vector<std::pair<std::string, std::string>>{
             {bare_hills + far_eyes, "the observers hold more than 100000 chunks"},
             {bare_hills + repeated("[[entity]]\nobserver = {}\n", 4096), "and may have 4096"},
             {bare_hills + wide + "scatter.count = 10000", "and may try 10000000 in all"},
             {fine_hills + wide, "more than 134217728 heights in all"}}) {
        EXPECT_THAT(refusal_of(scene), testing::HasSubstr(cause));
    }
}

TEST(ChunkLimits, EachEntityOfAPropOrOfAPartCounts) {
    for (const auto& [rule, cause] : std::vector<std::pair<std::string, std::string>>{
             {"scatter = { file = 'crowd.toml', count = 10000 }", "more than 1000000 entities"},
             {"fold = { file = 'crowd.toml', count = 10000 }", "over 1000000 parts"}}) {
        const TemporaryFolder folder;
        folder.write("crowd.toml", repeated("[[entity]]\n", 1000));
        EngineOptions options = options_for(bare_hills + "[[entity]]\n" + rule);
        options.scene.folder = folder.path();
        EXPECT_THAT(error_of([&] { const Engine engine(options); }), testing::HasSubstr(cause));
    }
}

} // namespace
} // namespace orrery::test
