#include "graphics/png.hpp"

#include <stb_image_write.h>

#include <cerrno>
#include <fstream>
#include <system_error>

namespace orrery {

void write_png(const Picture& picture, const std::filesystem::path& file) {
    std::ofstream out(file, std::ios::binary);
    const auto append = [](void* stream, void* bytes, int size) {
        static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(bytes), size);
    };
    const auto width = static_cast<int>(picture.size.width);
    const auto height = static_cast<int>(picture.size.height);
    if (!out ||
        stbi_write_png_to_func(append, &out, width, height, 3, picture.pixels.data(), 0) == 0 ||
        !out.flush()) {
        throw Error("cannot write " + file.string() + ": " +
                    std::generic_category().message(errno));
    }
}

} // namespace orrery
