// The options that ask a host for pictures, and what they set going.
#pragma once

#include "engine/engine.hpp"
#include "program/command_line.hpp"

#include <orrery/renderer.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace orrery {

struct PictureOptions {
    std::string screenshot;
    std::vector<std::string> moments;
    std::string frames;
    std::string size;
    std::string camera;
    std::vector<std::string> lines;

    void add_to(CommandLine& line);

    /// Throws if these options describe a picture without asking for one.
    [[nodiscard]] bool asks_for_any() const;

    /// The ticks of `--screenshot-at`.
    [[nodiscard]] std::set<std::uint64_t> ticks() const;

    /// Throws unless `size` is WIDTHxHEIGHT.
    [[nodiscard]] orr_size pixels() const;
};

/// Has the engine load the renderer, and gives it the host's context to draw with.
EngineOptions with_renderer(EngineOptions options, const orr_gl& context);

/// The world as a PNG file, for a remote client. It loads the renderer if that is not there yet, so
/// the engine must have been offered a context. A size of zero means the usual one.
std::string photograph(Engine& engine, std::uint32_t width, std::uint32_t height);

/// The pictures of one run, on an engine that has a renderer.
class Pictures final : public EngineListener {
public:
    /// Throws now for what would otherwise fail only later in the run, which has `ticks` more if
    /// its length is known.
    Pictures(const PictureOptions& options, Engine& engine, std::optional<std::uint64_t> ticks);

    /// It lasts until the next reload.
    [[nodiscard]] Renderer renderer() const;

    /// The entity that `--camera` names, if any.
    [[nodiscard]] Entity camera() const { return camera_; }

    /// Whether `take` would write any, and whether `finish` would.
    [[nodiscard]] bool are_due() const;
    [[nodiscard]] bool has_last() const { return !screenshot_.empty() && ticks_.empty(); }

    /// Writes the pictures of the engine's tick, if any were asked for. For the first tick and
    /// after each one.
    void take() const;

    /// Writes the screenshot of the last tick, if one was asked for.
    void finish() const;

    void modules_restarted(Engine& engine, const std::vector<Library>& modules) override;

private:
    void set_view() const;
    [[nodiscard]] std::filesystem::path screenshot_of(std::uint64_t tick) const;

    const Engine* engine_;
    std::filesystem::path screenshot_;
    std::filesystem::path frames_;
    std::set<std::uint64_t> ticks_;
    orr_size size_;
    std::vector<std::string> lines_;
    Entity camera_;
    Listening listening_;
};

} // namespace orrery
