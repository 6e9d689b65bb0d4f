// Boxes for a text or a number. What is typed counts once the box is left, and is not checked here.
#pragma once

#include "reflection/value.hpp"

#include <orrery/abi/schema.h>

#include <imgui.h>

#include <map>
#include <optional>
#include <string>

namespace orrery::studio {

class ValueBoxes {
public:
    struct NumberLook {
        float width = 0;
        bool is_mixed = false;
        ImU32 stripe = 0;
        const char* unit = "";
        double step = 0; ///< For each pixel of a drag. Zero suits it to the value and the range.
    };

    struct Entry {
        /// What was typed is a whole number if it can be, else a double, else the text itself.
        Value value;
        bool is_dragged = false;
    };

    /// Returns the text if it has been changed. A label is as for ImGui, such as "##x".
    std::optional<std::string> text(const char* label, const std::string& now, const char* hint,
                                    float width);

    /// A drag changes it within the field's range, and a click lets one type. Tab goes to the next.
    std::optional<Entry> number(const char* label, const orr_field& field, const Value& now,
                                const NumberLook& look);

    /// For the box of that label, when it is next drawn.
    void start_typing(const char* label) { starting_ = ImGui::GetID(label); }

    /// Drops what is being typed.
    void forget();

private:
    struct Draft {
        std::string first;
        std::string text;
        int frame = 0;
    };

    [[nodiscard]] bool is_typing(ImGuiID id) const;
    std::optional<std::string> type(const char* label, const std::string& now, const char* hint,
                                    bool is_number);
    std::optional<Entry> drag(const orr_field& field, const Value& now, double step);

    /// A click in one box can come before the last one has seen that it was left.
    std::map<ImGuiID, Draft> drafts_;
    ImGuiID starting_ = 0;
    ImGuiID last_number_ = 0;
    int tab_frame_ = -1;

    Value drag_start_;
    double dragged_ = 0; ///< In pixels.
    bool has_moved_ = false;
};

} // namespace orrery::studio
