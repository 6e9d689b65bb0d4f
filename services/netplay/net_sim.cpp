#include "net_sim.hpp"

#include <orrery/error.hpp>
#include <orrery/name_list.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace orrery::netplay {
namespace {

/// The number in "NAME=NUMBERunit", if the part has that form and the number is below `limit`.
std::optional<double> amount(std::string_view part, std::string_view name, std::string_view unit,
                             double limit) {
    if (!part.starts_with(name) || !part.ends_with(unit)) {
        return std::nullopt;
    }
    const char* last = part.data() + part.size() - unit.size();
    double number = 0;
    const auto [end, problem] = std::from_chars(part.data() + name.size(), last, number);
    const bool is_good = problem == std::errc{} && end == last && number >= 0 && number < limit;
    return is_good ? std::optional(number) : std::nullopt;
}

Duration milliseconds(double count) {
    return std::chrono::round<Duration>(std::chrono::duration<double, std::milli>(count));
}

} // namespace

NetSim parse_net_sim(std::string_view text) {
    NetSim sim;
    for (const std::string_view part : split_names(text)) {
        if (const std::optional<double> delay = amount(part, "delay=", "ms", 10000)) {
            sim.delay = milliseconds(*delay);
        } else if (const std::optional<double> jitter = amount(part, "jitter=", "ms", 10000)) {
            sim.jitter = milliseconds(*jitter);
        } else if (const std::optional<double> loss = amount(part, "loss=", "%", 100)) {
            sim.loss = *loss / 100;
        } else {
            throw Error(fmt::format("\"{}\" is none of delay=Nms and jitter=Nms, with N below "
                                    "10000, and loss=N%, with N below 100",
                                    part));
        }
    }
    return sim;
}

void DelayLine::add(Item item, Duration now) {
    Duration due = now + sim_.delay + std::chrono::round<Duration>(sim_.jitter * (2 * draw() - 1));
    if (item.reliable) {
        while (draw() < sim_.loss) {
            due += 2 * sim_.delay;
        }
        Duration& last = last_reliable_[item.peer];
        due = last = std::max(last, due);
    } else if (draw() < sim_.loss) {
        return;
    }
    items_.emplace(due, std::move(item));
}

std::optional<DelayLine::Item> DelayLine::take_due(Duration now) {
    if (items_.empty() || items_.begin()->first > now) {
        return std::nullopt;
    }
    return std::move(items_.extract(items_.begin()).mapped());
}

void DelayLine::forget(std::uint32_t peer) {
    std::erase_if(items_, [peer](const auto& item) { return item.second.peer == peer; });
    last_reliable_.erase(peer);
}

} // namespace orrery::netplay
