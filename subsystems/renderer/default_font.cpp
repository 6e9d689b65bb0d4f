// Holds the file that the build names as ORRERY_DEFAULT_FONT, so that text needs no set-up.
#include "font.hpp"

asm(".pushsection .rodata\n"
    ".hidden orrery_font_start, orrery_font_size\n"
    ".globl orrery_font_start, orrery_font_size\n"
    "orrery_font_start: .incbin \"" ORRERY_DEFAULT_FONT "\"\n"
    "orrery_font_end: .balign 4\n"
    "orrery_font_size: .4byte orrery_font_end - orrery_font_start\n"
    ".popsection");

// NOLINTNEXTLINE(modernize-avoid-c-arrays): only the assembler knows its size.
extern "C" const std::byte orrery_font_start[];
extern "C" const std::uint32_t orrery_font_size;

namespace orrery::renderer {

std::span<const std::byte> default_font_file() {
    return {orrery_font_start, orrery_font_size};
}

} // namespace orrery::renderer
