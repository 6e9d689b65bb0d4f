#include "support/process.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

TEST(Swarm, ABoidIsReadAndAttackedOverGrpc) {
    const Process host({program("orrery"), "run", "boids", "--set", "swarm.count=50", "--paused",
                        "--listen", "127.0.0.1:0"});
    const std::string address = host.address();
    const auto ctl = [&](const Arguments& arguments) {
        const Finished finished = run_ctl(address, arguments);
        return finished.output + finished.errors;
    };
    ctl({"set", "swarm_boid[7].user_data=4242"});
    ctl({"call", "swarm.attack", "radius=1000", "damage=35"});
    ctl({"step"});
    EXPECT_THAT(ctl({"get", "swarm_boid[7].health"}), HasSubstr(":65"));
    EXPECT_THAT(ctl({"call", "swarm.boid", "id=7"}), HasSubstr(R"("health":65,"user_data":4242)"));
    EXPECT_THAT(ctl({"call", "swarm.boid", "id=50"}), HasSubstr("there is no boid 50"));
}

} // namespace
} // namespace orrery::test
