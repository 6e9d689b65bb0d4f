#include "plots.hpp"

#include "steering.hpp"

#include "editor/workbench.hpp"
#include "ui/widgets.hpp"

#include <fmt/core.h>

#include <bit>

namespace orrery::studio {
namespace {

constexpr std::uint64_t most_samples = 1024;

/// Empty unless it is one that can be plotted.
Parts parts_of(const Value& value) {
    if (const auto* truth = value.as<bool>()) {
        return {*truth ? 1.0 : 0.0};
    }
    const auto* list = value.as<Value::List>();
    Parts parts;
    for (const Value& part : list != nullptr ? std::span(*list) : std::span(&value, 1)) {
        if (!part.number() || parts.size() == most_parts) {
            return {};
        }
        parts.push_back(*part.number());
    }
    return parts;
}

Parts read_parts(const Engine& engine, const Path& path) {
    try {
        return parts_of(engine.reader().find(path));
    } catch (const Error&) {
        return {}; // A reload or another scene has taken its table away.
    }
}

/// The interval only doubles, so that half the samples serve on.
TickRange range_over(const History& history) {
    const std::uint64_t length = history.last_tick() - history.first_tick();
    return {.first = history.first_tick(), .interval = std::bit_ceil(length / most_samples + 1)};
}

} // namespace

Plots::Plot Plots::plot_of(const std::string& path) {
    const auto read = [parsed = parse_path(path)](const Engine& engine) {
        return read_parts(engine, parsed);
    };
    return {path, Sampler<Parts>(read)};
}

void Plots::add(const std::string& path) {
    (void)bench_->session().history();
    const Value value = bench_->engine().reader().get(parse_path(path));
    if (parts_of(value).empty()) {
        throw Error(fmt::format("{} is {}; a plot needs a number, a truth value or a vector", path,
                                describe(value)));
    }
    const auto known = std::ranges::find(plots_, path, &Plot::path);
    if (known == plots_.end()) {
        plots_.insert(plots_.begin(), plot_of(path));
    } else {
        std::rotate(plots_.begin(), known, known + 1);
    }
}

void Plots::follow_engine() {
    if (std::exchange(generation_, bench_->generation()) != bench_->generation()) {
        for (Plot& plot : plots_) {
            plot = plot_of(plot.path);
        }
    }
    if (std::exchange(restarts_, bench_->restarts()) == bench_->restarts()) {
        return;
    }
    token_ = std::make_shared<bool>();
    Session& session = bench_->session();
    session.on_tick([this, &session, token = std::weak_ptr(token_)] {
        if (token.expired()) {
            return;
        }
        for (Plot& plot : plots_) {
            plot.sampler.set_range(range_over(session.history()));
            plot.sampler.note(session.engine(), session.history());
        }
    });
}

void Plots::update() {
    follow_engine();
    if (!std::exchange(were_drawn_, false) || !why_not_edit(*bench_).empty()) {
        return;
    }
    History& history = bench_->session().history();
    const bool is_rewritten = std::exchange(revision_, history.revision()) != history.revision();
    bool is_busy = false;
    for (Plot& plot : plots_) {
        plot.failure = is_rewritten ? "" : plot.failure;
        if (plot.failure.empty() && !is_busy) {
            advance(plot, history);
            is_busy = !plot.is_whole;
        }
    }
}

void Plots::advance(Plot& plot, History& history) {
    plot.sampler.set_range(range_over(history));
    try {
        plot.is_whole =
            work_for_a_while([&] { return plot.sampler.advance(bench_->engine(), history); });
    } catch (const Error& error) {
        plot.failure = error.what();
    }
}

void Plots::draw() {
    if (plots_.empty()) {
        ImGui::Spacing();
        ui::wrapped(ui::dim, "Right-click a field in Properties, or type its path above, to see "
                             "its value over the whole run. Click a plot to go to that tick.");
        return;
    }
    were_drawn_ = true;
    const float spacing = ImGui::GetStyle().ItemSpacing.y;
    const float share =
        (ImGui::GetContentRegionAvail().y + spacing) / static_cast<float>(plots_.size()) - spacing;
    std::erase_if(plots_, [&](const Plot& plot) {
        return !draw(plot, bench_->session().history(), std::max(std::floor(share), ui::em(5.5F)));
    });
}

bool Plots::draw(const Plot& plot, const History& history, float height) {
    ImGui::PushID(plot.path.c_str());
    const float top = ImGui::GetCursorPosY();
    const bool is_removed = ImGui::SmallButton("×");
    ui::landmark("Remove " + plot.path);
    ui::tooltip("Removes the plot.");
    ImGui::SameLine();
    ui::text(plot.path);
    if (!plot.failure.empty() || !plot.is_whole) {
        ImGui::SameLine();
        ui::text(plot.failure.empty() ? ui::dim : ui::bad,
                 plot.failure.empty() ? "replaying…" : plot.failure);
    }

    const Chart chart{.samples = &plot.sampler.samples(),
                      .first = history.first_tick(),
                      .now = bench_->engine().tick(),
                      .last = history.last_tick(),
                      .is_color = plot.path.ends_with("color")};
    draw_legend(chart);
    const std::optional<std::uint64_t> target =
        draw_chart(chart, height - (ImGui::GetCursorPosY() - top));
    if (plot.is_whole) {
        ui::landmark("Plot of " + plot.path);
    }
    if (target && why_not_seek(*bench_).empty()) {
        go_to(*bench_, *target);
    }
    ImGui::PopID();
    return !is_removed;
}

} // namespace orrery::studio
