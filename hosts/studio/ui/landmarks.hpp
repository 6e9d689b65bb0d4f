// Where the window's controls are, so that the tour can point at them and a program can press them.
#pragma once

#include "widgets.hpp"

#include <orrery/abi/module.h>

#include <map>
#include <optional>
#include <string>

namespace orrery::studio {

class Landmarks {
public:
    Landmarks();
    Landmarks(const Landmarks&) = delete;
    Landmarks& operator=(const Landmarks&) = delete;
    ~Landmarks() = default;

    void add(std::string_view name, ui::Area area) {
        next_.insert_or_assign(std::string(name), area);
    }
    [[nodiscard]] std::optional<ui::Area> find(std::string_view name) const;

    void end_frame(bool had_input);

    /// How many have ended.
    [[nodiscard]] std::uint64_t frames() const { return frames_; }

    /// How many of the last had no input.
    [[nodiscard]] std::uint64_t quiet_frames() const { return quiet_frames_; }

    /// The module "studio", whose command `locate` tells where one is.
    [[nodiscard]] const orr_module& module() const { return module_; }

private:
    std::map<std::string, ui::Area, std::less<>> last_;
    std::map<std::string, ui::Area, std::less<>> next_;
    std::uint64_t frames_ = 0;
    std::uint64_t quiet_frames_ = 0;
    orr_module module_;
};

} // namespace orrery::studio
