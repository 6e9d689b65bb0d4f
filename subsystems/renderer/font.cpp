#include "font.hpp"

#include <orrery/error.hpp>

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_ADVANCES_H
#include FT_OUTLINE_H

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace orrery::renderer {
namespace {

constexpr std::size_t longest_text_bytes = 262'144;

/// Marks that take no room can pile up without end. The glyphs' boxes cover a text this often at
/// most.
constexpr std::size_t most_ink_layers = 8;

/// Takes one character off the front of UTF-8 text.
char32_t take_character(std::string_view& text) {
    constexpr char32_t replacement = 0xFFFD;
    constexpr std::array<char32_t, 5> lowest_by_length{0, 0, 0x80, 0x800, 0x10000};

    const auto lead = static_cast<unsigned char>(text.front());
    const auto length = static_cast<unsigned>(std::countl_one(lead));
    text.remove_prefix(1);
    if (length < 2 || length > 4) {
        return length == 0 ? lead : replacement;
    }
    char32_t character = lead & (0x7FU >> length);
    for (unsigned i = 1; i < length; ++i) {
        if (text.empty() || (static_cast<unsigned char>(text.front()) & 0xC0U) != 0x80U) {
            return replacement;
        }
        character = character << 6U | (static_cast<unsigned char>(text.front()) & 0x3FU);
        text.remove_prefix(1);
    }
    return character >= lowest_by_length[length] ? character : replacement;
}

struct Glyph {
    FT_UInt index;
    float x;
};

struct Line {
    std::vector<Glyph> glyphs;
    float width = 0;
};

/// Takes as much off the front of `text` as one line holds. `scale` is pixels for each font unit.
Line take_line(FT_Face face, float scale, float widest, std::string_view& text) {
    Line line;
    std::size_t glyphs_before_space = 0;
    float width_before_space = 0;
    std::string_view after_space;

    while (!text.empty()) {
        const char32_t character = take_character(text);
        if (character == '\n') {
            break;
        }
        if (character == '\r') {
            continue;
        }
        const bool is_space = character == ' ' || character == '\t';
        if (is_space) {
            glyphs_before_space = line.glyphs.size();
            width_before_space = line.width;
            after_space = text;
        }

        const FT_UInt index = FT_Get_Char_Index(face, is_space ? ' ' : character);
        FT_Vector kerning{};
        FT_Fixed advance = 0;
        if (!line.glyphs.empty()) {
            FT_Get_Kerning(face, line.glyphs.back().index, index, FT_KERNING_UNSCALED, &kerning);
        }
        FT_Get_Advance(face, index, FT_LOAD_NO_SCALE, &advance);
        line.glyphs.push_back({index, line.width + static_cast<float>(kerning.x) * scale});
        line.width = line.glyphs.back().x + static_cast<float>(advance) * scale;

        if (line.width > widest && glyphs_before_space > 0) {
            line.glyphs.resize(glyphs_before_space);
            line.width = width_before_space;
            text = after_space;
            break;
        }
    }
    return line;
}

/// Adds a glyph whose origin is at `x`, on the line below row `baseline - 1`, margins included.
/// Returns the pixels of its box.
std::size_t stamp(FT_Face face, FT_UInt index, float x, int baseline, Lettering& lettering) {
    const int columns = lettering.width + 2 * lettering.margin;
    const int rows = lettering.height + 2 * lettering.margin;
    FT_GlyphSlot glyph = face->glyph;
    if (!(std::abs(x) < static_cast<float>(columns)) ||
        FT_Load_Glyph(face, index, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) != 0) {
        return 0;
    }
    FT_Outline_Translate(&glyph->outline, std::lround((x - std::floor(x)) * 64), 0);
    if (FT_Render_Glyph(glyph, FT_RENDER_MODE_NORMAL) != 0) {
        return 0;
    }

    const FT_Bitmap& ink = glyph->bitmap;
    const int left = static_cast<int>(std::floor(x)) + glyph->bitmap_left;
    const int top = baseline - glyph->bitmap_top;
    const int end = std::min(left + static_cast<int>(ink.width), columns);
    const int bottom = std::min(top + static_cast<int>(ink.rows), rows);
    for (int row = std::max(top, 0); row < bottom; ++row) {
        for (int column = std::max(left, 0); column < end; ++column) {
            std::uint8_t& sum = lettering.coverage[row * columns + column];
            sum = static_cast<std::uint8_t>(
                std::min(sum + ink.buffer[(row - top) * ink.pitch + column - left], 255));
        }
    }
    return std::size_t{ink.width} * ink.rows;
}

FT_Library start_freetype() {
    FT_Library library = nullptr;
    if (FT_Init_FreeType(&library) != 0) {
        throw Error("FreeType does not start");
    }
    return library;
}

int whole_pixels(float length) {
    return static_cast<int>(std::clamp<float>(std::ceil(length), 0, Lettering::longest_side));
}

} // namespace

Font::Font(const std::string& name, std::span<const std::byte> file)
    : library_(start_freetype(), FT_Done_FreeType) {
    if (FT_New_Memory_Face(library_.get(), reinterpret_cast<const FT_Byte*>(file.data()),
                           static_cast<FT_Long>(file.size()), 0, &face_) != 0 ||
        !FT_IS_SCALABLE(face_) || face_->units_per_EM == 0) {
        throw Error(name + ": it is damaged, or is no TrueType or OpenType font with outlines");
    }
}

Lettering Font::set(std::string_view text, const TextStyle& style) const {
    const float em = std::clamp<float>(style.em, 1, Lettering::longest_side);
    const float scale = em / static_cast<float>(face_->units_per_EM);
    const int line_height = std::max(whole_pixels(static_cast<float>(face_->height) * scale), 1);
    const int ascent = static_cast<int>(std::lround(static_cast<float>(face_->ascender) * scale));
    FT_Set_Char_Size(face_, 0, std::lround(em * 64), 72, 72);

    text = text.substr(0, longest_text_bytes);
    Lettering lettering{.margin = whole_pixels(em / 4)};
    std::vector<Line> lines;
    while (!text.empty() && lettering.height < Lettering::longest_side) {
        lines.push_back(take_line(face_, scale, style.widest, text));
        lettering.width = std::max(lettering.width, whole_pixels(lines.back().width));
        lettering.height = std::min(lettering.height + line_height, Lettering::longest_side);
    }
    lettering.coverage.resize(static_cast<std::size_t>(lettering.width + 2 * lettering.margin) *
                              (lettering.height + 2 * lettering.margin));

    int baseline = lettering.margin + ascent;
    std::size_t inked = 0;
    for (const Line& line : lines) {
        const float start = static_cast<float>(lettering.margin) +
                            (static_cast<float>(lettering.width) - line.width) * style.align;
        for (const Glyph& glyph : line.glyphs) {
            if (inked <= most_ink_layers * lettering.coverage.size()) {
                inked += stamp(face_, glyph.index, start + glyph.x, baseline, lettering);
            }
        }
        baseline += line_height;
    }
    return lettering;
}

} // namespace orrery::renderer
