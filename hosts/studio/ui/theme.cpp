// The studio's colours, sizes and font.
#include "toolkit.hpp"

#include <array>
#include <cstdint>

asm(".pushsection .rodata\n"
    "studio_font_start: .incbin \"" ORRERY_DEFAULT_FONT "\"\n"
    "studio_font_end: .balign 4\n"
    "studio_font_size: .4byte studio_font_end - studio_font_start\n"
    ".popsection");

// NOLINTNEXTLINE(modernize-avoid-c-arrays): only the assembler knows its size.
extern "C" char studio_font_start[];
extern "C" const std::int32_t studio_font_size;

namespace orrery::studio {
namespace {

ImVec4 color(std::uint32_t rgb, float alpha = 1) {
    const auto part = [rgb](unsigned shift) {
        return static_cast<float>((rgb >> shift) & 0xffU) / 255;
    };
    return {part(16), part(8), part(0), alpha};
}

void set_colors(ImGuiStyle& style) {
    const auto set = [&](ImVec4 value, std::initializer_list<ImGuiCol> places) {
        for (const ImGuiCol place : places) {
            style.Colors[place] = value;
        }
    };
    set(color(0xe6e9ef), {ImGuiCol_Text});
    set(ImColor(ui::dim), {ImGuiCol_TextDisabled});
    set(color(0x1c1f27), {ImGuiCol_WindowBg, ImGuiCol_Tab, ImGuiCol_TabUnfocused});
    set(color(0x14161c),
        {ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_FrameBg});
    set(color(0x252934), {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg, ImGuiCol_FrameBgHovered});
    set(color(0x313746),
        {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_TabActive, ImGuiCol_TabUnfocusedActive,
         ImGuiCol_FrameBgActive, ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight,
         ImGuiCol_TableBorderStrong});
    set(color(0x424a5e), {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered,
                          ImGuiCol_ScrollbarGrab});
    set(color(0x535d76), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive,
                          ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
    set(ImColor(ui::accent), {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive,
                              ImGuiCol_PlotLines, ImGuiCol_PlotHistogram, ImGuiCol_DragDropTarget,
                              ImGuiCol_SeparatorHovered, ImGuiCol_SeparatorActive});
    set(color(0xffb03b, 0.35F), {ImGuiCol_TextSelectedBg});
    set(color(0xffffff, 0.025F), {ImGuiCol_TableRowBgAlt});
    set(color(0, 0), {ImGuiCol_ScrollbarBg});
    set(color(0, 0.55F), {ImGuiCol_ModalWindowDimBg});
}

} // namespace

void apply_theme(float scale) {
    ImGuiStyle style;
    set_colors(style);
    style.WindowPadding = {10, 8};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {6, 5};
    style.CellPadding = {4, 2};
    style.IndentSpacing = 14;
    style.ScrollbarSize = 11;
    style.WindowMinSize = {4, 4};
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.TabRounding = style.PopupRounding = 4;
    style.ScaleAllSizes(scale);
    ImGui::GetStyle() = style;
}

void load_font(float pixels) {
    // Latin, Greek and Cyrillic; punctuation, arrows, mathematics and shapes; a tick and a cross.
    static constexpr std::array<ImWchar, 17> ranges{0x20,   0x24f,  0x370,  0x52f,  0x2000, 0x206f,
                                                    0x2190, 0x21ff, 0x2200, 0x22ff, 0x25a0, 0x25ff,
                                                    0x2713, 0x2718, 0x275a, 0x275a, 0};
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.1F;
    ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
    fonts.Clear();
    fonts.AddFontFromMemoryTTF(studio_font_start, studio_font_size, pixels, &config, ranges.data());
}

} // namespace orrery::studio
