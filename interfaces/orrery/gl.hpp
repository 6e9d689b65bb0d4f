#pragma once

#include <orrery/abi/gl.h>
#include <orrery/interface.hpp>

#include <string_view>

ORRERY_INTERFACE(orr_gl, ORR_GL_ID);

namespace orrery {

/// The host's OpenGL context. A plugin that uses it lists `orr_gl` in its `Needs`.
class GlContext {
public:
    explicit GlContext(const orr_gl& gl) : gl_(&gl) {}

    void make_current() const { call(*gl_, &orr_gl::make_current); }

    [[nodiscard]] orr_gl_function find_function(std::string_view name) const {
        return gl_->find_function(gl_, to_abi(name));
    }

    [[nodiscard]] orr_size window_size() const { return gl_->window_size(gl_); }

    [[nodiscard]] orr_offset window_offset() const {
        return gl_->window_offset != nullptr ? gl_->window_offset(gl_) : orr_offset{};
    }

private:
    const orr_gl* gl_;
};

} // namespace orrery
