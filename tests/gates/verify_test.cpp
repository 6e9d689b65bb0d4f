#include "support/process.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

TEST(Verify, PassesBallsWithTheHashOfAPlainRun) {
    const Finished verified = run_orrery({"verify", "balls", "--json"});
    EXPECT_EQ(verified.status, 0) << verified;
    EXPECT_EQ(verified.text("hash"), run_orrery({"run", "balls", "--json"}).text("hash"));
}

} // namespace
} // namespace orrery::test
