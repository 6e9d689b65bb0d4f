#include "value_boxes.hpp"

#include "editor_widgets.hpp"

#include <fmt/core.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace orrery::studio {
namespace {

template <class T, class... Base> std::optional<T> parsed(std::string_view text, Base... base) {
    T number{};
    const char* begin = text.data();
    const char* end = begin + text.size();
    const auto [stop, problem] = std::from_chars(begin, end, number, base...);
    return problem == std::errc{} && stop == end ? std::optional(number) : std::nullopt;
}

Value value_of(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
    text = text.substr(0, text.find_last_not_of(' ') + 1);
    if (const auto whole = parsed<std::int64_t>(text)) {
        return *whole;
    }
    if (const auto large = text.starts_with("0x") ? parsed<std::uint64_t>(text.substr(2), 16)
                                                  : parsed<std::uint64_t>(text)) {
        return *large;
    }
    const std::optional<double> real = parsed<double>(text);
    return real ? Value(*real) : Value(text);
}

std::string exact_text(const Value& number) {
    if (const auto* single = number.as<float>()) {
        return fmt::format("{}", *single);
    }
    return number.as<double>() != nullptr ? fmt::format("{}", *number.as<double>())
                                          : to_text(number);
}

bool is_real(const orr_field& field) {
    return field.type == ORR_TYPE_F32 || field.type == ORR_TYPE_F64;
}

/// With as many digits as there is room for.
std::string fitted_text(const Value& value, const char* unit, float room) {
    std::string text = exact_text(value) + unit;
    const double number = value.number().value_or(0);
    const bool is_plain = std::abs(number) < 1e6;
    const auto is_long = [&] { return ImGui::CalcTextSize(text.c_str()).x > room; };
    for (int digits = 5; digits >= 0 && is_long(); --digits) {
        const double scale = std::pow(10, digits);
        text = is_plain ? fmt::format("{}{}", std::round(number * scale) / scale + 0.0, unit)
                        : fmt::format("{:.{}g}", number, digits + 1);
    }
    return text;
}

double step_for(const orr_field& field, double start) {
    const bool is_bounded = (field.range & ORR_RANGE_MAX) != 0 &&
                            (field.range & (ORR_RANGE_MIN | ORR_RANGE_ABOVE_MIN)) != 0;
    const double size = std::max(std::abs(start), 1.0);
    const double span = is_bounded ? std::min(field.max - field.min, size) : size;
    return std::pow(10, std::floor(std::log10(std::max(span, 1e-6))) - 2);
}

/// `step` is a power of ten. The result is a multiple of it, or with Shift of a tenth of it, so
/// that it has few digits.
double moved_real(const orr_field& field, double start, double pixels, double step) {
    const double grain = ImGui::GetIO().KeyShift ? step / 10 : step;
    const double grains = std::round((start + pixels * step) / grain) + 0.0;
    double number = grain < 1 ? grains / std::round(1 / grain) : grains * grain;
    if ((field.range & ORR_RANGE_ABOVE_MIN) != 0 && number <= field.min) {
        number = std::min(start, field.min + step);
    }
    if ((field.range & ORR_RANGE_MIN) != 0) {
        number = std::max(number, field.min);
    }
    return (field.range & ORR_RANGE_MAX) != 0 ? std::min(number, field.max) : number;
}

/// In a type that holds every 64-bit number, with its sign or without.
Value moved_whole(const orr_field& field, const Value& start, double pixels) {
    __extension__ using Wide = __int128;
    const bool is_signed = (field.type - ORR_TYPE_I8) % 2 == 0;
    const Wide count = Wide{1} << (8 * orr_element_size(&field));
    Wide low = is_signed ? -count / 2 : 0;
    Wide high = low + count - 1;
    const auto bound = [](double limit) {
        return static_cast<Wide>(std::clamp(limit, -2e19, 2e19));
    };
    if ((field.range & (ORR_RANGE_MIN | ORR_RANGE_ABOVE_MIN)) != 0) {
        const bool is_open = (field.range & ORR_RANGE_ABOVE_MIN) != 0;
        low = std::max(low, bound(is_open ? std::floor(field.min) + 1 : std::ceil(field.min)));
    }
    if ((field.range & ORR_RANGE_MAX) != 0) {
        high = std::min(high, bound(std::floor(field.max)));
    }
    const Wide first = is_signed ? Wide{start.signed_integer().value_or(0)}
                                 : Wide{start.unsigned_integer().value_or(0)};
    const Wide number = std::max(low, std::min(high, first + bound(pixels / 4)));
    return is_signed ? Value(static_cast<std::int64_t>(number))
                     : Value(static_cast<std::uint64_t>(number));
}

void paint_number(const Value& value, const ValueBoxes::NumberLook& look) {
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    ImGuiCol fill = ImGui::IsItemHovered() ? ImGuiCol_FrameBgHovered : ImGuiCol_FrameBg;
    fill = ImGui::IsItemActive() ? ImGuiCol_FrameBgActive : fill;
    const float rounding = ImGui::GetStyle().FrameRounding;
    ImGui::RenderFrame(low, high, ImGui::GetColorU32(fill), true, rounding);
    if (look.stripe != 0) {
        ImGui::GetWindowDrawList()->AddRectFilled(low, {low.x + std::round(ui::em(0.2F)), high.y},
                                                  ImGui::GetColorU32(look.stripe), rounding,
                                                  ImDrawFlags_RoundCornersLeft);
    }
    const ui::Area area{{low.x + ImGui::GetStyle().FramePadding.x, low.y},
                        {high.x - ui::em(0.1F), high.y}};
    if (look.is_mixed) {
        ui::draw_text(area, ui::dim, "—");
    } else {
        ui::draw_text(area, ImColor(ImGui::GetStyleColorVec4(ImGuiCol_Text)),
                      fitted_text(value, look.unit, area.high.x - area.low.x));
    }
}

} // namespace

bool ValueBoxes::is_typing(ImGuiID id) const {
    const auto draft = drafts_.find(id);
    return draft != drafts_.end() && draft->second.frame + 1 == ImGui::GetFrameCount();
}

std::optional<std::string> ValueBoxes::type(const char* label, const std::string& now,
                                            const char* hint, bool is_number) {
    const ImGuiID id = ImGui::GetID(label);
    const bool was_typing = is_typing(id);
    Draft draft = was_typing ? drafts_[id] : Draft{now, now};
    if (starting_ == id) {
        starting_ = 0;
        ui::type_into(label);
    }
    bool has_tabbed = false;
    ImGui::InputTextWithHint(
        label, hint, &draft.text,
        ImGuiInputTextFlags_AutoSelectAll |
            (is_number ? ImGuiInputTextFlags_CallbackCompletion : 0),
        [](ImGuiInputTextCallbackData* data) {
            *static_cast<bool*>(data->UserData) = true;
            return 0;
        },
        &has_tabbed);
    if (has_tabbed && was_typing) {
        ImGui::ClearActiveID();
        if (ImGui::GetIO().KeyShift) {
            starting_ = last_number_;
        } else {
            tab_frame_ = ImGui::GetFrameCount();
        }
    }
    if (ImGui::IsItemActive()) {
        draft.frame = ImGui::GetFrameCount();
        drafts_[id] = std::move(draft);
        return std::nullopt;
    }
    drafts_.erase(id);
    return draft.text != draft.first ? std::optional(draft.text) : std::nullopt;
}

std::optional<std::string> ValueBoxes::text(const char* label, const std::string& now,
                                            const char* hint, float width) {
    ImGui::SetNextItemWidth(width);
    return type(label, now, hint, false);
}

std::optional<ValueBoxes::Entry> ValueBoxes::number(const char* label, const orr_field& field,
                                                    const Value& now, const NumberLook& look) {
    const ImGuiID id = ImGui::GetID(label);
    const bool is_disabled = (ImGui::GetItemFlags() & ImGuiItemFlags_Disabled) != 0;
    if (std::exchange(tab_frame_, -1) == ImGui::GetFrameCount() && !is_disabled) {
        starting_ = id;
    }
    std::optional<Entry> entry;
    if (starting_ == id || is_typing(id)) {
        ImGui::SetNextItemWidth(look.width);
        if (const auto typed = type(label, look.is_mixed ? "" : exact_text(now), "", true)) {
            entry = Entry{value_of(*typed)};
        }
    } else {
        if (ImGui::InvisibleButton(label, {std::max(1.0F, look.width), ImGui::GetFrameHeight()}) &&
            !has_moved_) {
            starting_ = id;
        }
        paint_number(now, look);
        entry = drag(field, now, look.step);
    }
    last_number_ = id;
    return entry;
}

std::optional<ValueBoxes::Entry> ValueBoxes::drag(const orr_field& field, const Value& now,
                                                  double step) {
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    }
    if (ImGui::IsItemActivated()) {
        drag_start_ = now;
        dragged_ = 0;
        has_moved_ = false;
        return std::nullopt;
    }
    const ImGuiIO& io = ImGui::GetIO();
    if (!ImGui::IsItemActive() || io.MouseDelta.x == 0) {
        return std::nullopt;
    }
    dragged_ += io.MouseDelta.x * (io.KeyShift ? 0.1 : 1);
    has_moved_ = has_moved_ || ImGui::IsMouseDragging(0, ui::em(0.2F));
    if (!has_moved_) {
        return std::nullopt;
    }
    if (!is_real(field)) {
        return Entry{moved_whole(field, drag_start_, dragged_), true};
    }
    const double start = drag_start_.number().value_or(0);
    return Entry{moved_real(field, start, dragged_, step != 0 ? step : step_for(field, start)),
                 true};
}

void ValueBoxes::forget() {
    if (drafts_.contains(ImGui::GetActiveID())) {
        ImGui::ClearActiveID();
    }
    drafts_.clear();
    starting_ = 0;
}

} // namespace orrery::studio
