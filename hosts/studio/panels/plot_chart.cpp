#include "plot_chart.hpp"

#include "ui/widgets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace orrery::studio {
namespace {

using Sample = std::pair<const std::uint64_t, Parts>;

ImU32 color_of(std::size_t part, const Parts& parts) {
    constexpr std::array<ImU32, most_parts> colors{ui::bad, ui::good, ui::info, ui::dim};
    return parts.size() == 1 ? ui::info : colors.at(part);
}

/// The newest up to that tick; null if there is none.
const Sample* sample_at(const Chart& chart, std::uint64_t tick) {
    const auto after = chart.samples->upper_bound(tick);
    return after != chart.samples->begin() ? &*std::prev(after) : nullptr;
}

void draw_parts(const Chart& chart, const Parts& parts) {
    const std::string_view names = chart.is_color ? "rgba" : "xyzw";
    for (std::size_t part = 0; part < parts.size(); ++part) {
        ImGui::SameLine(0, ui::em(0.9F));
        ui::text(color_of(part, parts), parts.size() == 1
                                            ? fmt::format("{:.6g}", parts[part])
                                            : fmt::format("{} {:.3f}", names[part], parts[part]));
    }
}

/// Where ticks and values lie on the screen.
class Axes {
public:
    Axes(const Chart& chart, ui::Area frame)
        : area_{{frame.low.x + ui::em(4), frame.low.y + ui::em(0.6F)},
                {frame.high.x - ui::em(0.5F), frame.high.y - ui::em(0.6F)}},
          first_(chart.first), length_(std::max<std::uint64_t>(chart.last - chart.first, 1)) {
        for (const auto& [tick, parts] : *chart.samples) {
            for (const double part : parts) {
                low_ = std::min(low_, part);
                high_ = std::max(high_, part);
            }
        }
    }

    [[nodiscard]] ui::Area area() const { return area_; }

    [[nodiscard]] float x_of(std::uint64_t tick) const {
        const float share = static_cast<float>(tick - first_) / static_cast<float>(length_);
        return std::lerp(area_.low.x, area_.high.x, share);
    }

    [[nodiscard]] float y_of(double value) const {
        const double share = high_ > low_ ? (value - low_) / (high_ - low_) : 0.5;
        return std::lerp(area_.high.y, area_.low.y, static_cast<float>(share));
    }

    [[nodiscard]] std::uint64_t tick_at(float x) const {
        const double share = (x - area_.low.x) / std::max(1.0F, area_.high.x - area_.low.x);
        return first_ + static_cast<std::uint64_t>(
                            std::round(std::clamp(share, 0.0, 1.0) * static_cast<double>(length_)));
    }

    void draw_levels(ImDrawList& list) const {
        for (const double level : {low_, 0.0, high_}) {
            if (level < low_ || level > high_) {
                continue;
            }
            const float y = std::round(y_of(level));
            list.AddLine({area_.low.x, y}, {area_.high.x, y}, IM_COL32(146, 154, 170, 44));
            if (level == low_ || level == high_) {
                const std::string name = fmt::format("{:.3g}", level);
                const float width = ImGui::CalcTextSize(name.c_str()).x + ui::em(0.4F);
                list.AddText({area_.low.x - width, y - ui::em(0.5F)}, ui::dim, name.c_str());
            }
        }
    }

private:
    ui::Area area_;
    std::uint64_t first_;
    std::uint64_t length_;
    double low_ = HUGE_VAL;
    double high_ = -HUGE_VAL;
};

/// It breaks where there was no value.
void draw_line(ImDrawList& list, const Chart& chart, const Axes& axes, std::size_t part) {
    ImU32 color = 0;
    for (const auto& [tick, parts] : *chart.samples) {
        if (part < parts.size() && tick >= chart.first && tick <= chart.last) {
            list.PathLineTo({axes.x_of(tick), axes.y_of(parts[part])});
            color = color_of(part, parts);
        } else {
            list.PathStroke(color, 0, ui::em(0.1F));
        }
    }
    list.PathStroke(color, 0, ui::em(0.1F));
}

} // namespace

void draw_legend(const Chart& chart) {
    if (const Sample* sample = sample_at(chart, chart.now)) {
        draw_parts(chart, sample->second);
    }
}

std::optional<std::uint64_t> draw_chart(const Chart& chart, float height) {
    ImGui::InvisibleButton("chart", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), height});
    if (!ImGui::IsItemVisible()) {
        return std::nullopt;
    }
    const ui::Area frame{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    const Axes axes(chart, frame);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(frame.low, frame.high, ImGui::GetColorU32(ImGuiCol_FrameBg),
                       ImGui::GetStyle().FrameRounding);
    axes.draw_levels(list);
    for (std::size_t part = 0; part < most_parts; ++part) {
        draw_line(list, chart, axes, part);
    }
    const float present = std::round(axes.x_of(std::clamp(chart.now, chart.first, chart.last)));
    list.AddRectFilled({present - 1, frame.low.y}, {present + 1, frame.high.y}, ui::accent);

    const std::uint64_t tick = std::min(axes.tick_at(ImGui::GetIO().MousePos.x), chart.last);
    if (ImGui::IsItemActive()) {
        return tick;
    }
    if (const Sample* sample = sample_at(chart, tick);
        sample != nullptr && ImGui::IsItemHovered()) {
        ImGui::BeginTooltip();
        ui::text(fmt::format("Tick {}", sample->first));
        draw_parts(chart, sample->second);
        ImGui::EndTooltip();
    }
    return std::nullopt;
}

} // namespace orrery::studio
