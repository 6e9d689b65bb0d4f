#include "scene_list.hpp"

#include "ui/widgets.hpp"

#include "engine/module_search.hpp"

#include <fstream>

namespace orrery::studio {
namespace {

std::string first_comment(const std::filesystem::path& file) {
    std::ifstream stream(file);
    std::string comment;
    for (std::string line; std::getline(stream, line) && line.starts_with("# ");) {
        comment += line.substr(comment.empty() ? 2 : 1);
    }
    return comment;
}

} // namespace

SceneList::SceneList() {
    for (const std::string& name : built_in_scenes()) {
        std::string comment = first_comment(scene_folder() / (name + ".toml")) +
                              first_comment(scene_folder() / name / game_file);
        const std::size_t stop = comment.find(". ");
        std::string summary = comment.substr(0, stop == std::string::npos ? stop : stop + 1);
        entries_.push_back({name, std::move(summary), std::move(comment)});
    }
}

std::string SceneList::draw(std::string_view current) const {
    std::string clicked;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float margin = ui::em(0.4F);
    const float width = ImGui::GetContentRegionAvail().x - 2 * margin;
    for (const auto& [name, summary, comment] : entries_) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const float height = ImGui::CalcTextSize(summary.c_str(), nullptr, false, width).y;
        ImGui::PushID(name.c_str());
        if (ImGui::Selectable("", name == current, 0, {0, ui::em(1.4F) + height})) {
            clicked = name;
        }
        ImGui::PopID();
        ui::landmark("Scene " + name);
        if (comment != summary) {
            ui::tooltip(comment);
        }
        list.AddText({corner.x + margin, corner.y + ui::em(0.15F)},
                     name == current ? ui::accent : ImGui::GetColorU32(ImGuiCol_Text),
                     name.c_str());
        list.AddText(nullptr, 0, {corner.x + margin, corner.y + ui::em(1.25F)}, ui::dim,
                     summary.c_str(), nullptr, width);
    }
    return clicked;
}

} // namespace orrery::studio
