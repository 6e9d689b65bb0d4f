#pragma once

#include "buffer_texture.hpp"
#include "clusters.hpp"
#include "omission.hpp"
#include "shadow_maps.hpp"

namespace orrery::renderer {

/// Lists the lamps that reach each part of the view, draws the shadow maps of the nearest spots,
/// and leaves both bound for shaders/lamps.glsl.
class LampPass {
public:
    LampPass(const Gl& gl, Host host);

    void run(Frame& frame);

private:
    /// As shaders/lamps.glsl reads it.
    struct LampRows {
        glm::vec3 position;
        float inverse_square_range;
        glm::vec3 color;
        float cone_offset;
        glm::vec3 cone_axis; ///< The cone is `dot(cone_axis, to_light) + cone_offset`, from 0 to 1.

        /// The layer of its shadow map plus a texel's size at one metre; negative if it has none.
        float shadow;
    };

    struct Caster {
        const Lamp* lamp;
        std::size_t row;
    };

    static LampRows rows_of(const Lamp& lamp, glm::dvec3 eye);
    void gather(const Frame& frame);
    void choose_lamps(const Frame& frame);
    void draw_shadows(Frame& frame);

    const Gl* gl_;
    Omission directional_limit_;
    Omission lamp_limit_;
    Omission cluster_limit_;
    ShadowMaps maps_;
    Buffer block_;
    Buffer shadow_block_;
    BufferTexture row_texture_;
    BufferTexture list_texture_;

    std::vector<const Lamp*> in_view_; ///< Points and spots.
    std::vector<LampRows> rows_;       ///< The directional lamps, then one for each of `reaches_`.
    std::vector<Reach> reaches_;
    std::vector<Caster> casters_;
    Clusters clusters_;
};

} // namespace orrery::renderer
