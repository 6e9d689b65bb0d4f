#pragma once

#include "gl_objects.hpp"

#include <orrery/components/overlays.hpp>
#include <orrery/host.hpp>
#include <orrery/world.hpp>

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include <cstdint>
#include <map>
#include <optional>

namespace orrery::renderer {

/// What a quad shows.
struct Cell {
    /// The ways of shaders/quad.frag.
    enum class Fill : std::uint32_t { crisp, smooth, box, disc, placeholder };

    Fill fill = Fill::box;
    GLuint texture = 0; ///< sRGB, multiplied by its opacity. Zero if the fill needs none.
    orr_blob image = 0;
    glm::vec2 corner{0}; ///< In the texture's pixels.
    glm::vec2 size{0};   ///< Without a texture it is as the region gave it, and so may be zero.
};

/// The images that were drawn lately.
class ImageCache {
public:
    ImageCache(const Gl& gl, Host host, World world) : gl_(&gl), host_(host), world_(world) {}

    /// Cell `index` of a grid whose cell 0 is `region`; a plain box if there is no image. It waits
    /// for the load. If that fails, or the cell is outside the image, it warns once and gives a
    /// placeholder. The texture lives at least until the next frame begins.
    Cell find(ResourceName image, const ImageRegion& region, bool smooth, std::uint64_t index = 0);

    /// Frees the images that have not been asked for in a long while.
    void begin_frame();

private:
    struct Entry {
        Texture texture; ///< Zero if the load failed.
        orr_size size{};
        std::uint64_t last_frame = 0;
        bool warned_of_region = false;
    };

    Entry& entry_for(ResourceName image);

    const Gl* gl_;
    Host host_;
    World world_;
    std::map<orr_blob, Entry> images_;
    std::uint64_t frame_ = 0;
};

} // namespace orrery::renderer
