#include "netplay/packet.hpp"

#include <orrery/abi/transport.h>

#include <gtest/gtest.h>

namespace orrery::test {
namespace {

using netplay::read_packet;
namespace wire = netplay::wire;

TEST(Packet, IsRefusedPastEachBound) {
    const auto with_changes = [](std::uint32_t changes, std::uint32_t ticks) {
        wire::Packet packet;
        wire::Update::Stream& stream = *packet.mutable_update()->add_streams();
        stream.set_count(ticks);
        for (std::uint32_t i = 0; i < changes; ++i) {
            stream.add_offsets(i * ticks / changes);
            stream.add_actions(1);
            stream.add_values(1);
        }
        return read_packet(packet.SerializeAsString()).has_value();
    };
    EXPECT_TRUE(with_changes(64, 1));
    EXPECT_FALSE(with_changes(65, 1));
    EXPECT_TRUE(with_changes(256, 4096));
    EXPECT_FALSE(with_changes(257, 4096));
    EXPECT_FALSE(with_changes(1, 4097));
    EXPECT_FALSE(read_packet(""));

    wire::Packet packet;
    packet.mutable_farewell()->set_reason("red\x1b[31m");
    EXPECT_EQ(read_packet(packet.SerializeAsString())->farewell().reason(), "red?[31m");
    std::string repeated;
    while (repeated.size() <= ORR_TRANSPORT_MOST_BYTES) {
        EXPECT_TRUE(repeated.empty() || read_packet(repeated));
        repeated += packet.SerializeAsString();
    }
    EXPECT_FALSE(read_packet(repeated));
}

} // namespace
} // namespace orrery::test
