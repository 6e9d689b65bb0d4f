#pragma once

#include "font.hpp"
#include "omission.hpp"
#include "overlays.hpp"
#include "quad_batch.hpp"

#include <map>
#include <optional>
#include <tuple>

namespace orrery::renderer {

/// Draws the HUD over everything else. It makes no OpenGL object until there is one to draw.
class HudPass {
public:
    HudPass(const Gl& gl, Host host);

    void run(Frame& frame, GLuint framebuffer);

private:
    /// A text that is set once, and kept while every frame shows it.
    struct Label {
        Texture texture;
        glm::vec2 size{0};
        float margin = 0;
        bool shown = false;
    };

    /// `scale` is pixels for each of the HUD's units.
    void add_panel(const Panel& panel, glm::vec2 picture, float scale);
    void add_text(const Label& label, const Hud& row, glm::vec2 corner, float scale);
    void add_quad(glm::vec2 corner, glm::vec2 size, const Cell& cell, Color color,
                  float corner_radius = 0);

    /// Null if the picture has no room for more text.
    const Label* label_of(const Panel& panel, float scale);

    const Gl* gl_;
    Omission text_limit_;
    std::size_t text_pixels_ = 0; ///< Of the labels that this picture shows.
    std::optional<QuadBatch> batch_;
    std::map<std::tuple<orr_blob, orr_blob, TextStyle>, Label> labels_;
};

} // namespace orrery::renderer
