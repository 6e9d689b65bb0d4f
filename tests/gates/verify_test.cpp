#include "support/process.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

TEST(Verify, PassesBallsWithTheHashOfAPlainRun) {
    const Finished verified = run_orrery({"verify", "balls", "--json"});
    EXPECT_EQ(verified.status, 0) << verified;
    EXPECT_EQ(verified.text("hash"), run_orrery({"run", "balls", "--json"}).text("hash"));
}

TEST(Verify, FindsStateThatASnapshotMisses) {
    const Finished verified =
        run_orrery({"verify", "balls", "--json", "--plugin", test_module("hidden_counter"), "--set",
                    "floor/gauge.from_tick=9"});
    EXPECT_EQ(verified.status, 1);
    EXPECT_EQ(verified.text("gates"), "{ second_run = true, threads = true, snapshot = false }");
    EXPECT_THAT(verified.text("divergence"),
                testing::HasSubstr(R"(entity = "floor", field = "gauge.count")"));
}

} // namespace
} // namespace orrery::test
