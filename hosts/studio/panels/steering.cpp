#include "steering.hpp"

#include "editor/workbench.hpp"
#include "ui/widgets.hpp"

#include <fmt/core.h>

#include <chrono>

namespace orrery::studio {

std::string why_not_steer(Workbench& bench) {
    return bench.session().online() ? "A match is under way, and it makes the ticks." : "";
}

std::string why_not_edit(Workbench& bench) {
    if (bench.session().online()) {
        return "The world cannot be edited during a match.";
    }
    if (bench.engine().faulted()) {
        return "The last tick failed. Go back or reset first.";
    }
    return bench.engine().mid_tick() ? "A tick is half made. Step to its end first." : "";
}

std::string why_not_seek(Workbench& bench) {
    if (bench.session().kept_history() == nullptr) {
        return "A run with --ticks keeps no history, unless it has --listen too.";
    }
    if (const Module* module = bench.engine().inexact_module()) {
        return fmt::format("The module \"{}\" is inexact, so the world cannot go back.",
                           module->name());
    }
    return why_not_steer(bench);
}

void go_to(Workbench& bench, std::uint64_t tick) {
    bench.later([&bench, tick] {
        const Engine& engine = bench.engine();
        const bool is_there = engine.tick() == tick && !engine.mid_tick() && !engine.faulted();
        is_there ? bench.session().pause() : bench.session().seek(tick);
    });
}

bool is_at_rest(Workbench& bench) {
    return bench.session().paused() && !bench.session().stepping();
}

void play_or_pause(Workbench& bench) {
    is_at_rest(bench) ? bench.session().resume() : bench.session().pause();
}

bool work_for_a_while(const std::function<bool()>& slice) {
    using Seconds = std::chrono::duration<float>;
    const Seconds share(std::max(0.008F, ImGui::GetIO().DeltaTime / 2));
    const auto start = std::chrono::steady_clock::now();
    while (!slice()) {
        if (std::chrono::steady_clock::now() - start > share) {
            return false;
        }
    }
    return true;
}

bool action_button(const char* label, std::string_view tip, std::string_view obstacle,
                   ImVec2 size) {
    ImGui::BeginDisabled(!obstacle.empty());
    const bool is_pressed = ImGui::Button(label, size);
    ImGui::EndDisabled();
    ui::landmark(label);
    ui::tooltip(obstacle.empty() ? tip : obstacle);
    return is_pressed;
}

} // namespace orrery::studio
