// The verbs ray, cast and overlap, against a real host that is read-only.
#include "tests/services/inspection/host.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

class PhysicsVerbs : public testing::Test {
protected:
    /// The hits of a verb that must succeed and leave the hash alone.
    [[nodiscard]] Value::List hits(const Arguments& words) const {
        const Finished finished = host.ctl(words);
        EXPECT_EQ(finished.status, 0) << finished;
        EXPECT_EQ(finished.text("hash"), hash);
        return *finished.json("hits").as<Value::List>();
    }

    /// A member of each hit, as text without quotes.
    [[nodiscard]] std::vector<std::string> each(std::string_view key,
                                                const Arguments& words) const {
        std::vector<std::string> texts;
        for (const Value& hit : hits(words)) {
            const auto* text = hit.find(key)->as<std::string>();
            texts.push_back(text != nullptr ? *text : "none");
        }
        return texts;
    }

    [[nodiscard]] double distance(const Arguments& words) const {
        return hits(words).at(0).find("distance")->number().value();
    }

    [[nodiscard]] std::string text(const std::string& line) const {
        return Process({program("orrery-ctl"), "--connect", host.address()}, {}, line)
            .wait()
            .output;
    }

    [[nodiscard]] std::string refusal(const Arguments& words) const {
        const Finished refused = host.ctl(words);
        EXPECT_EQ(refused.status, 2) << refused;
        return refused.errors;
    }

    PausedHost host{{TARGETS_SCENE, "--read-only"}};
    std::string hash = host.ctl({"status"}).text("hash");
};

TEST_F(PhysicsVerbs, RayTakesEachOption) {
    const auto down = [&](Arguments options) {
        options.insert(options.begin(), {"ray", "0,10,0", "[0, -1, 0]"});
        return each("body_name", options);
    };
    EXPECT_THAT(down({}), ElementsAre("ball"));
    EXPECT_THAT(down({"--all"}), ElementsAre("ball", "cart", "floor"));
    EXPECT_THAT(down({"--all", "--sensors", "--limit", "2"}), ElementsAre("none", "ball"));
    EXPECT_THAT(down({"--mask", "2"}), ElementsAre("cart"));
    EXPECT_THAT(down({"--ignore", "ball"}), ElementsAre("cart"));
    EXPECT_THAT(down({"--distance", "4"}), IsEmpty());
    EXPECT_NEAR(distance({"ray", "-7,5,0", "1,0,0"}), 6.5, 1e-3);
}

TEST_F(PhysicsVerbs, CastAndOverlapTakeAShapeAsSpawnDoes) {
    EXPECT_NEAR(distance({"cast", "9,10,0", "0,-1,0"}), 9.5, 0.01);
    EXPECT_NEAR(distance({"cast", "9,10,0", "0,-1,0", "collider.shape=box",
                          "collider.half_extents=[1, 3, 1]"}),
                7, 0.01);
    EXPECT_THAT(each("collider_name", {"overlap", "0,3.6,0", "collider={ radius = 1.5 }"}),
                ElementsAre("ball", "shelf"));
    EXPECT_NEAR(distance({"overlap", "9,2,0", "--distance", "2"}), 1.5, 1e-3);
}

TEST_F(PhysicsVerbs, PrintATableForPeople) {
    EXPECT_THAT(text("ray [0, 10, 0] [0, -1, 0] --all --limit 2"),
                ContainsRegex("collider +body +distance +point +normal\nball +ball +4.5 .*\n"
                              "shelf +cart +7.5 .*\n2 of 3 hits"));
    EXPECT_EQ(text("ray 0,10,0 0,1,0"), "0 hits\n");
    EXPECT_THAT(text("help overlap"), HasSubstr("[--ignore ENTITY]"));
}

TEST_F(PhysicsVerbs, RefuseBadInputWithItsCause) {
    EXPECT_THAT(refusal({"ray", "0,10,0"}), HasSubstr("usage: ray FROM DIRECTION"));
    EXPECT_THAT(refusal({"ray", "0,10", "0,1,0"}), HasSubstr("FROM must be 3 numbers"));
    EXPECT_THAT(refusal({"ray", "0,10,0", "0,nan,0"}), HasSubstr("DIRECTION must be a number"));
    EXPECT_THAT(refusal({"ray", "0,10,", "0,1,0"}), HasSubstr("FROM must be a number"));
    EXPECT_THAT(refusal({"cast", "0,10,0", "0,0,0"}), EndsWith("the direction must not be zero\n"));
    EXPECT_THAT(refusal({"overlap", "0,0,0", "collider.shape=cone"}), HasSubstr("\"cone\""));
    EXPECT_THAT(refusal({"overlap", "0,0,0", "--ignore", "bal"}), HasSubstr("\"ball\""));
}

} // namespace
} // namespace orrery::test
