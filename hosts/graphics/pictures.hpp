// The options that ask a host for pictures, and what they set going.
#pragma once

#include "engine/engine.hpp"
#include "program/command_line.hpp"

#include <orrery/renderer.hpp>

#include <string>
#include <vector>

namespace orrery {

struct PictureOptions {
    std::string screenshot;
    std::string size;
    std::string camera;
    std::vector<std::string> lines;

    void add_to(CommandLine& line);

    /// Throws if these options describe a picture without asking for one.
    [[nodiscard]] bool asks_for_any() const;

    /// Throws unless `size` is WIDTHxHEIGHT.
    [[nodiscard]] orr_size pixels() const;
};

/// Has the engine load the renderer, and gives it the host's context to draw with.
EngineOptions with_renderer(EngineOptions options, const orr_gl& context);

/// The world as a PNG file, for a remote client. It loads the renderer if that is not there yet, so
/// the engine must have been offered a context. A size of zero means the usual one.
std::string photograph(Engine& engine, std::uint32_t width, std::uint32_t height);

/// The pictures of one run, on an engine that has a renderer.
class Pictures {
public:
    /// Throws now for what would otherwise fail only at the end of the run.
    Pictures(const PictureOptions& options, const Engine& engine);

    [[nodiscard]] Renderer renderer() const { return renderer_; }

    /// The entity that `--camera` names, if any.
    [[nodiscard]] Entity camera() const { return camera_; }

    /// Writes the screenshot, if one was asked for.
    void finish() const;

private:
    std::string screenshot_;
    orr_size size_;
    Renderer renderer_;
    Entity camera_;
};

} // namespace orrery
