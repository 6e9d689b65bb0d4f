#include "apiary.hpp"

#include "timeline/history.hpp"
#include "timeline/why.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

class Commands : public testing::Test {
protected:
    HiveFolder folder;
    Engine engine{folder.options()};
    History history{engine};
};

TEST_F(Commands, ThatWriteAreJournalledReplayedAndBlamed) {
    step(engine, 10);
    engine.call("hive.feed", {{"bee", "maya"}, {"amount", 7}});
    step(engine, 10);
    EXPECT_EQ(number_at(engine, "maya/bee.nectar"), 47);
    const std::uint64_t hash = engine.hash();
    history.seek(5);
    step(engine, 15);
    EXPECT_EQ(engine.hash(), hash);

    WhySearch search(engine, history, parse_path("hive.gifts"));
    ASSERT_TRUE(search.advance());
    EXPECT_EQ(search.found().value_or(ValueChange{}).system, "hive.feed");
}

TEST_F(Commands, ThatOnlyReadGiveTheirResultAndKeepTheFuture) {
    step(engine, 20);
    history.seek(10);
    EXPECT_EQ(to_text(engine.call("hive.count", {})),
              to_text(Value::Table{{"remark", "all is well"}, {"nectar", 20}}));
    EXPECT_EQ(engine.journal().size(), 0);
    EXPECT_EQ(history.last_tick(), 20);
}

TEST_F(Commands, ThatFailOrAreMistypedChangeNothingAndNameTheCause) {
    const std::uint64_t hash = engine.hash();
    const auto refusal = [&](const std::string& name, const Value::Table& arguments) {
        return error_of([&] { engine.call(name, arguments); });
    };
    EXPECT_THAT(refusal("hive.feed", {{"bee", "ball"}}), HasSubstr("hive.feed: that is no bee"));
    EXPECT_THAT(refusal("hive.fed", {}), HasSubstr("did you mean \"hive.feed\""));
    EXPECT_THAT(refusal("hive.feed", {{"amuont", 1}}), HasSubstr("did you mean \"amount\""));
    EXPECT_THAT(refusal("hive.feed", {{"amount", 1001}}), HasSubstr("1000"));
    EXPECT_THAT(refusal("hive.count", {{"all", true}}), HasSubstr("no field \"all\""));
    EXPECT_EQ(engine.hash(), hash);
    EXPECT_EQ(engine.journal().size(), 0);
}

TEST(CommandRules, HoldACommandToItsDeclarations) {
    const InlineModule sly("sly", [](orrery::Setup& setup) {
        setup.command("move", "", [transforms = Write<Transform>(setup.world())](Read<Transform>) {
            if (Transform* transform = transforms.edit_at(0)) {
                transform->position.x = 1;
            }
        });
    });
    Engine engine(sly.in(options_for("[[entity]]\ntransform = {}")));
    EXPECT_THAT(error_of([&] { engine.call("sly.move", {}); }),
                HasSubstr("sly.move wrote transform"));
    EXPECT_EQ(number_at(engine, "0v1/transform.position.x"), 0);
}

} // namespace
} // namespace orrery::test
