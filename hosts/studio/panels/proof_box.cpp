#include "proof_box.hpp"

#include "facts.hpp"
#include "steering.hpp"

#include "editor/workbench.hpp"
#include "ui/widgets.hpp"

#include <fmt/core.h>

namespace orrery::studio {
namespace {

void draw_banner(const char* word, ImU32 color) {
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight()};
    const ImVec2 high{low.x + size.x, low.y + size.y};
    ImGui::Dummy(size);
    ui::landmark(word);

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float rounding = ImGui::GetStyle().FrameRounding;
    list.AddRectFilled(low, high, with_alpha(color, 44), rounding);
    list.AddRect(low, high, color, rounding);
    const ImVec2 text = ImGui::CalcTextSize(word);
    list.AddText({low.x + (size.x - text.x) / 2, low.y + (size.y - text.y) / 2}, color, word);
}

void draw_hashes(const Proof& proof) {
    draw_fact("Run 1", hash_text(proof.first_hash()));
    ui::tooltip("On one thread.");
    draw_fact("Run 2", hash_text(proof.second_hash()));
    ui::tooltip(fmt::format("On {} threads, which take their work in a scrambled order.",
                            Proof::second_threads));
}

void draw_match(const Proof& proof) {
    draw_banner("MATCH", ui::good);
    draw_hashes(proof);
    const std::optional<std::uint64_t> on_screen = proof.hash_on_screen();
    if (!on_screen) {
        ui::wrapped(ui::dim, fmt::format("Every bit agrees up to tick {}.", proof.tick()));
    } else if (*on_screen == proof.first_hash()) {
        ui::wrapped(ui::dim,
                    fmt::format("The run on screen has the same hash at tick {}.", proof.tick()));
        ui::landmark("Same as on screen");
    } else {
        ui::wrapped(ui::accent,
                    fmt::format("The run on screen had {} at tick {}. Its code or its files have "
                                "changed, or a module keeps state outside tables.",
                                hash_text(*on_screen), proof.tick()));
        ui::landmark("Not as on screen");
    }
}

void draw_difference(const Proof& proof, const Proof::Difference& difference) {
    draw_banner(proof.has_failed() ? "FAILED" : "MISMATCH", ui::bad);
    if (!proof.has_failed()) {
        draw_hashes(proof);
    }
    draw_blame(difference.blame);
    if (!difference.first.is_null() || !difference.second.is_null()) {
        draw_fact("In run 1", to_text(difference.first));
        draw_fact("In run 2", to_text(difference.second));
    }
    if (!difference.note.empty()) {
        ui::wrapped(ui::dim, difference.note);
    }
}

} // namespace

void ProofBox::start() {
    generation_ = bench_->generation();
    proof_.emplace(*bench_, last_tick_);
}

void ProofBox::update() {
    if (generation_ != bench_->generation()) {
        proof_.reset();
    }
    if (proof_ && !proof_->is_over()) {
        has_news_ = work_for_a_while([this] { return proof_->advance(); });
    }
}

void ProofBox::draw() {
    draw_controls();
    if (!proof_) {
        ui::wrapped(ui::dim, "Runs twice from the seed, and compares every bit.");
    } else if (!proof_->is_over()) {
        const auto share =
            static_cast<float>(proof_->tick()) / static_cast<float>(proof_->last_tick() + 1);
        ImGui::ProgressBar(share, {-1, 0}, fmt::format("tick {}", proof_->tick()).c_str());
    } else if (const std::optional<Proof::Difference>& difference = proof_->difference()) {
        draw_difference(*proof_, *difference);
    } else {
        draw_match(*proof_);
    }

    const float end = ImGui::GetCursorPosY() - ImGui::GetWindowHeight();
    if (std::exchange(has_news_, false) && end > ImGui::GetScrollY()) {
        ImGui::SetScrollY(end);
    }
}

void ProofBox::draw_controls() {
    const ImVec2 size{(ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2, 0};
    if (proof_ && !proof_->is_over()) {
        if (action_button("Stop", "Gives up the proof.", {}, size)) {
            proof_.reset();
        }
    } else if (action_button("Run proof",
                             "Runs the world twice from its seed, with your input and edits, and "
                             "compares the two after every system.",
                             {}, size)) {
        start();
    }
    ImGui::SameLine();
    ui::text(ui::dim, "to tick");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputScalar("##last tick", ImGuiDataType_U64, &last_tick_, nullptr, nullptr, nullptr,
                       ImGuiInputTextFlags_AutoSelectAll);
    ui::landmark("Proof tick");
    constexpr std::uint64_t most_ticks = 1000000000;
    last_tick_ = std::min(last_tick_, most_ticks);
}

} // namespace orrery::studio
