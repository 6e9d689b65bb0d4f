#include "offscreen_context.hpp"

#define EGL_EGL_PROTOTYPES 0
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>

#include <array>
#include <span>
#include <string>

namespace orrery {
namespace {

[[noreturn]] void fail(const std::string& cause) {
    throw Error("this needs OpenGL, but " + cause + "; " + std::string(opengl_advice));
}

/// The library stays loaded, because drivers leave threads and exit handlers behind.
PFNEGLGETPROCADDRESSPROC open_egl() {
    void* library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (library == nullptr) {
        fail("libEGL.so.1 cannot be loaded");
    }
    const auto find =
        reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(dlsym(library, "eglGetProcAddress"));
    dlclose(library);
    if (find == nullptr) {
        fail("libEGL.so.1 is not an EGL library");
    }
    return find;
}

} // namespace

/// Displays are shared by the whole process, so none is ever terminated.
class OffscreenContext::Egl {
public:
    Egl() {
        if (try_display(EGL_PLATFORM_SURFACELESS_MESA, nullptr)) {
            return;
        }

        // Drivers other than Mesa offer their cards as devices.
        std::array<EGLDeviceEXT, 16> devices{};
        EGLint count = 0;
        if (const auto query = find<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")) {
            query(devices.size(), devices.data(), &count);
        }
        for (EGLDeviceEXT device : std::span(devices).first(count)) {
            if (try_display(EGL_PLATFORM_DEVICE_EXT, device)) {
                return;
            }
        }
        fail("EGL has no driver that offers version 4.5");
    }
    Egl(const Egl&) = delete;
    Egl& operator=(const Egl&) = delete;

    ~Egl() {
        if (current_context_() == context_) {
            make_current_(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        }
        destroy_context_(display_, context_);
    }

    void make_current() const {
        if (current_context_() != context_ &&
            make_current_(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE) {
            fail("the driver refuses to use its context on this thread");
        }
    }

    template <class Function> Function find(const char* name) const {
        return reinterpret_cast<Function>(find_(name));
    }

private:
    bool try_display(EGLenum platform, void* native) {
        constexpr std::array<EGLint, 7> core_4_5{EGL_CONTEXT_MAJOR_VERSION,
                                                 4,
                                                 EGL_CONTEXT_MINOR_VERSION,
                                                 5,
                                                 EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                                 EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                                 EGL_NONE};
        const auto open = find<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT");
        display_ = open != nullptr ? open(platform, native, nullptr) : EGL_NO_DISPLAY;
        if (display_ == EGL_NO_DISPLAY ||
            find<PFNEGLINITIALIZEPROC>("eglInitialize")(display_, nullptr, nullptr) == EGL_FALSE ||
            find<PFNEGLBINDAPIPROC>("eglBindAPI")(EGL_OPENGL_API) == EGL_FALSE) {
            return false;
        }
        context_ = find<PFNEGLCREATECONTEXTPROC>("eglCreateContext")(
            display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core_4_5.data());
        return context_ != EGL_NO_CONTEXT;
    }

    PFNEGLGETPROCADDRESSPROC find_ = open_egl();
    PFNEGLMAKECURRENTPROC make_current_ = find<PFNEGLMAKECURRENTPROC>("eglMakeCurrent");
    PFNEGLGETCURRENTCONTEXTPROC current_context_ =
        find<PFNEGLGETCURRENTCONTEXTPROC>("eglGetCurrentContext");
    PFNEGLDESTROYCONTEXTPROC destroy_context_ = find<PFNEGLDESTROYCONTEXTPROC>("eglDestroyContext");
    EGLDisplay display_ = EGL_NO_DISPLAY;
    EGLContext context_ = EGL_NO_CONTEXT;
};

OffscreenContext::OffscreenContext() {
    table_.make_current = method<&OffscreenContext::make_current>;
    table_.find_function = method<&OffscreenContext::find_function>;
    table_.window_size = [](const orr_gl*) { return orr_size{}; };
}

OffscreenContext::~OffscreenContext() = default;

void OffscreenContext::make_current() {
    if (!egl_) {
        egl_ = std::make_unique<Egl>();
    }
    egl_->make_current();
}

orr_gl_function OffscreenContext::find_function(std::string_view name) const {
    return egl_ ? egl_->find<orr_gl_function>(std::string(name).c_str()) : nullptr;
}

} // namespace orrery
