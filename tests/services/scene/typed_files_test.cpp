// A scene as people type it and editors save it.
#include "support/files.hpp"
#include "support/test_engine.hpp"

#include "reflection/expression.hpp"
#include "reflection/json.hpp"

#include <gmock/gmock.h>

#include <locale>

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view plainly_saved = R"(seed = 7
[[entity]]
name = "bäll"
transform = { position = [0.0, 5.0, 0.0] }
body = {}
collider = { radius = 1.0, friction = 0.25 }
)";

std::uint64_t hash_of(std::string_view scene) {
    Engine engine(options_for(scene));
    step(engine, 5);
    return engine.hash();
}

std::string saved_with(std::string_view from, std::string_view to) {
    std::string result(plainly_saved);
    for (std::size_t at = result.find(from); at != std::string::npos;
         at = result.find(from, at + to.size())) {
        result.replace(at, from.size(), to);
    }
    return result;
}

std::string saved_as_utf16(bool big_endian) {
    std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
    for (const char c : saved_with("ä", "\xe4")) {
        bytes += {big_endian ? '\0' : c, big_endian ? c : '\0'};
    }
    return bytes;
}

TEST(SceneFile, GivesOneHashHoweverItWasSaved) {
    const std::string mark = "\xef\xbb\xbf";
    const std::uint64_t expected = hash_of(plainly_saved);
    for (const std::string& form :
         {mark + std::string(plainly_saved), mark + mark + std::string(plainly_saved),
          saved_with("\n", "\r\n"), saved_with("\n", "\r"), saved_with("\n", " \t\n\n\t"),
          saved_with(" ", "\t"), saved_with(".0", ""), saved_with("7", "7.0"),
          saved_with("\"", "'"), saved_as_utf16(false), saved_as_utf16(true)}) {
        EXPECT_EQ(hash_of(form), expected) << form;
    }
    EXPECT_NE(hash_of(saved_with("5.0", "5.1")), expected);
}

TEST(SceneFile, NamesTheCauseOfASlipInSavingOrTyping) {
    const auto expect_refusal = [](const std::string& form, const std::string& line,
                                   const std::string& cause) {
        EXPECT_THAT(error_of([&] { hash_of(form); }),
                    AllOf(StartsWith("test.toml:" + line + ": "), HasSubstr(cause)));
    };
    expect_refusal(saved_with("ä", "\xe4"), "3", "save the file as UTF-8");
    expect_refusal(saved_as_utf16(false).substr(2), "1", "save the file as UTF-8");
    expect_refusal(saved_as_utf16(false) + 'x', "7", "not valid UTF-16");
    expect_refusal(saved_with("0.25", "0,25"), "6", "write a decimal with a point");
    expect_refusal(saved_with("\"bäll\"", "“ball”"), "3", "a curly quote");
    expect_refusal(saved_with("body ", "body\u00a0"), "5", "a no-break space");
    expect_refusal(saved_with("body = {}", R"(model.file = "models\duck.glb")"), "5",
                   "write a path with \"/\"");
    expect_refusal(saved_with("body = {}", R"(model.file = "models\fox.glb")"), "5",
                   "write the path with \"/\"");
    expect_refusal(saved_with("seed", "Seed"), "1", "did you mean \"seed\"");
    expect_refusal(saved_with("body", "BODY"), "5", "did you mean \"body\"");
}

TEST(SceneFile, FindsFilesWithSpacesAccentsAndBackslashes) {
    const TemporaryFolder folder;
    folder.write("mon jeu/pièces/Vieux Phare.TOML", saved_as_utf16(false));
    folder.write("mon jeu/pièces/côte.toml", "entity = [{ prefab = 'vieux phare.toml' }]");
    const auto open = [&](const std::string& text) {
        return read_scene(folder.write("mon jeu/scène.toml", text));
    };

    const Engine engine({.scene = open(R"(include = 'pièces\Vieux Phare.TOML')")});
    EXPECT_EQ(number_at(engine, "bäll/collider.friction"), 0.25);
    EXPECT_THAT(error_of([&] { open("include = 'pièces/côte.toml'"); }),
                HasSubstr("did you mean \"pièces/Vieux Phare.TOML\"? Letter case counts"));
}

TEST(SceneFile, MeansTheSameUnderALocaleWithADecimalComma) {
    struct Comma : std::numpunct<char> {
        [[nodiscard]] char do_decimal_point() const override { return ','; }
        [[nodiscard]] char do_thousands_sep() const override { return '.'; }
        [[nodiscard]] std::string do_grouping() const override { return "\3"; }
    };
    const std::uint64_t expected = hash_of(plainly_saved);
    const std::locale before = std::locale::global({std::locale::classic(), new Comma});

    EXPECT_EQ(hash_of(plainly_saved), expected);
    EXPECT_EQ(to_json(parse_value("[1234.5, 1234]")), "[1234.5,1234]");
    EXPECT_TRUE(Expression("bäll/collider.friction == 0.25")
                    .holds(Engine(options_for(plainly_saved)).reader()));
    std::locale::global(before);
}

} // namespace
} // namespace orrery::test
