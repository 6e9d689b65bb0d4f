#include "pacing.hpp"

#include <algorithm>

namespace orrery::netplay {
namespace {

using namespace std::chrono_literals;

constexpr Duration shortest_gap = 4ms;

/// With no news, an update still makes up for a lost one, and shows that this side lives.
constexpr Duration longest_gap = 25ms;

/// The weight of a new sample in an average.
constexpr double smoothing = 0.1;

/// A lead is worked off at this share of itself each second, and never by more than a fifth of the
/// speed.
constexpr double gain = 2;
constexpr double slowest = 0.8;

/// Frames and jitter make a lead of this much, or of one tick, mere noise.
constexpr double least_lead_seconds = 0.01;

std::uint64_t microseconds(Duration time) {
    return static_cast<std::uint64_t>(time / 1us);
}

} // namespace

bool Pacing::is_due(Duration now, std::uint64_t progress) const {
    return now - last_sent_ >= (progress != progress_ ? shortest_gap : longest_gap);
}

void Pacing::stamp(wire::Update& update, Duration now, std::uint64_t progress) {
    last_sent_ = now;
    progress_ = progress;
    update.set_sent(microseconds(now));
    update.set_echo(their_time_);
    update.set_held(microseconds(now - heard_at_));
}

void Pacing::hear(const wire::Update& update, Duration now, std::uint64_t tick,
                  std::uint32_t tick_rate) {
    if (update.sent() <= their_time_) {
        return;
    }
    their_time_ = update.sent();
    heard_at_ = now;
    if (update.echo() == 0 || update.echo() + update.held() > microseconds(now)) {
        return;
    }

    const double ping =
        static_cast<double>(microseconds(now) - update.echo() - update.held()) / 1e6;
    ping_seconds_ = ping_seconds_ ? *ping_seconds_ + smoothing * (ping - *ping_seconds_) : ping;
    const double lead =
        (static_cast<double>(tick) - static_cast<double>(update.tick())) / tick_rate -
        *ping_seconds_ / 2;
    lead_seconds_ += smoothing * (std::clamp(lead, -1.0, 1.0) - lead_seconds_);
}

double Pacing::pace(std::uint32_t tick_rate) const {
    const double excess = lead_seconds_ - std::max(least_lead_seconds, 1.0 / tick_rate);
    return std::clamp(1 - gain * excess, slowest, 1.0);
}

} // namespace orrery::netplay
