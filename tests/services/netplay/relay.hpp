// A bad network between processes on this machine.
#pragma once

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <map>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>

namespace orrery::test {

/// Passes datagrams between one guest and a host on loopback. Each way, it loses 10% of them, and
/// delays the rest by 100 ms give or take 20, which reorders them.
class Relay {
public:
    explicit Relay(const std::string& host)
        : host_(loopback(std::stoi(host.substr(host.rfind(':') + 1)))) {
        socklen_t size = sizeof own_;
        if (bind(socket_, generic(own_), size) != 0 ||
            getsockname(socket_, generic(own_), &size) != 0) {
            throw std::runtime_error("the relay has no socket");
        }
        random_.seed(own_.sin_port);
        thread_ = std::jthread([this](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                take();
                pass_on();
            }
        });
    }
    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;
    ~Relay() {
        thread_ = {};
        close(socket_);
    }

    [[nodiscard]] std::string address() const {
        return "127.0.0.1:" + std::to_string(ntohs(own_.sin_port));
    }

    std::atomic<int> taken = 0;
    std::atomic<int> lost = 0;
    std::atomic<int> overtaken = 0;

private:
    using Clock = std::chrono::steady_clock;

    struct Datagram {
        bool is_for_host;
        int number;
        std::string bytes;
    };

    static sockaddr_in loopback(int port) {
        return {.sin_family = AF_INET,
                .sin_port = htons(static_cast<std::uint16_t>(port)),
                .sin_addr = {htonl(INADDR_LOOPBACK)}};
    }

    static sockaddr* generic(sockaddr_in& address) { return reinterpret_cast<sockaddr*>(&address); }

    void take() {
        pollfd waiting{socket_, POLLIN, 0};
        std::array<char, 4096> buffer{};
        for (int patience = 2; poll(&waiting, 1, patience) > 0; patience = 0) {
            sockaddr_in from{};
            socklen_t size = sizeof from;
            const ssize_t count =
                recvfrom(socket_, buffer.data(), buffer.size(), 0, generic(from), &size);
            const bool is_for_host = from.sin_port != host_.sin_port;
            guest_ = is_for_host ? from : guest_;
            ++taken;
            if (count < 0 || random_() % 10 == 0) {
                ++lost;
                continue;
            }
            held_.emplace(
                Clock::now() + std::chrono::microseconds(80'000 + random_() % 40'000),
                Datagram{is_for_host, taken, {buffer.data(), static_cast<std::size_t>(count)}});
        }
    }

    void pass_on() {
        while (!held_.empty() && held_.begin()->first <= Clock::now()) {
            const Datagram datagram = held_.extract(held_.begin()).mapped();
            int& newest = newest_[datagram.is_for_host];
            overtaken += datagram.number < newest ? 1 : 0;
            newest = std::max(newest, datagram.number);
            sendto(socket_, datagram.bytes.data(), datagram.bytes.size(), 0,
                   generic(datagram.is_for_host ? host_ : guest_), sizeof host_);
        }
    }

    int socket_ = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    sockaddr_in own_ = loopback(0);
    sockaddr_in host_;
    sockaddr_in guest_{};
    std::mt19937 random_;
    std::multimap<Clock::time_point, Datagram> held_;
    std::map<bool, int> newest_;
    std::jthread thread_;
};

} // namespace orrery::test
