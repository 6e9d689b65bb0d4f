// Small parts that the editor's panels share.
#pragma once

#include "ui/widgets.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace orrery::studio::ui {

enum class Icon : std::uint8_t {
    none,
    point,
    box,
    sphere,
    capsule,
    hills,
    model,
    light,
    camera,
    sound,
    particles,
    picture,
    prefab,
    ring,
    eye,
    closed_eye,
    lock,
    open_lock,
    opened,
    folded,
    plus,
    cross,
    dots
};

/// It is a little less than a line of text across.
void draw_icon(Icon icon, ImVec2 middle, ImU32 color);

/// A square without a frame, as high as a button. `name` is its id and its landmark.
bool icon_button(Icon icon, std::string_view name, ImU32 color = dim);

/// One line, centred on the area's height and cut short with dots. Returns where it ends.
float draw_text(Area area, ImU32 color, std::string_view text);

/// `ImGui::BeginMenu`, with a landmark.
bool begin_menu(const char* label, bool enabled = true);

/// Gives the keyboard to the text box of that label, which must be drawn next.
void type_into(const char* label);

/// A box as wide as there is room for. Returns whether Enter was pressed in it.
bool search_box(const char* hint, std::string& text, float width = -1);

/// Whatever the case of ASCII letters.
bool has_word(std::string_view text, std::string_view word);

/// A name from a table as people read it: "half_extents" is "half extents".
std::string spaced(std::string_view name);

} // namespace orrery::studio::ui
