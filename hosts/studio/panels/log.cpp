// The newest lines of the log, by level and through a filter.
#include "editor_widgets.hpp"
#include "steering.hpp"

#include "editor/workbench.hpp"
#include "ui/panel.hpp"
#include "ui/widgets.hpp"

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <array>

namespace orrery::studio {
namespace {

struct Level {
    LogLevel level;
    const char* name;
    const char* title;
    ImU32 color;
    bool is_shown = true;
};

/// One line of a message, which may have several.
struct LogRow {
    const Level* level;
    std::string_view source;
    std::string_view text;
    bool is_first;
};

void draw_row(const LogRow& row) {
    ui::text(row.level->color, row.is_first ? row.level->name : "");
    ImGui::SameLine(ui::em(4.4F));
    if (row.is_first && !row.source.empty()) {
        ui::text(ui::dim, row.source);
        ImGui::SameLine();
    }
    ui::text(row.text);
}

std::string as_text(const std::vector<LogRow>& rows) {
    std::string text;
    for (const auto& [level, source, line, is_first] : rows) {
        if (is_first) {
            text += fmt::format("{}: {}{}", level->name, source, source.empty() ? "" : ": ");
        }
        text.append(line) += '\n';
    }
    return text;
}

class LogPanel final : public Panel {
public:
    explicit LogPanel(Workbench& bench) : bench_(&bench) {}

    void draw() override {
        draw_filters();
        const std::vector<LogRow> rows = shown_rows();
        const ImVec2 size{ui::em(4), 0};
        ImGui::SameLine();
        if (action_button("Copy", "Copies the lines that are shown.", {}, size)) {
            ImGui::SetClipboardText(as_text(rows).c_str());
        }
        ImGui::SameLine();
        const bool clears = action_button("Clear", "Forgets every line so far.", {}, size);
        draw_rows(rows);
        if (clears) {
            bench_->log().clear();
        }
    }

private:
    void draw_filters() {
        for (Level& level : levels_) {
            const auto count =
                std::ranges::count(bench_->log().lines(), level.level, &LogBook::Line::level);
            ImGui::PushStyleColor(ImGuiCol_CheckMark, level.color);
            ImGui::Checkbox(fmt::format("{0} {1}###{0}", level.title, count).c_str(),
                            &level.is_shown);
            ImGui::PopStyleColor();
            ui::landmark(level.title);
            ImGui::SameLine(0, ui::em(1));
        }
        ImGui::SetNextItemWidth(-ui::em(8) - 2 * ImGui::GetStyle().ItemSpacing.x);
        ImGui::InputTextWithHint("##filter", "Filter", &filter_, ImGuiInputTextFlags_AutoSelectAll);
        ui::landmark("Log filter");
    }

    [[nodiscard]] std::vector<LogRow> shown_rows() const {
        std::vector<LogRow> rows;
        for (const LogBook::Line& line : bench_->log().lines()) {
            const auto* level = std::ranges::find(levels_, line.level, &Level::level);
            if (level == levels_.end() || !level->is_shown ||
                !(ui::has_word(line.text, filter_) || ui::has_word(line.source, filter_))) {
                continue;
            }
            const std::string_view text = line.text;
            for (std::size_t start = 0; start == 0 || start < text.size();) {
                const std::size_t end = std::min(text.find('\n', start), text.size());
                rows.push_back({level, line.source, text.substr(start, end - start), start == 0});
                start = end + 1;
            }
        }
        return rows;
    }

    void draw_rows(const std::vector<LogRow>& rows) const {
        ImGui::BeginChild("lines", {0, 0}, false, ImGuiWindowFlags_HorizontalScrollbar);
        if (rows.empty()) {
            ui::text(ui::dim, bench_->log().lines().empty() ? "Nothing has been logged."
                                                            : "No line gets through the filters.");
        }
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(rows.size()), ImGui::GetTextLineHeightWithSpacing());
        while (clipper.Step()) {
            for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
                draw_row(rows[static_cast<std::size_t>(index)]);
            }
        }
        // It follows new lines unless the reader has scrolled up.
        if (ImGui::GetScrollY() >= ImGui::GetScrollMaxY()) {
            ImGui::SetScrollHereY(1);
        }
        ImGui::EndChild();
        ui::landmark(fmt::format("Log lines: {}", rows.size()));
    }

    Workbench* bench_;
    std::array<Level, 3> levels_{{{LogLevel::info, "info", "Info", ui::info},
                                  {LogLevel::warning, "warning", "Warnings", ui::accent},
                                  {LogLevel::error, "error", "Errors", ui::bad}}};
    std::string filter_;
};

} // namespace

std::unique_ptr<Panel> make_log_panel(Workbench& bench) {
    return std::make_unique<LogPanel>(bench);
}

} // namespace orrery::studio
