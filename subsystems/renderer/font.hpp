#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): the names are FreeType's.
struct FT_LibraryRec_;
struct FT_FaceRec_;
// NOLINTEND(readability-identifier-naming)

namespace orrery::renderer {

/// The font that was built into this module.
std::span<const std::byte> default_font_file();

/// Lengths are in pixels.
struct TextStyle {
    float em;
    float widest; ///< Lines are broken at spaces to fit it.
    float align;  ///< From left (0) to right (1).

    friend auto operator<=>(const TextStyle&, const TextStyle&) = default;
};

/// Text as pixels.
struct Lettering {
    static constexpr int longest_side = 8192;

    int width = 0; ///< This and `height` are those of the lines. More than `longest_side` is cut.
    int height = 0;
    int margin = 0;                     ///< Room on every side, for ink that leaves the lines.
    std::vector<std::uint8_t> coverage; ///< Top row first, margins included.
};

/// Sets text in one typeface, through FreeType.
class Font {
public:
    /// `file` must outlive the font. Throws if it holds no outlines that FreeType can read.
    Font(const std::string& name, std::span<const std::byte> file);

    /// `text` is UTF-8, in which a bad sequence counts as U+FFFD.
    [[nodiscard]] Lettering set(std::string_view text, const TextStyle& style) const;

private:
    std::unique_ptr<FT_LibraryRec_, int (*)(FT_LibraryRec_*)> library_;
    FT_FaceRec_* face_ = nullptr; ///< The library frees it.
};

} // namespace orrery::renderer
