#include "command_form.hpp"

#include "facts.hpp"
#include "steering.hpp"

#include "ui/widgets.hpp"

#include "engine/module_call.hpp"

#include <orrery/name_list.hpp>

#include <fmt/core.h>
#include <imgui_stdlib.h>

namespace orrery::studio {
namespace {

std::vector<std::string> choices_of(const Place& place) {
    if (place.field.type == ORR_TYPE_BOOL && !place.is_array()) {
        return {"false", "true"};
    }
    std::vector<std::string> choices;
    if (!place.is_array()) {
        for (const std::string_view name : split_names(view(place.field.enumerators))) {
            choices.emplace_back(name);
        }
    }
    return choices;
}

std::string as_typed(const Value& value) {
    const auto* text = value.as<std::string>();
    return text != nullptr ? *text : to_text(value);
}

} // namespace

CommandForm::CommandForm(const OfferedCommand& command, World world)
    : name_(command.name), full_name_(command.module + '.' + command.name), help_(command.help),
      writes_world_(writes_world(command, world)) {
    const orr_layout* layout = command.abi.arguments;
    if (layout == nullptr) {
        return;
    }
    const orr_schema schema{.layout = layout};
    const std::vector<std::byte> zeros(layout->size);
    const auto* defaults = layout->defaults != nullptr
                               ? static_cast<const std::byte*>(layout->defaults)
                               : zeros.data();
    for (const Place& member : members(whole_row(schema))) {
        const std::uint32_t type = member.field.type;
        arguments_.push_back(
            {.name = std::string(view(member.field.name)),
             .type = type_name(member.field),
             .fallback = as_typed(read_place(world, member, defaults)),
             .choices = choices_of(member),
             .is_text = !member.is_array() && (type == ORR_TYPE_TEXT || type == ORR_TYPE_RESOURCE ||
                                               type == ORR_TYPE_ENTITY)});
    }
}

void CommandForm::draw(Engine& engine, std::string_view obstacle) {
    ImGui::PushID(full_name_.c_str());
    bool calls = action_button(name_.c_str(),
                               writes_world_ ? "Calls it. The call enters the journal."
                                             : "Calls it. It cannot change the world.",
                               obstacle);
    ui::landmark(full_name_);
    ImGui::SameLine();
    ui::wrapped(ui::dim, help_);
    ImGui::Indent();
    for (Argument& argument : arguments_) {
        calls = draw(argument) || calls;
    }
    if (calls) {
        refusal_ = obstacle.empty() ? refusal_of([&] { call(engine); }) : std::string(obstacle);
    }
    for (const std::string& line : result_) {
        ui::wrapped(ui::good, line);
        ui::landmark(line);
    }
    draw_refusal(refusal_);
    ImGui::Unindent();
    ImGui::PopID();
}

bool CommandForm::draw(Argument& argument) const {
    ImGui::PushID(argument.name.c_str());
    ImGui::AlignTextToFramePadding();
    ui::text(argument.name);
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), ui::em(7)));
    ImGui::SetNextItemWidth(std::min(ui::em(16), ImGui::GetContentRegionAvail().x));
    const std::string& shown = argument.typed.empty() ? argument.fallback : argument.typed;
    bool is_entered = false;
    if (argument.choices.empty()) {
        is_entered = ImGui::InputTextWithHint(
            "", (argument.fallback.empty() ? argument.type : argument.fallback).c_str(),
            &argument.typed,
            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    } else if (ImGui::BeginCombo("", shown.c_str())) {
        for (const std::string& choice : argument.choices) {
            argument.typed = ui::menu_item(choice) ? choice : argument.typed;
        }
        ImGui::EndCombo();
    }
    ui::landmark(full_name_ + ' ' + argument.name);
    ui::tooltip(argument.type);
    ImGui::PopID();
    return is_entered;
}

void CommandForm::call(Engine& engine) {
    result_.clear();

    Value::Table values;
    for (const Argument& argument : arguments_) {
        if (!argument.typed.empty()) {
            values.emplace_back(argument.name,
                                argument.is_text ? argument.typed : parse_value(argument.typed));
        }
    }
    const Value result = engine.call(full_name_, values);
    for (const auto& [name, value] : *result.as<Value::Table>()) {
        result_.push_back(fmt::format("{} = {:.2000}", name, to_text(value)));
    }
    if (result_.empty()) {
        result_.push_back(fmt::format("Done at tick {}", engine.tick()));
    }
}

} // namespace orrery::studio
