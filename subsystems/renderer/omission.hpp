#pragma once

#include <orrery/host.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace orrery::renderer {

/// A limit on what one picture shows. The picture leaves the rest out, and the log says so once.
class Omission {
public:
    /// `things` must outlive it.
    Omission(Host host, std::size_t most, std::string_view things)
        : host_(host), most_(most), things_(things) {}

    [[nodiscard]] std::size_t most() const { return most_; }

    /// Whether `count` is within the limit.
    bool allows(std::size_t count) {
        if (count > most_ && !std::exchange(warned_, true)) {
            host_.warn("a picture shows at most " + std::to_string(most_) + ' ' +
                       std::string(things_) + ", so some are left out");
        }
        return count <= most_;
    }

private:
    Host host_;
    std::size_t most_;
    std::string_view things_;
    bool warned_ = false;
};

} // namespace orrery::renderer
