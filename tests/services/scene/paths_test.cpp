// Paths, expressions and edits, over a component that has every kind of field.
#include "rope.hpp"

#include "reflection/expression.hpp"
#include "reflection/json.hpp"
#include "support/test_engine.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

class Paths : public testing::Test {
protected:
    std::string get(std::string_view path) { return to_text(engine.get(path)); }
    bool holds(std::string_view text) { return Expression(text).holds(engine.reader()); }

    InlineModule module{"ropes", [](orrery::Setup& setup) { (void)setup.world().table<Rope>(); }};
    Engine engine{module.in(options_for(R"(
        [[entity]]
        name = "long rope"
        collider.radius = 0.3
        [entity.rope]
        anchor = "post"
        weights = [1, 2.5]
        knots = [{ position = [1, 2, 3] }, { mass = 5 }]
        variables = [{ name = "goal", value = [4, 5, 6], history = [{ mass = 9 }] }, { value = { entity = "post" } }]
        [[entity]]
        name = "post"
    )"))};
};

TEST_F(Paths, DescendIntoOwnedRowsBlobsArraysAndTaggedValues) {
    EXPECT_EQ(get("long rope/rope.knots"),
              "[{ position = [1, 2, 3], mass = 2 }, { position = [0, 0, 0], mass = 5 }]");
    EXPECT_EQ(get("0v1/rope.knots[0].position.z"), "3");
    EXPECT_EQ(get("0v1/rope.weights[1]"), "2.5");
    EXPECT_EQ(get("0v1/rope.ends[1].mass"), "2");
    EXPECT_EQ(get("0v1/rope.anchor"), "\"1v1\"");
    EXPECT_EQ(get("0v1/rope.variables[0].value.y"), "5");
    EXPECT_EQ(get("0v1/rope.variables[0].history[0].mass"), "9");
    EXPECT_EQ(get("0v1/rope.variables[1].value"), "{ entity = \"1v1\" }");
    EXPECT_EQ(get("post/"), "{ name = { text = \"post\" } }");
}

TEST_F(Paths, SetWhatTheyNameAndNothingElse) {
    set(engine, "0v1/rope.knots[1].position.x=8");
    set(engine, "0v1/rope.weights[0]=4");
    set(engine, "0v1/rope.variables[1].value=word");
    set(engine, "0v1/rope={ twist = -3 }");
    EXPECT_EQ(get("0v1/rope.knots[1]"), "{ position = [8, 0, 0], mass = 5 }");
    EXPECT_EQ(get("0v1/rope.weights"), "[4, 2.5]");
    EXPECT_EQ(get("0v1/rope.variables[1].value"), "\"word\"");
    EXPECT_EQ(get("0v1/rope.twist"), "-3");
}

TEST_F(Paths, WhatWasReadCanBeWrittenBackWithTheSameHash) {
    set(engine, "post/transform.euler_degrees=[10, 20, 30]");
    const std::uint64_t hash = engine.hash();
    for (const char* path : {"post/transform", "0v1/collider", "0v1/rope"}) {
        engine.submit(SetValues{{{path, parse_json(to_json(engine.get(path)))}}});
        EXPECT_EQ(engine.hash(), hash) << path;
    }
}

TEST_F(Paths, EveryDigitOfA64BitNumberSurvivesJson) {
    set(engine, "0v1/rope.serial=18446744073709551557");
    EXPECT_EQ(to_json(engine.get("0v1/rope.serial")), "\"18446744073709551557\"");
    EXPECT_TRUE(holds(
        "0v1/rope.serial == 18446744073709551557 and 0v1/rope.serial > 18446744073709551556"));
    EXPECT_EQ(to_json(Value::List{0.1F, 0.1, 9007199254740991}), "[0.1,0.1,9007199254740991]");
}

TEST_F(Paths, ARefusedEditChangesNothing) {
    const std::uint64_t hash = engine.hash();
    for (const auto& [assignment, message] : std::vector<std::pair<std::string, std::string>>{
             {"0v1/rope.knots=[{}, {}, { mass = 0 }]", "rope.knots[2].mass must be above 0"},
             {"0v1/rope.knots[2].mass=1", "rope.knots has 2 elements, so none is [2]"},
             {"0v1/rope.knots.mass=1", "rope.knots is an array"},
             {"0v1/rope.twist=128", "from -128 to 127"},
             {"0v1/rope.frayed=1", "true or false"},
             {"0v1/rope.anchor=5v1", "entity 5v1 is not alive"},
             {"0v1/name=post", "entity 1v1 is already named \"post\""},
             {"post/parent=post", "the edit would have made an entity its own ancestor"},
             {"rope.twist=1", "rope is a component; say whose"},
             {"post/rope..twist=1", "is not a path"},
             {"tick=5", "cannot be set"}}) {
        const SetValues command{{{"physics.substeps", 9}, parse_assignment(assignment)}};
        EXPECT_THAT(error_of([&] { engine.submit(command); }), HasSubstr(message));
        EXPECT_EQ(engine.hash(), hash) << assignment;
    }
    EXPECT_TRUE(engine.journal().entries().empty());
}

TEST_F(Paths, ExpressionsCompareAndCombine) {
    EXPECT_TRUE(holds("`long rope/collider.radius` == 0.3"));
    EXPECT_TRUE(holds("0v1/collider.shape == 'sphere' and 0v1/rope.anchor == 1v1"));
    EXPECT_TRUE(holds("physics.gravity.y<-9 and physics.sleep and not 0v1/rope.frayed"));
    EXPECT_TRUE(holds("tick == 0 or tick == 1 and entities == 5"));
    EXPECT_FALSE(holds("(tick == 0 or tick == 1) and entities == 5"));
    EXPECT_FALSE(holds("not (entities >= 2)"));
    EXPECT_TRUE(holds("-1 < tick and 1e3 > 999"));
}

TEST_F(Paths, AFaultyExpressionSaysWhatWasExpected) {
    EXPECT_THAT(error_of([&] { holds("tick >"); }),
                HasSubstr("expected a path, a number or a string at the end"));
    EXPECT_THAT(error_of([&] { holds("(tick > 1"); }), HasSubstr("expected \")\""));
    EXPECT_THAT(error_of([&] { holds("tick > 1 && tick < 3"); }),
                HasSubstr(R"(expected "and", "or" or the end before "&&)"));
    EXPECT_THAT(error_of([&] { holds("physics.gravity < 0"); }),
                HasSubstr("pick a part, such as .y"));
    EXPECT_THAT(error_of([&] { holds("tick"); }), HasSubstr("neither true nor false"));
    EXPECT_THAT(error_of([&] { holds("tick > 0,5"); }), HasSubstr("a finite number such as -1.5"));
    EXPECT_THAT(error_of([&] { holds(std::string(10000, '(')); }), HasSubstr("nests at most 64"));
}

} // namespace
} // namespace orrery::test
