#include "notices.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery::studio {
namespace {

constexpr std::size_t most_shown = 3;
constexpr std::size_t longest_text = 700;

double lifetime(LogLevel level) {
    if (level == LogLevel::error) {
        return 1e9;
    }
    return level == LogLevel::warning ? 10 : 4;
}

ImU32 color_of(LogLevel level) {
    if (level == LogLevel::error) {
        return ui::bad;
    }
    return level == LogLevel::warning ? ui::accent : ui::good;
}

} // namespace

void Notices::dismiss_errors() {
    std::erase_if(shown_, [](const Shown& old) { return old.notice.level == LogLevel::error; });
}

void Notices::draw(std::vector<Workbench::Notice> arrived, ui::Area view) {
    const double now = ImGui::GetTime();
    for (Workbench::Notice& notice : arrived) {
        if (notice.text.size() > longest_text) {
            notice.text =
                notice.text.substr(0, notice.text.find_last_of(" \n", longest_text)) + " …";
        }
        std::erase_if(shown_, [&](const Shown& old) { return old.notice.text == notice.text; });
        shown_.push_back({std::move(notice), now, ++newest_id_ % 16});
        if (shown_.size() > most_shown) {
            shown_.erase(shown_.begin());
        }
    }
    std::erase_if(shown_,
                  [&](const Shown& old) { return now - old.since > lifetime(old.notice.level); });

    float bottom = view.high.y - ui::em(0.7F);
    const float width = std::min(ui::em(38), view.high.x - view.low.x - ui::em(1.4F));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ui::em(0.3F));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    for (Shown& shown : shown_) {
        ImGui::PushStyleColor(ImGuiCol_Border, color_of(shown.notice.level));
        ImGui::SetNextWindowPos({(view.low.x + view.high.x) / 2, bottom}, ImGuiCond_Always,
                                {0.5F, 1});
        ImGui::Begin(fmt::format("notice {}", shown.id).c_str(), nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                         ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
        ImGui::PushTextWrapPos(width - ui::em(0.7F));
        ui::text(shown.notice.text);
        ui::landmark(shown.notice.level == LogLevel::error ? "error" : "notice");
        ImGui::PopTextWrapPos();
        if (shown.notice.level == LogLevel::error) {
            ui::text(ui::dim, "Click to dismiss. The log keeps it.");
        }
        if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
            shown.since = -1e10;
        }
        bottom -= ImGui::GetWindowHeight() + ui::em(0.4F);
        ImGui::End();
        ImGui::PopStyleColor();
    }
    ImGui::PopStyleVar(2);
}

} // namespace orrery::studio
