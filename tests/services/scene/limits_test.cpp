// The limits on scenes, paths, values and expressions.
#include "support/files.hpp"
#include "support/test_engine.hpp"

#include "reflection/expression.hpp"
#include "reflection/json.hpp"

#include <orrery/abi/model.h>
#include <orrery/table.hpp>

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// In `pattern`, {0} counts from 1 and {1} from 0.
std::string repeated(std::string_view pattern, int count) {
    std::string text;
    for (int number = 0; number < count; ++number) {
        text += fmt::format(fmt::runtime(pattern), number + 1, number);
    }
    return text;
}

class SceneLimits : public testing::Test {
protected:
    [[nodiscard]] std::string refusal_of(std::string_view text) const {
        return error_of([&] { parse_scene(text, "big.toml", folder.path()); });
    }

    /// `middle` may come `most` times, and no more.
    void expect_limit(const std::string& start, std::string_view middle, int most,
                      const std::string& end, const std::string& message) const {
        EXPECT_EQ(refusal_of(start + repeated(middle, most) + end), "");
        EXPECT_THAT(refusal_of(start + repeated(middle, most + 1) + end), HasSubstr(message));
    }

    TemporaryFolder folder;
};

TEST_F(SceneLimits, HoldForTheSizeOfAFile) {
    std::filesystem::resize_file(folder.write("huge.toml", ""), (64U << 20U) + 1);
    EXPECT_THAT(error_of([&] { read_scene(folder / "huge.toml"); }),
                HasSubstr("the limit is 64 MiB"));
    EXPECT_THAT(refusal_of("include = 'huge.toml'"), HasSubstr("the limit is 64 MiB"));
    EXPECT_THAT(refusal_of(std::string((64U << 20U) + 1, '\n')), HasSubstr("the limit is 64 MiB"));

    std::string list = "0,";
    while (list.size() < 10'000'000) {
        list += list;
    }
    EXPECT_THAT(refusal_of("\nseed = [" + list + ']'),
                StartsWith("big.toml:2: it has more than 5000000 values"));

    std::filesystem::resize_file(folder.write("huge.glb", ""), (1U << 30U) + 1);
    const Engine engine(
        {.scene = parse_scene("entity = [{ model.file = 'huge.glb' }]", "a.toml", folder.path())});
    EXPECT_THAT(error_of([&] { engine.kernel().resources.acquire("huge.glb", ORR_MODEL_ID); }),
                HasSubstr("the limit is 1024 MiB"));
}

TEST_F(SceneLimits, HoldForDepth) {
    expect_limit("settings", ".a", 63, " = 1", "nest more than 64 deep");
    for (const std::string& deep :
         {std::string(100000, '['), std::string(100000, '{'), repeated("{{ a = ", 100000)}) {
        EXPECT_THAT(refusal_of("seed = " + deep), HasSubstr("nest more than 64 deep"));
        EXPECT_THAT(error_of([&] { parse_value(deep); }), HasSubstr("nest more than 64 deep"));
    }
    EXPECT_THAT(refusal_of("[a" + repeated(".a", 100000) + ']'), HasSubstr("nest more than 64"));
    EXPECT_EQ(error_of([] { parse_json(std::string(64, '[') + std::string(64, ']')); }), "");
    EXPECT_EQ(error_of([] { parse_json(std::string(65, '[')); }),
              "the JSON nests more than 64 deep");
}

TEST_F(SceneLimits, HoldForNamesAndLists) {
    expect_limit("settings.", "a", 1024, " = 1", "a key has more than 1024 bytes");
    expect_limit("[[entity]]\nname = '", "a", 1024, "'", "a name has at most 1024 bytes");
    expect_limit("plugins = [", "'p{}',", 256, "]", "at most 256 plugins");
    expect_limit("assets = [", "'.',", 256, "]", "at most 256 folders of assets");
    expect_limit("[actions]\n", "a{} = []\n", 256, "", "at most 256 actions");
    expect_limit("actions.jump = [", "'key:a',", 64, "]", "a list of at most 64");

    folder.write("wide.toml", "[[entity]]\n" + repeated("c{} = 1\n", 1025));
    expect_limit("[[entity]]\nprefab = 'wide.toml'\nremove = [", "'c{}',", 1024, "]",
                 "a list of at most 1024");
}

TEST_F(SceneLimits, HoldForTheNumberOfFiles) {
    for (int number = 1; number <= 10000; ++number) {
        folder.write(fmt::format("{}.toml", number), "");
    }
    EXPECT_THAT(refusal_of("include = [" + repeated("'{}.toml',", 10000) + ']'),
                HasSubstr("a scene has at most 10000 files"));
}

TEST_F(SceneLimits, CountDottedKeysOnlyWhereTheyComeTogether) {
    EXPECT_THAT(refusal_of("entity = [" + repeated("{{ body.kind = 'dynamic' }},", 65537) + ']'),
                HasSubstr("more than 65536 dotted keys and headers come together"));
    EXPECT_EQ(refusal_of(repeated("[[entity]]\nbody.kind = 'dynamic'\n", 65537)), "");
}

TEST_F(SceneLimits, HoldForTheAncestorsOfAnEntity) {
    const auto chain_error = [](int children) {
        const std::string text = "[[entity]]\nname = 'e0'\n" +
                                 repeated("[[entity]]\nname = 'e{0}'\nparent = 'e{1}'\n", children);
        return error_of([&] { const Engine engine(options_for(text)); });
    };
    EXPECT_EQ(chain_error(1024), "");
    EXPECT_THAT(chain_error(1025), HasSubstr("entity \"e1025\": it has more than 1024 ancestors"));
}

TEST(LargeScene, IsReadInPartsAsItWouldBeWhole) {
    const std::string entities =
        repeated("[[entity]]\nname = 'e{0}'\n[[input]]\ntick = {0}\n"
                 "action = 'go'\n[entity.hud]\ntext = '''\n[[entity]]'''\n",
                 1000);
    const Scene scene = parse_scene(entities + "[actions]\ngo = []", "parts.toml", ".");
    ASSERT_EQ(scene.entities.size(), 1000);
    EXPECT_EQ(scene.inputs.size(), 1001);
    for (std::uint32_t index = 0; index < 1000; ++index) {
        const Value& entity = scene.entities[index];
        ASSERT_EQ(to_text(entity),
                  fmt::format(R"({{ hud = {{ text = "[[entity]]" }}, name = "e{}" }})", index + 1));
        ASSERT_EQ(entity.find("hud")->line(), 8 * index + 6);
    }
    EXPECT_THAT(error_of([&] { parse_toml(entities + "[[entity]]\nname = =", "parts.toml"); }),
                StartsWith("parts.toml:8002: this is not valid TOML"));
    EXPECT_THAT(error_of([&] { parse_toml("[use]\n" + entities + "[use]", "parts.toml"); }),
                StartsWith("parts.toml:8002: this is not valid TOML"));
}

TEST(PathsAndExpressions, HaveLimits) {
    const auto refusal = [](const std::string& text) {
        return error_of([&] { const Expression expression(text); });
    };
    EXPECT_EQ(refusal(repeated("tick > 0 or ", 255) + "true"), "");
    EXPECT_EQ(refusal(repeated("tick > 0 or ", 256) + "true"),
              "an expression has at most 256 comparisons");
    EXPECT_EQ(refusal(std::string(16380, ' ') + "true"), "");
    EXPECT_EQ(refusal(std::string(16381, ' ') + "true"), "an expression has at most 16384 bytes");
    EXPECT_EQ(refusal(std::string(4096, 'a')), "");
    EXPECT_THAT(refusal(std::string(4097, 'a')), HasSubstr("has more than 4096 bytes"));
}

TEST(LoadedWorld, IsRefusedWithATickRatePastTheLimit) {
    Engine engine(options_for(""));
    const auto load_too_fast = [](const Engine& target) {
        target.control().in_scope(ORR_SCOPE_LOAD, [&] {
            Write<WorldClock>(target.world()).put(0, {.tick_rate = 10001});
        });
    };
    EXPECT_EQ(error_of([&] { engine.replace_world(load_too_fast, {}); }),
              "the world has a tick rate of 10001, and the limit is 10000");
    EXPECT_EQ(engine.clock().tick_rate, 120);
}

} // namespace
} // namespace orrery::test
