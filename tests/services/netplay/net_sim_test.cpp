#include "netplay/net_sim.hpp"
#include "support/test_engine.hpp"

#include <gmock/gmock.h>

#include <algorithm>

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

TEST(NetSim, DelaysLosesAndReordersAsItIsTold) {
    netplay::DelayLine line(netplay::parse_net_sim("delay=100ms,jitter=20ms,loss=10%"), 1);
    for (std::uint32_t i = 0; i < 10000; ++i) {
        line.add({i, false, ""}, 0ms);
    }
    EXPECT_FALSE(line.take_due(79ms));
    std::vector<std::uint32_t> arrived;
    while (const auto item = line.take_due(120ms)) {
        arrived.push_back(item->peer);
    }
    EXPECT_NEAR(static_cast<double>(arrived.size()), 9000, 120);
    EXPECT_FALSE(std::ranges::is_sorted(arrived));
    for (const char* bad :
         {"delay=100", "loss=100%", "lag=1ms", "delay=-1ms", "delay=ms", "loss=nan%"}) {
        EXPECT_THAT(error_of([&] { netplay::parse_net_sim(bad); }), HasSubstr(bad));
    }
}

} // namespace
} // namespace orrery::test
