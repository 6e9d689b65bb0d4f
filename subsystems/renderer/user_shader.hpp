#pragma once

#include <orrery/host.hpp>

#include <string>
#include <string_view>

namespace orrery::renderer {

/// The GLSL file that a `shader` component names. Its first fault is reported, and breaks it.
class UserShader {
public:
    /// Waits for the file.
    UserShader(Host host, std::string_view name);

    [[nodiscard]] bool broken() const { return broken_; }

    /// What to put after the renderer's own source.
    [[nodiscard]] const std::string& source() const { return source_; }

    /// Takes the driver's log of a failure to build `source`.
    void reject(std::string_view log);

private:
    void report(const std::string& fault);

    Host host_;
    std::string name_;
    std::string source_;
    bool broken_ = false;
};

} // namespace orrery::renderer
