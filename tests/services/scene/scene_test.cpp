#include "support/files.hpp"
#include "support/test_engine.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(SceneFile, LeavesOutWhatTakesItsDefault) {
    const Engine engine(options_for("entity = [{ name = 'ball', collider.radius = 1.0 }]"));
    EXPECT_EQ(
        to_text(engine.get("ball/collider")),
        R"({ shape = "sphere", radius = 1, half_extents = [0.5, 0.5, 0.5], half_height = 0.5, )"
        R"(file = "", density = 1000, friction = 0.5, restitution = 0, layer = 1, )"
        R"(mask = 4294967295, sensor = false })");
    EXPECT_EQ(to_text(engine.get("physics.gravity")), "[0, -9.81, 0]");
    EXPECT_EQ(engine.clock().tick_rate, 120);
}

TEST(SceneFile, RefusesAHeaderThatFollowsALongStringOnItsLine) {
    EXPECT_THAT(error_of([] { options_for("[[entity]]\n'''a\nb'''[[entity]]\n[[entity]]\n"); }),
                StartsWith("test.toml:2: this is not valid TOML"));
}

TEST(SceneFile, LoadsOneOfOurModulesWhenItNamesItsComponent) {
    Engine engine(options_for(
        "entity = [{ name = 'top', transform = {}, spin = { radians_per_second = 2 } }]"));
    step(engine, 120);
    EXPECT_NEAR(number_at(engine, "top/transform.rotation.y"), std::sin(1.0), 1e-5);
}

TEST(SceneFile, NamesAFileTheSameWhereverItsRootLies) {
    const TemporaryFolder folder;
    folder.write("models/fox.glb", "");
    folder.write("scene/fox.glb", "");
    const auto name_in = [&](const std::string& scene, const std::string& text) {
        return to_text(
            Engine({.scene = read_scene(folder.write(scene, text))}).get("0v1/model.file"));
    };
    EXPECT_EQ(name_in("scene/a.toml", "entity = [{ model.file = './fox.glb' }]"), "\"fox.glb\"");
    EXPECT_EQ(
        name_in("other/a.toml", "assets = ['../models']\nentity = [{ model.file = 'fox.glb' }]"),
        "\"fox.glb\"");
    EXPECT_EQ(name_in("other/b.toml",
                      "assets = ['../models']\nentity = [{ model.file = '..\\models\\fox.glb' }]"),
              "\"fox.glb\"");
    EXPECT_THAT(
        error_of(
            [&] { name_in("other/c.toml", "entity = [{ model.file = '../models/fox.glb' }]"); }),
        HasSubstr(
            R"(is outside the folders that files may come from; add "../models" to the scene's assets)"));
}

struct Mistake {
    std::string name;
    std::string scene;
    std::string message;

    friend std::ostream& operator<<(std::ostream& stream, const Mistake& mistake) {
        return stream << mistake.name;
    }
};

class SceneMistake : public testing::TestWithParam<Mistake> {};

TEST_P(SceneMistake, IsReportedWithItsLineAndCause) {
    EXPECT_THAT(error_of([] { const Engine engine(options_for(GetParam().scene)); }),
                StartsWith("test.toml:" + GetParam().message));
}

/// One more line in an entity named "ball".
Mistake in_ball(const std::string& name, const std::string& line, const std::string& message) {
    return {name, "[[entity]]\nname = 'ball'\n" + line, "3: entity \"ball\": " + message};
}

INSTANTIATE_TEST_SUITE_P(
    All, SceneMistake,
    testing::Values(
        in_ball("UnknownField", "collider = { raduis = 1 }",
                R"(collider has no field "raduis"; did you mean "radius"?)"),
        in_ball("UnknownComponent", "colider = {}",
                R"(there is no component "colider"; did you mean "collider"?)"),
        in_ball("SingletonAsComponent", "physics = {}",
                R"("physics" is not a component; it belongs under [settings])"),
        in_ball("WrongType", "collider.radius = 'big'",
                R"(collider.radius must be a number, not the string "big")"),
        in_ball("ComponentNotATable", "body = true", "body must be a table of fields"),
        in_ball("ShortVector", "transform.position = [1, 2]",
                "transform.position must be a list of 3 numbers, not a list of 2"),
        in_ball("Nan", "transform.position = [0, nan, 0]",
                "transform.position.y must be a finite number, not nan"),
        in_ball("Overflow", "collider.radius = 1e39",
                "collider.radius must be small enough for a float"),
        in_ball("Underflow", "collider.radius = 1e-60", "collider.radius must be above 0"),
        in_ball("OutOfRange", "collider.restitution = 1.5",
                "collider.restitution must be at most 1, not 1.5"),
        in_ball("UnknownChoice", "collider.shape = 'Box'",
                R"(collider.shape cannot be "Box"; did you mean "box"?)"),
        in_ball("ZeroRotation", "transform.rotation = [0, 0, 0, 0]",
                "transform.rotation must be a unit quaternion"),
        in_ball("TwoRotations",
                "transform = { rotation = [0, 0, 0, 1], euler_degrees = [0, 0, 0] }",
                "transform has both"),
        in_ball("MissingFile", "model.file = 'nowhere.glb'", R"(there is no file "nowhere.glb")"),
        in_ball("MissingParent", "parent = 'bal'",
                R"(there is no entity "bal"; did you mean "ball"?)"),
        in_ball("OwnParent", "parent = 'ball'", "it is its own ancestor"),
        Mistake{"DuplicateName", "[[entity]]\nname = 'a'\n[[entity]]\nname = 'a'",
                "4: entity \"a\": line 2 has an entity of the same name"},
        Mistake{"NameLikeAnId", "[[entity]]\nname = '12v3'",
                R"(2: entity "12v3": "12v3" cannot be a name)"},
        Mistake{"UnnamedEntity", "[[entity]]\n[[entity]]\nbody.kind = 3",
                "3: entity number 2: body.kind must be one of dynamic, kinematic"},
        Mistake{"SingleBrackets", "[entity]\nname = 'a'",
                "1: entity must be written as [[entity]]"},
        Mistake{"UnknownKey", "\nsede = 1",
                R"(2: a scene has no key "sede"; did you mean "seed"?)"},
        Mistake{"ZeroTickRate", "tick_rate = 0",
                "1: tick_rate must be a whole number from 1 to 10000"},
        Mistake{"Syntax", "seed = 1\nseed = = 2", "2: this is not valid TOML"},
        Mistake{"UnknownSetting", "[settings.physic]",
                R"(1: there is no singleton "physic"; did you mean "physics"?)"},
        Mistake{"FractionalCount", "[settings.physics]\nsubsteps = 2.5",
                "2: physics.substeps must be a whole number"},
        Mistake{"EngineTable", "[settings.clock]\ntick = 5", "1: clock is kept by the engine"},
        Mistake{"MissingPlugin", "plugins = ['bals']", R"(1: there is no module "bals")"},
        Mistake{"MissingAssets", "assets = ['nowhere']",
                R"(1: assets: there is no folder "nowhere")"},
        Mistake{"UnknownRole", "[use]\nphisics = 'x'",
                R"(2: there is no role "phisics"; did you mean "physics"?)"},
        Mistake{"UnknownControl", "[actions]\njump = ['key:spcae']",
                R"(2: action "jump": there is no control "key:spcae")"},
        Mistake{"UnknownAction", "[[input]]\ntick = 1\naction = 'jump'",
                R"(3: the scene has no action "jump")"}),
    [](const auto& instance) { return instance.param.name; });

} // namespace
} // namespace orrery::test
