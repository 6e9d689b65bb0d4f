#include "facts.hpp"

#include "ui/widgets.hpp"

#include "engine/fault.hpp"

#include <fmt/core.h>

namespace orrery::studio {

void draw_fact(std::string_view label, const std::string& value) {
    if (value.empty()) {
        return;
    }
    const float start = ImGui::GetCursorPosX();
    ui::text(ui::dim, label);
    ImGui::SameLine();
    ImGui::SetCursorPosX(start + ui::em(4));
    ui::wrapped(value);
    ui::landmark(fmt::format("{}: {}", label, value));
}

void draw_blame(const Blame& blame) {
    draw_fact("Tick", std::to_string(blame.tick));
    draw_fact("Module", blame.module);
    draw_fact("System", blame.system);
    draw_fact("Script", blame.source);
    draw_fact("Entity", blame.entity);
    draw_fact(blame.field.empty() ? "Table" : "Field",
              blame.field.empty() ? blame.table : blame.field);
}

std::string refusal_of(const std::function<void()>& deed) {
    try {
        deed();
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

void draw_refusal(const std::string& refusal) {
    if (!refusal.empty()) {
        ui::wrapped(ui::bad, refusal);
        ui::landmark("Refusal");
    }
}

} // namespace orrery::studio
