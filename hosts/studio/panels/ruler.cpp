#include "ruler.hpp"

#include "ui/widgets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace orrery::studio {
namespace {

constexpr double fewest_ticks = 10;
constexpr double shortest_seconds = 5;
constexpr double span_per_notch = 1.4;

constexpr ImU32 past_color = IM_COL32(255, 176, 59, 56);
constexpr ImU32 future_color = IM_COL32(146, 154, 170, 48);

/// The least of 1, 2, 5, 10, 20 and so on that is at least `wanted`.
std::uint64_t round_step(double wanted) {
    for (std::uint64_t power = 1;; power *= 10) {
        for (const std::uint64_t step : {power, 2 * power, 5 * power}) {
            if (static_cast<double>(step) >= wanted) {
                return step;
            }
        }
    }
}

} // namespace

struct Ruler::Scale {
    ui::Area area;
    double start;
    double span;
    float inset = ui::em(0.5F);
    float width = std::max(1.0F, area.high.x - area.low.x - 2 * inset);
    ImDrawList* list = ImGui::GetWindowDrawList();

    [[nodiscard]] float x_of(std::uint64_t tick) const {
        const double share = std::clamp((static_cast<double>(tick) - start) / span, -1.0, 2.0);
        return std::round(area.low.x + inset + static_cast<float>(share) * width);
    }

    [[nodiscard]] double share_at(float x) const { return (x - area.low.x - inset) / width; }

    [[nodiscard]] std::uint64_t tick_at(float x) const {
        return static_cast<std::uint64_t>(std::max(0.0, std::round(start + share_at(x) * span)));
    }

    void draw_band(std::uint64_t from, std::uint64_t to, ImU32 color) const {
        list->AddRectFilled({x_of(from), area.low.y}, {x_of(to), area.high.y}, color);
    }

    void draw_numbers() const {
        const std::uint64_t step = round_step(span * ui::em(5.5F) / width);
        const std::uint64_t small = step % 5 == 0 ? step / 5 : std::max<std::uint64_t>(step / 2, 1);
        const std::uint64_t last = tick_at(area.high.x);
        for (std::uint64_t tick = tick_at(area.low.x) / step * step; tick <= last; tick += small) {
            const float x = x_of(tick);
            const bool is_named = tick % step == 0;
            list->AddLine({x, area.low.y}, {x, area.low.y + ui::em(is_named ? 1.1F : 0.2F)},
                          IM_COL32(146, 154, 170, 110));
            const std::string name = is_named ? std::to_string(tick) : "";
            const ImVec2 corner{x + ui::em(0.3F), area.low.y + ui::em(0.2F)};
            if (corner.x + ImGui::CalcTextSize(name.c_str()).x < area.high.x) {
                list->AddText(corner, ui::dim, name.c_str());
            }
        }
    }

    /// Calls `draw` with a place on the row of marks, at most once for every few pixels.
    template <class Draw>
    void draw_marks(const std::vector<std::uint64_t>& ticks, const Draw& draw) const {
        auto tick = std::ranges::lower_bound(ticks, tick_at(area.low.x));
        while (tick != ticks.end() && x_of(*tick) <= area.high.x) {
            draw(ImVec2{x_of(*tick), area.high.y - ui::em(0.5F)});
            tick = std::upper_bound(tick + 1, ticks.end(), tick_at(x_of(*tick) + 2));
        }
    }

    void draw_marks(const MarkedTicks& marks) const {
        const float size = ui::em(0.3F);
        draw_marks(marks.inputs, [&](ImVec2 at) {
            list->AddRectFilled({at.x - 1, at.y - size}, {at.x + 1, at.y + size}, ui::info);
        });
        draw_marks(marks.edits,
                   [&](ImVec2 at) { list->AddNgonFilled(at, size * 1.1F, IM_COL32_WHITE, 4); });
        draw_marks(marks.reloads, [&](ImVec2 at) {
            list->AddTriangleFilled({at.x, at.y - size}, {at.x + size, at.y + size},
                                    {at.x - size, at.y + size}, ui::good);
        });
        draw_marks(marks.hits, [&](ImVec2 at) { list->AddCircleFilled(at, size, ui::bad); });
    }

    void draw_playhead(std::uint64_t tick) const {
        const float x = x_of(tick);
        const float size = ui::em(0.4F);
        list->AddRectFilled({x - 1, area.low.y}, {x + 1, area.high.y}, ui::accent);
        list->AddTriangleFilled({x - size, area.low.y}, {x + size, area.low.y},
                                {x, area.low.y + size * 1.3F}, ui::accent);
    }

    void draw(const Run& run, std::uint64_t playhead) const {
        list->AddRectFilled(area.low, area.high, ImGui::GetColorU32(ImGuiCol_FrameBg),
                            ImGui::GetStyle().FrameRounding);
        list->PushClipRect(area.low, area.high, true);
        draw_band(run.first, run.now, past_color);
        draw_band(run.now, run.last, future_color);
        draw_numbers();
        draw_playhead(playhead);
        draw_marks(*run.marks);
        list->PopClipRect();
    }

    void draw_tip(const Run& run) const {
        const float x = ImGui::GetIO().MousePos.x;
        const std::uint64_t tick = std::clamp(tick_at(x), run.first, run.last);
        std::string tip = run.explain(tick_at(x - ui::em(0.35F)), tick_at(x + ui::em(0.35F)));
        if (!tip.empty()) {
            ui::landmark(tip.substr(0, tip.find('\n')), area);
        } else if (run.obstacle.empty()) {
            tip = fmt::format("Tick {}, at {:.2f} s\nDrag to go there. The wheel zooms.", tick,
                              static_cast<double>(tick) / run.tick_rate);
        }
        ui::tooltip(tip.empty() ? run.obstacle : tip);
    }
};

void Ruler::fit(const Run& run) {
    const auto first = static_cast<double>(run.first);
    const double whole =
        std::max(static_cast<double>(run.last - run.first), shortest_seconds * run.tick_rate);
    is_zoomed_ = is_zoomed_ && span_ < whole;
    span_ = is_zoomed_ ? span_ : whole;

    // The view follows a present that moves out of it.
    if (const auto now = static_cast<double>(run.now);
        std::exchange(followed_, run.now) != run.now) {
        start_ = std::clamp(start_, now - span_, now);
    }
    start_ = std::clamp(start_, first, first + whole - span_);
}

void Ruler::zoom_and_pan(const Scale& scale) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        const double span = std::max(fewest_ticks, span_ / std::pow(span_per_notch, io.MouseWheel));
        start_ += scale.share_at(io.MousePos.x) * (span_ - span);
        span_ = span;
        is_zoomed_ = true;
    }
    if (ImGui::IsItemActive() && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
        start_ -= io.MouseDelta.x / scale.width * span_;
    }
}

std::optional<std::uint64_t> Ruler::draw(const Run& run) {
    const ImVec2 room = ImGui::GetContentRegionAvail();
    ImGui::InvisibleButton("ruler", {std::max(room.x, 1.0F), std::max(room.y, 1.0F)},
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    const ui::Area area{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    zoom_and_pan({area, start_, span_});
    fit(run);
    const Scale scale{area, start_, span_};

    const std::optional<std::uint64_t> before = std::exchange(dragged_to_, std::nullopt);
    if (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left) &&
        run.obstacle.empty()) {
        dragged_to_ = std::clamp(scale.tick_at(ImGui::GetIO().MousePos.x), run.first, run.last);
    }
    scale.draw(run, dragged_to_.value_or(run.now));
    ui::landmark("Ruler");
    ui::landmark("Whole run",
                 {{scale.x_of(run.first), area.low.y}, {scale.x_of(run.last), area.high.y}});
    if (ImGui::IsItemHovered()) {
        scale.draw_tip(run);
    }
    return dragged_to_ != before ? dragged_to_ : std::nullopt;
}

} // namespace orrery::studio
