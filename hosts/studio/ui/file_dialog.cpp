#include "file_dialog.hpp"

#include "widgets.hpp"

#include <GLFW/glfw3.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

namespace orrery::studio {

namespace fs = std::filesystem;

void FileDialog::open(Request request) {
    request_ = std::move(request);
    is_opening_ = true;
    const fs::path start = fs::absolute(request_.start.empty() ? "." : request_.start);
    std::error_code ignored;
    const bool is_folder = fs::is_directory(start, ignored);
    enter(is_folder ? start : start.parent_path());
    name_ = is_folder ? "" : start.filename().string();
    confirmed_.clear();
}

void FileDialog::enter(const fs::path& folder) {
    folder_ = (folder / "").lexically_normal();
    problem_.clear();
    entries_.clear();
    std::error_code error;
    for (fs::directory_iterator at(folder_, error), end; !error && at != end; at.increment(error)) {
        std::error_code ignored;
        const Entry entry{at->path().filename(), at->is_directory(ignored)};
        if (!entry.name.starts_with('.') &&
            (entry.is_folder ||
             std::ranges::count(request_.endings, at->path().extension().string()) != 0)) {
            entries_.push_back(entry);
        }
    }
    problem_ = error ? error.message() : "";
    std::ranges::sort(entries_, {},
                      [](const Entry& entry) { return std::tuple(!entry.is_folder, entry.name); });
    if (folder_ != folder_.root_path()) {
        entries_.insert(entries_.begin(), {"..", true});
    }
}

/// Returns whether a file was double-clicked.
bool FileDialog::draw_entries() {
    std::optional<Entry> clicked;
    ImGui::BeginChild("entries", {0, ui::em(12)}, true);
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(entries_.size())); clipper.Step();) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const Entry& entry = entries_[index];
            ImGui::PushID(index);
            if (ImGui::Selectable("", entry.name == name_,
                                  ImGuiSelectableFlags_AllowDoubleClick |
                                      ImGuiSelectableFlags_DontClosePopups)) {
                clicked = entry;
            }
            ImGui::SameLine();
            entry.is_folder ? ui::text(ui::info, entry.name + '/') : ui::text(entry.name);
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
    if (clicked && clicked->is_folder) {
        enter(folder_ / clicked->name);
    } else if (clicked) {
        name_ = clicked->name;
    }
    return clicked && !clicked->is_folder && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
}

/// Returns whether the dialog is over.
bool FileDialog::accept() {
    fs::path file = (folder_ / name_).lexically_normal();
    std::error_code ignored;
    if (fs::is_directory(file, ignored)) {
        enter(file);
        name_.clear();
        return false;
    }
    if (request_.writes && std::ranges::count(request_.endings, file.extension().string()) == 0) {
        file += request_.endings.front();
    }
    const bool exists = fs::exists(file, ignored);
    if (!request_.writes && !exists) {
        problem_ = "There is no file " + file.string();
    } else if (request_.writes && !fs::is_directory(file.parent_path(), ignored)) {
        problem_ = "There is no folder " + file.parent_path().string();
    } else if (request_.writes && exists && std::exchange(confirmed_, file) != file) {
        problem_ =
            file.filename().string() + " exists. Press " + request_.verb + " again to replace it.";
    } else {
        request_.chosen(file);
        return true;
    }
    return false;
}

void FileDialog::update() {
    const std::string title = request_.title + "###file " + std::to_string(ImGui::GetID(this));
    const bool is_new = std::exchange(is_opening_, false);
    if (is_new) {
        ImGui::OpenPopup(title.c_str());
    }
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({ui::em(36), 0});
    if (!ImGui::BeginPopupModal(title.c_str(), nullptr,
                                ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) {
        return;
    }
    ui::wrapped(request_.explanation);
    ui::wrapped(ui::dim, folder_.string());
    bool is_chosen = draw_entries();
    if (ImGui::IsWindowAppearing()) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-1);
    is_chosen |= ImGui::InputTextWithHint("##name", "A name or a path", &name_,
                                          ImGuiInputTextFlags_EnterReturnsTrue |
                                              ImGuiInputTextFlags_AutoSelectAll);
    ui::landmark("File name");
    if (!problem_.empty()) {
        ui::wrapped(ui::bad, problem_);
    }
    is_chosen |= ui::main_button(request_.verb.c_str(), {ui::em(6), 0});
    ImGui::SameLine();
    if (ImGui::Button("Cancel", {ui::em(6), 0}) || ImGui::IsKeyPressed(GLFW_KEY_ESCAPE, false) ||
        (is_chosen && accept())) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

} // namespace orrery::studio
