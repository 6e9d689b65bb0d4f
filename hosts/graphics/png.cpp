#include "png.hpp"

#include <stb_image_write.h>

#include <string>

namespace orrery {

std::string encode_png(const Picture& picture) {
    std::string encoded;
    const auto append = [](void* text, void* bytes, int size) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), size);
    };
    if (stbi_write_png_to_func(append, &encoded, static_cast<int>(picture.size.width),
                               static_cast<int>(picture.size.height), 3, picture.pixels.data(),
                               0) == 0) {
        throw Error("there is not enough memory for the picture");
    }
    return encoded;
}

} // namespace orrery
