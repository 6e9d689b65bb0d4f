#include "sky_pass.hpp"

#include "sky_image.hpp"

#include <cmath>

namespace orrery::renderer {
namespace {

/// The block `Sky` of shaders/sky.glsl.
struct SkyBlock {
    static constexpr GLuint binding = 6;

    glm::vec3 zenith;
    float brightness;
    glm::vec3 horizon;
    float ambient;
    glm::vec4 ground;
    glm::vec4 from_above;
    glm::vec4 from_below;
    glm::vec4 turn;
};

glm::vec3 rgb_of(Color color) {
    return {color.r, color.g, color.b};
}

/// The light of half the sky. It is paler than the sky, for it stands in for bounced light too.
glm::vec4 light_from(Color pole, Color horizon) {
    const glm::vec3 mean = glm::mix(rgb_of(pole), rgb_of(horizon), 0.25F);
    const float grey = glm::dot(mean, glm::vec3(0.2126F, 0.7152F, 0.0722F));
    return {glm::mix(glm::vec3(grey), mean, 0.35F), 0};
}

} // namespace

SkyPass::SkyPass(const Gl& gl) : gl_(&gl), programs_(gl, "sky.frag"), block_(make_buffer(gl)) {}

void SkyPass::bind(const Lighting& lighting) const {
    const Sky& sky = lighting.sky;
    const SkyBlock block{.zenith = rgb_of(sky.zenith),
                         .brightness = sky.brightness,
                         .horizon = rgb_of(sky.horizon),
                         .ambient = sky.ambient,
                         .ground = {rgb_of(sky.ground), 0},
                         .from_above = light_from(sky.zenith, sky.horizon),
                         .from_below = light_from(sky.ground, sky.horizon),
                         .turn = {std::cos(sky.rotation), std::sin(sky.rotation), 0, 0}};
    bind_block(*gl_, block_, block);
    if (lighting.sky_image != nullptr) {
        lighting.sky_image->bind(*gl_);
    }
}

void SkyPass::run(Frame& frame) {
    draw_to(*gl_, frame.target.framebuffer, frame.target.size);
    gl_->Enable(GL_DEPTH_TEST);
    gl_->DepthFunc(GL_GEQUAL);
    frame.cover_with(
        programs_.with(frame.scene.lighting.sky_image != nullptr ? "#define SKY_IMAGE" : ""));
}

} // namespace orrery::renderer
