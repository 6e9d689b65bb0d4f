#include "hud_pass.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <limits>
#include <utility>

namespace orrery::renderer {
namespace {

/// In the HUD's units.
constexpr float placeholder_side = 64;

constexpr std::size_t most_text_pixels = 250'000'000;

glm::vec2 pair_of(Vec2 v) {
    return {v.x, v.y};
}

/// From the top left corner (0, 0) to the bottom right one (1, 1).
glm::vec2 place_of(HudAnchor anchor) {
    const auto number = static_cast<std::uint32_t>(anchor);
    return glm::vec2(glm::uvec2(number % 3, number / 3)) / 2.0F;
}

float share_of(TextAlign align) {
    return static_cast<float>(align) / 2;
}

/// Halves go the same way on both sides of zero, so that a box keeps its size as it moves.
glm::vec2 whole(glm::vec2 pixels) {
    return glm::floor(pixels + 0.5F);
}

/// A pixel of the image takes one unit. If one side of the box is given, the image keeps its shape.
glm::vec2 image_size_of(const Panel& panel) {
    if (!panel.row.image) {
        return {0, 0};
    }
    const glm::vec2 own = panel.cell.texture != 0 ? panel.cell.size : glm::vec2(placeholder_side);
    const glm::vec2 zoom = (pair_of(panel.row.size) - 2 * panel.row.inset) / own;
    const float given = std::max(zoom.x, zoom.y);
    return given > 0 ? own * given : own;
}

Texture upload_coverage(const Gl& gl, const Lettering& lettering) {
    const GLsizei width = lettering.width + 2 * lettering.margin;
    const GLsizei height = lettering.height + 2 * lettering.margin;
    Texture texture = make_texture(gl, GL_TEXTURE_2D);
    gl.TextureStorage2D(texture, 1, GL_R8, width, height);
    gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl.TextureSubImage2D(texture, 0, 0, 0, width, height, GL_RED, GL_UNSIGNED_BYTE,
                         lettering.coverage.data());
    for (const GLenum channel :
         {GL_TEXTURE_SWIZZLE_G, GL_TEXTURE_SWIZZLE_B, GL_TEXTURE_SWIZZLE_A}) {
        gl.TextureParameteri(texture, channel, GL_RED);
    }
    return texture;
}

} // namespace

HudPass::HudPass(const Gl& gl, Host host)
    : gl_(&gl), text_limit_(host, most_text_pixels, "pixels of the HUD's texts") {}

void HudPass::run(Frame& frame, GLuint framebuffer) {
    const std::vector<Panel>& panels = frame.scene.overlays->panels;
    if (panels.empty()) {
        labels_.clear();
        return;
    }
    if (!batch_) {
        batch_.emplace(*gl_, false);
    }

    const glm::vec2 picture(frame.target.size.width, frame.target.size.height);
    const float pixels_a_unit =
        std::min(picture.x / Hud::least_width, picture.y / Hud::least_height);
    text_pixels_ = 0;
    for (const Panel& panel : panels) {
        add_panel(panel, picture, pixels_a_unit);
    }
    batch_->draw(frame, framebuffer,
                 glm::orthoRH_ZO(0.0F, picture.x, picture.y, 0.0F, -1.0F, 1.0F));

    std::erase_if(labels_, [](const auto& label) { return !label.second.shown; });
    for (auto& [key, label] : labels_) {
        label.shown = false;
    }
}

void HudPass::add_panel(const Panel& panel, glm::vec2 picture, float scale) {
    const Hud& row = panel.row;
    const Label* label = panel.font != nullptr ? label_of(panel, scale) : nullptr;
    const glm::vec2 inset = whole(glm::vec2(row.inset * scale));
    const glm::vec2 content =
        glm::max(image_size_of(panel) * scale, label != nullptr ? label->size : glm::vec2(0));

    const glm::vec2 given = pair_of(row.size) * scale;
    const glm::vec2 size =
        whole(glm::mix(content + 2.0F * inset, given, glm::greaterThan(given, glm::vec2(0))));
    const glm::vec2 corner =
        whole((picture - size) * place_of(row.anchor) + pair_of(row.offset) * scale);
    const glm::vec2 room = size - 2.0F * inset;

    add_quad(corner, size, {.size = size}, row.background, row.corner_radius * scale);
    if (row.image) {
        add_quad(corner + inset, room, panel.cell, row.color);
    }
    if (label != nullptr) {
        const glm::vec2 shift = (room - label->size) * glm::vec2(share_of(row.align), 0.5F);
        add_text(*label, row, whole(corner + inset + shift), scale);
    }
}

void HudPass::add_text(const Label& label, const Hud& row, glm::vec2 corner, float scale) {
    const Cell cell{
        .fill = Cell::Fill::crisp, .texture = label.texture, .size = label.size + 2 * label.margin};
    const float drop = std::max(std::round(row.text_size * scale / 16), 1.0F);
    add_quad(corner - label.margin + drop, cell.size, cell, row.shadow);
    add_quad(corner - label.margin, cell.size, cell, row.color);
}

void HudPass::add_quad(glm::vec2 corner, glm::vec2 size, const Cell& cell, Color color,
                       float corner_radius) {
    if (color.a > 0 && size.x > 0 && size.y > 0) {
        batch_->add({.corner = {corner, 0},
                     .across = {size.x, 0, 0},
                     .down = {0, size.y, 0},
                     .cell = cell,
                     .color = color,
                     .corner_radius = corner_radius});
    }
}

const HudPass::Label* HudPass::label_of(const Panel& panel, float scale) {
    if (!text_limit_.allows(text_pixels_)) {
        return nullptr;
    }

    const Hud& row = panel.row;
    const float room = (row.size.x - 2 * row.inset) * scale;
    const float em = row.text_size * scale;
    const TextStyle style{.em = em > 0 ? em : 0,
                          .widest = room > 0 ? room : std::numeric_limits<float>::infinity(),
                          .align = share_of(row.align)};

    const auto [found, is_new] = labels_.try_emplace({row.text.blob, row.font.name.blob, style});
    Label& label = found->second;
    if (is_new) {
        const Lettering lettering = panel.font->set(panel.text, style);
        label = {.texture = upload_coverage(*gl_, lettering),
                 .size = {lettering.width, lettering.height},
                 .margin = static_cast<float>(lettering.margin)};
    }
    if (!std::exchange(label.shown, true)) {
        const glm::vec2 sides = label.size + 2 * label.margin;
        text_pixels_ += static_cast<std::size_t>(sides.x * sides.y);
    }
    return &label;
}

} // namespace orrery::renderer
