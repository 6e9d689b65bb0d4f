#pragma once

#include <orrery/gl.hpp>

#include <memory>
#include <string_view>

namespace orrery {

/// What to tell someone whose machine gives no OpenGL 4.5 context.
inline constexpr std::string_view opengl_advice =
    "install a driver with OpenGL 4.5; on Debian, `apt install libegl1 libegl-mesa0 "
    "libgl1-mesa-dri` gives one that needs no graphics card";

/// An OpenGL context that needs no display. No library is opened until it is first made current.
/// It must outlive the engine that it is offered to.
class OffscreenContext {
public:
    OffscreenContext();
    OffscreenContext(const OffscreenContext&) = delete;
    OffscreenContext& operator=(const OffscreenContext&) = delete;
    ~OffscreenContext();

    [[nodiscard]] const orr_gl& abi() { return table_; }

    /// Throws, and says what to install, if there is no usable OpenGL.
    void make_current();

private:
    class Egl;

    [[nodiscard]] orr_gl_function find_function(std::string_view name) const;

    std::unique_ptr<Egl> egl_;
    orr_gl table_ = table_for<orr_gl>(*this);
};

} // namespace orrery
