// The property grid's control for each type of field.
#include "property_grid.hpp"

#include <orrery/name_list.hpp>

#include <fmt/core.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

namespace orrery::studio {
namespace {

constexpr std::array<ImU32, 4> axis_colors{IM_COL32(235, 92, 88, 255), IM_COL32(112, 204, 96, 255),
                                           IM_COL32(88, 148, 255, 255), ui::dim};
constexpr const char* several = "Several values";

std::array<float, 4> floats_of(const Value& value) {
    std::array<float, 4> floats{};
    std::ranges::transform(*value.as<Value::List>(), floats.begin(), [](const Value& part) {
        return static_cast<float>(part.number().value_or(0));
    });
    return floats;
}

Quat quat_of(const Value& value) {
    const Value* tagged = value.find("rotation");
    return std::bit_cast<Quat>(floats_of(tagged != nullptr ? *tagged : value));
}

/// Another entity of the selection may hold anything under that word.
bool holds_rotation(const Value& tagged) {
    const Value* rotation = tagged.find("rotation");
    const auto* parts = rotation != nullptr ? rotation->as<Value::List>() : nullptr;
    return parts != nullptr && parts->size() == 4;
}

/// A whole number has no ".0" in a scene.
Value list_of(const Degrees& degrees) {
    Value::List list;
    for (const double angle : degrees) {
        const std::optional<std::int64_t> whole = Value(angle).signed_integer();
        list.push_back(whole ? Value(*whole) : Value(angle));
    }
    return list;
}

/// By how much the brightest part of a linear colour exceeds one.
float brightness_of(const std::array<float, 4>& color) {
    return std::max({1.0F, color[0], color[1], color[2]});
}

std::array<float, 4> to_srgb(std::array<float, 4> color) {
    const float brightness = brightness_of(color);
    for (float& part : std::span(color).first(3)) {
        part = std::max(part / brightness, 0.0F);
        part = part <= 0.0031308F ? part * 12.92F : 1.055F * std::pow(part, 1 / 2.4F) - 0.055F;
    }
    return color;
}

/// To a thousandth, and without an alpha of one, as a person would write it.
Value from_srgb(const std::array<float, 4>& color, double brightness) {
    const auto tidy = [](double part) { return std::round(part * 1000) / 1000; };
    Value::List linear;
    for (const double part : std::span(color).first(3)) {
        linear.emplace_back(tidy(
            brightness * (part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4))));
    }
    if (color[3] != 1) {
        linear.emplace_back(tidy(color[3]));
    }
    return linear;
}

/// A box that opens a pop-up. Returns the room inside it.
ui::Area framed_button(float width, bool& is_pressed) {
    is_pressed = ImGui::InvisibleButton("button", {width, ImGui::GetFrameHeight()});
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    ImGui::RenderFrame(
        low, high,
        ImGui::GetColorU32(ImGui::IsItemHovered() ? ImGuiCol_FrameBgHovered : ImGuiCol_FrameBg),
        false, ImGui::GetStyle().FrameRounding);
    ui::draw_icon(ui::Icon::opened, {high.x - ui::em(0.75F), (low.y + high.y) / 2}, ui::dim);
    return {{low.x + ImGui::GetStyle().FramePadding.x, low.y}, {high.x - ui::em(1.3F), high.y}};
}

/// Opens the pop-up under the last item, if it was pressed.
bool begin_choices(bool is_pressed, float width) {
    if (is_pressed) {
        ImGui::OpenPopup("choices");
    }
    if (!ImGui::IsPopupOpen("choices")) {
        return false;
    }
    ImGui::SetNextWindowSizeConstraints({width, 0}, {FLT_MAX, FLT_MAX});
    return ImGui::BeginPopup("choices");
}

ImU32 text_color() {
    return ImColor(ImGui::GetStyleColorVec4(ImGuiCol_Text));
}

} // namespace

void PropertyGrid::draw_control(const Line& line) {
    // clang-format off
    switch (line.place.field.type) {
    case ORR_TYPE_BOOL: draw_truth(line); break;
    case ORR_TYPE_VEC2:
    case ORR_TYPE_VEC3:
    case ORR_TYPE_DVEC3: draw_vector(line); break;
    case ORR_TYPE_QUAT: draw_rotation(line); break;
    case ORR_TYPE_COLOR: draw_color(line); break;
    case ORR_TYPE_ENUM: draw_choice(line); break;
    case ORR_TYPE_ENTITY: draw_entity(line); break;
    case ORR_TYPE_TEXT:
    case ORR_TYPE_RESOURCE: draw_text(line); break;
    default: draw_number(line); break;
    }
    // clang-format on
}

void PropertyGrid::set(const Line& line, Value value, bool is_ongoing) {
    if (line.is_tagged && line.place.field.type == ORR_TYPE_ENTITY) {
        value = Value::Table{{"entity", std::move(value)}};
    }
    edits_.set(line.path(), line.path(), std::move(value), is_ongoing);
}

void PropertyGrid::draw_truth(const Line& line) {
    bool truth = *line.value.as<bool>();
    ImGui::PushItemFlag(ImGuiItemFlags_MixedValue, mixed_parts(line) != 0);
    if (ImGui::Checkbox("##truth", &truth)) {
        set(line, truth);
    }
    ImGui::PopItemFlag();
    ui::landmark(line.path());
}

void PropertyGrid::draw_number(const Line& line) {
    const bool is_mixed = mixed_parts(line) != 0;
    const auto entry = boxes_.number("##number", line.place.field, line.value,
                                     {.width = room_, .is_mixed = is_mixed});
    ui::landmark(line.path());
    if (is_mixed) {
        ui::landmark(line.path() + " differs");
    }
    if (entry) {
        // A tagged value takes its type from what it is given.
        const bool stays_real = line.place.field.type == ORR_TYPE_F64 && entry->value.number();
        set(line, stays_real && line.is_tagged ? Value(*entry->value.number()) : entry->value,
            entry->is_dragged);
    }
}

std::optional<std::pair<std::size_t, ValueBoxes::Entry>>
PropertyGrid::draw_parts(const Line& line, const Value::List& parts, unsigned mixed,
                         bool are_degrees) {
    const std::string_view names = line.place.field.type == ORR_TYPE_COLOR ? "rgba" : "xyzw";
    const orr_field field =
        are_degrees ? orr_field{.type = ORR_TYPE_F64} : element(line.place, 0).field;
    const float gap = std::round(ui::em(0.15F));
    const float pitch = (room_ + gap) / static_cast<float>(parts.size());
    std::optional<std::pair<std::size_t, ValueBoxes::Entry>> changed;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const auto place = static_cast<float>(part);
        const ValueBoxes::NumberLook look{.width = std::round(pitch * (place + 1)) -
                                                   std::round(pitch * place) - gap,
                                          .is_mixed = (mixed >> part & 1U) != 0,
                                          .stripe = axis_colors.at(part),
                                          .unit = are_degrees ? "°" : "",
                                          .step = are_degrees ? 1.0 : 0.0};
        if (part != 0) {
            ImGui::SameLine(0, gap);
        }
        const std::string label = fmt::format("##{}", names[part]);
        if (auto entry = boxes_.number(label.c_str(), field, parts[part], look)) {
            changed.emplace(part, std::move(*entry));
        }
        ui::landmark(fmt::format("{}.{}", line.path(), names[part]));
    }
    if (changed && !std::isfinite(changed->second.value.number().value_or(NAN))) {
        edits_.refuse(line.path(),
                      fmt::format("{}.{} must be a finite number, not {}", line.path(),
                                  names[changed->first], describe(changed->second.value)));
        return std::nullopt;
    }
    return changed;
}

void PropertyGrid::draw_vector(const Line& line) {
    const auto changed = draw_parts(line, *line.value.as<Value::List>(), mixed_parts(line), false);
    if (!changed) {
        return;
    }
    const auto with_part = [part = changed->first,
                            number = *changed->second.value.number()](const Value& old) {
        const auto* before = old.as<Value::List>();
        Value::List parts = before != nullptr ? *before : Value::List();
        parts.resize(std::max(parts.size(), part + 1), 0.0);
        parts[part] = number;
        return parts;
    };
    edits_.ask({line.path(), line.path(), with_part, line.path(), changed->second.is_dragged});
}

/// A scene can give a field named `rotation` in degrees, so there the angles are kept as typed.
void PropertyGrid::draw_rotation(const Line& line) {
    Degrees& degrees = degrees_[line.path()];
    degrees = degrees_of(quat_of(line.value), degrees);
    const auto changed = draw_parts(line, {degrees[0], degrees[1], degrees[2]},
                                    mixed_parts(line) != 0 ? ~0U : 0, true);
    if (!changed) {
        return;
    }
    const Degrees before = degrees;
    const std::size_t axis = changed->first;
    degrees.at(axis) = *changed->second.value.number();

    constexpr std::string_view plain = ".rotation";
    const bool is_plain = line.path().ends_with(plain) && !line.is_tagged &&
                          (degrees != Degrees{} || line.may_differ);
    const auto turned = [before, axis, is_plain, angle = degrees.at(axis),
                         is_tagged = line.is_tagged](const Value& old) -> Value {
        const bool is_rotation = !is_tagged || holds_rotation(old);
        Degrees own = is_rotation ? degrees_of(quat_of(old), before) : before;
        own.at(axis) = angle;
        if (is_plain) {
            return list_of(own);
        }
        const auto [x, y, z, w] = rotation_of(own);
        const Value::List parts{x, y, z, w};
        return is_tagged ? Value(Value::Table{{"rotation", parts}}) : Value(parts);
    };
    const std::string owner = line.path().substr(0, line.path().rfind('.'));
    edits_.ask({line.path(), is_plain ? owner + ".euler_degrees" : line.path(), turned, line.path(),
                changed->second.is_dragged});
}

void PropertyGrid::draw_color(const Line& line) {
    const std::array<float, 4> linear = floats_of(line.value);
    const auto [red, green, blue, alpha] = to_srgb(linear);
    bool is_pressed = false;
    ui::Area area = framed_button(room_, is_pressed);
    ui::landmark(line.path());
    if (mixed_parts(line) != 0) {
        ui::draw_text(area, ui::dim, several);
    } else {
        const float margin = std::round(ui::em(0.25F));
        const ImVec2 low{area.low.x - margin / 2, area.low.y + margin};
        const ImVec2 high{low.x + ui::em(2.6F), area.high.y - margin};
        ImGui::RenderColorRectWithAlphaCheckerboard(ImGui::GetWindowDrawList(), low, high,
                                                    ImColor(red, green, blue, alpha),
                                                    (high.y - low.y) / 2, {0, 0}, margin / 2);
        const auto byte = [](float part) { return std::lround(part * 255); };
        std::string text = fmt::format("#{:02X}{:02X}{:02X}", byte(red), byte(green), byte(blue));
        text += brightness_of(linear) > 1 ? fmt::format(" ×{:.2g}", brightness_of(linear)) : "";
        area.low.x = high.x + 2 * margin;
        ui::draw_text(area, text_color(), text);
    }
    if (begin_choices(is_pressed, 0)) {
        draw_color_picker(line);
        ImGui::EndPopup();
    }
}

void PropertyGrid::draw_color_picker(const Line& line) {
    // The picker keeps its own colour while that is near enough, or else its hue would wander.
    const std::array<float, 4> linear = floats_of(line.value);
    const std::array<float, 4> shown = to_srgb(linear);
    if (!std::ranges::equal(shown, picked_,
                            [](float a, float b) { return std::abs(a - b) < 0.01F; })) {
        picked_ = shown;
    }
    room_ = ui::em(16);
    ImGui::SetNextItemWidth(room_);
    if (ImGui::ColorPicker4("##picker", picked_.data(),
                            ImGuiColorEditFlags_AlphaBar | ImGuiColorEditFlags_DisplayHex |
                                ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoOptions |
                                ImGuiColorEditFlags_NoSmallPreview | ImGuiColorEditFlags_NoLabel)) {
        set(line, from_srgb(picked_, brightness_of(linear)), true);
    }
    ui::landmark("Colour picker");
    ui::text(ui::dim, "Linear, as a scene gives it");
    draw_vector(line);
}

void PropertyGrid::draw_choice(const Line& line) {
    const auto* name = line.value.as<std::string>();
    const std::string now = name != nullptr ? *name : to_text(line.value);
    const bool is_mixed = mixed_parts(line) != 0;
    bool is_pressed = false;
    const ui::Area area = framed_button(room_, is_pressed);
    ui::landmark(line.path());
    ui::draw_text(area, is_mixed ? ui::dim : text_color(), is_mixed ? several : ui::spaced(now));
    if (begin_choices(is_pressed, ui::em(8))) {
        for (const std::string_view choice : split_names(view(line.place.field.enumerators))) {
            if (ui::menu_item(ui::spaced(choice), nullptr, true, !is_mixed && choice == now)) {
                set(line, choice);
            }
        }
        ImGui::EndPopup();
    }
}

void PropertyGrid::draw_entity(const Line& line) {
    const auto* id = line.value.as<std::string>();
    const std::optional<Entity> entity = id != nullptr ? parse_entity_id(*id) : std::nullopt;
    bool is_pressed = false;
    const ui::Area area = framed_button(room_, is_pressed);
    ui::landmark(line.path());
    if (const bool is_mixed = mixed_parts(line) != 0; is_mixed || !entity) {
        ui::draw_text(area, ui::dim, is_mixed ? several : "None");
    } else {
        draw_look(EntityLooks(*world_).of(*entity), area, text_color());
    }
    if (const Entity dropped = dropped_entity(); dropped && !subject_.is_read_only) {
        set(line, to_string(dropped));
    }
    pickers_opened_ += is_pressed ? 1 : 0;
    if (begin_choices(is_pressed, 0)) {
        draw_entity_picker(line);
        ImGui::EndPopup();
    }
}

void PropertyGrid::draw_entity_picker(const Line& line) {
    const ImVec2 size{ui::em(15), std::round(ui::em(1.45F))};
    const bool is_entered = ui::search_box("Find an entity", typed_, size.x);
    const EntityLooks looks(*world_);
    // A search for no word gives every entity, folded or not.
    candidates_.refresh(*world_, looks, pickers_opened_, typed_ + ' ');
    const std::vector<EntityList::Line>& lines = candidates_.lines();
    std::optional<Value> chosen;
    if (is_entered && !lines.empty() && !typed_.empty()) {
        chosen = to_string(lines.front().entity);
    }
    if (ui::menu_item("None")) {
        chosen = Value();
    }
    ImGui::BeginChild("entities", {size.x, 9 * size.y});
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(lines.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const EntityLook look = looks.of(lines[index].entity);
            ImGui::PushID(index);
            if (ImGui::Selectable("##entity")) {
                chosen = to_string(lines[index].entity);
            }
            ImGui::PopID();
            ui::landmark("Pick " + look.text());
            draw_look(
                look,
                {{ImGui::GetWindowPos().x, ImGui::GetItemRectMin().y}, ImGui::GetItemRectMax()},
                text_color());
        }
    }
    ImGui::EndChild();
    if (chosen) {
        set(line, *chosen);
        ImGui::CloseCurrentPopup();
    }
}

void PropertyGrid::draw_text(const Line& line) {
    const bool is_file = line.place.field.type == ORR_TYPE_RESOURCE;
    const bool is_mixed = mixed_parts(line) != 0;
    const std::string& now = *line.value.as<std::string>();
    const char* hint = is_file ? "A file or a recipe" : "None";
    const auto typed = boxes_.text("##text", is_mixed ? "" : now, is_mixed ? several : hint,
                                   room_ - (is_file ? ImGui::GetFrameHeight() : 0));
    ui::landmark(line.path());
    if (!is_mixed && ImGui::IsItemHovered() &&
        ImGui::CalcTextSize(now.c_str()).x > room_ - ui::em(2.5F)) {
        ui::tooltip(now);
    }
    if (typed) {
        set(line, *typed);
    }
    if (!is_file) {
        return;
    }
    ImGui::SameLine(0, 0);
    if (ui::icon_button(ui::Icon::dots, "Choose " + line.path())) {
        dialog_.open({.title = "Choose " + line.path(),
                      .explanation = "It must lie in the scene's folder, or among its assets.",
                      .verb = "Choose",
                      .endings = edits_.file_endings(),
                      .start = edits_.scene_folder(),
                      .chosen = [this, path = line.path()](const std::filesystem::path& file) {
                          edits_.set_file(path, file);
                      }});
    }
    ui::tooltip("Choose a file.");
}

} // namespace orrery::studio
