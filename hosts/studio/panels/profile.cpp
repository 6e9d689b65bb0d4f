// Where the time and the memory go: by system, by table and by resource.
#include "steering.hpp"

#include "editor/workbench.hpp"
#include "ui/panel.hpp"
#include "ui/widgets.hpp"

#include "timeline/history.hpp"

#include <fmt/core.h>

#include <chrono>
#include <deque>

namespace orrery::studio {
namespace {

using WallClock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr Seconds refresh_period{0.5};
constexpr Seconds measured_period{1};

struct ProfileRow {
    std::string name;
    int depth = 0;
    double amount = 0;
    std::string detail;
    std::string figure;
    std::string tip;
};

struct Sheet {
    std::string summary;
    std::string tip;
    std::vector<ProfileRow> rows;
};

std::string size_text(std::size_t bytes) {
    const double kibibytes = static_cast<double>(bytes) / 1024;
    if (kibibytes < 1) {
        return fmt::format("{} B", bytes);
    }
    return kibibytes < 1024 ? fmt::format("{:.1f} KiB", kibibytes)
                            : fmt::format("{:.1f} MiB", kibibytes / 1024);
}

void sort_by_amount(std::vector<ProfileRow>& rows) {
    std::ranges::stable_sort(rows, std::greater{}, &ProfileRow::amount);
}

/// Adds the zones just inside `outer`, in the order of `zones`, each followed by its own.
void add_nested(const std::vector<ProfileRow>& zones, const std::string& outer, int depth,
                std::vector<ProfileRow>& rows) {
    for (const ProfileRow& zone : zones) {
        if (zone.name.starts_with(outer) &&
            zone.name.find('/', outer.size()) == std::string::npos) {
            ProfileRow& row = rows.emplace_back(zone);
            row.name.erase(0, outer.size());
            row.depth = depth;
            add_nested(zones, zone.name + '/', depth + 1, rows);
        }
    }
}

struct Reading {
    WallClock::time_point when;
    std::vector<Profile::Total> totals;
};

Sheet time_sheet(const Reading& before, const Reading& now) {
    const double period = Seconds(now.when - before.when).count();
    std::vector<ProfileRow> zones;
    for (std::size_t index = 0; index < now.totals.size() && period > 0; ++index) {
        const Profile::Total& total = now.totals[index];
        const Profile::Total old =
            index < before.totals.size() ? before.totals[index] : Profile::Total{};
        const double seconds = Seconds(total.time - old.time).count();
        const auto calls = static_cast<double>(total.calls - old.calls);
        if (calls > 0) {
            zones.push_back(
                {.name = total.name,
                 .amount = seconds,
                 .detail = fmt::format("{:.1f}%", 100 * seconds / period),
                 .figure = fmt::format("{:.3f} ms", 1000 * seconds / calls),
                 .tip = fmt::format("{}\n{:.0f} calls a second. The longest ever took {:.3f} ms.",
                                    total.name, calls / period,
                                    1000 * Seconds(total.longest).count())});
        }
    }
    sort_by_amount(zones);
    Sheet sheet{"last second", "Each system's share of the time, and how long one call takes."};
    add_nested(zones, "", 0, sheet.rows);
    return sheet;
}

Sheet table_sheet(const Engine& engine, const History* history) {
    const orr_state& state = engine.world().abi();
    Sheet sheet;
    std::size_t all_bytes = 0;
    for (const TableInfo& table : engine.reader().tables()) {
        const std::size_t rows = state.row_count(&state, table.id);
        const std::size_t bytes = rows * table.schema->layout->size;
        all_bytes += bytes;
        if (rows != 0) {
            sheet.rows.push_back({.name = std::string(table.name()),
                                  .amount = static_cast<double>(bytes),
                                  .detail = std::to_string(rows),
                                  .figure = size_text(bytes),
                                  .tip = fmt::format("{}\nRows: {}, of {} each.", table.name(),
                                                     rows, size_text(table.schema->layout->size))});
        }
    }
    sort_by_amount(sheet.rows);
    sheet.summary = size_text(all_bytes);
    sheet.tip = "The rows of each table, and their bytes.";
    if (history != nullptr) {
        sheet.tip += fmt::format(" History adds {}, for {} keyframes and the journal.",
                                 size_text(history->bytes()), history->keyframe_count());
    }
    return sheet;
}

Sheet resource_sheet(const ResourceCache& cache) {
    Sheet sheet{size_text(cache.bytes()), "The files and recipes in the cache."};
    for (const ResourceCache::Listed& resource : cache.list()) {
        sheet.rows.push_back(
            {.name = resource.name,
             .amount = static_cast<double>(resource.bytes),
             .detail = resource.holders == 0 ? "idle" : "",
             .figure = size_text(resource.bytes),
             .tip = fmt::format("{}\n{}, made by {}. Holders: {}.", resource.name, resource.layout,
                                resource.maker, resource.holders)});
    }
    sort_by_amount(sheet.rows);
    return sheet;
}

/// Its bar lies behind its text.
void draw_row(const ProfileRow& row, double most, ImU32 color) {
    const ImVec2 low = ImGui::GetCursorScreenPos();
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()});
    const ImVec2 high = ImGui::GetItemRectMax();
    ui::landmark(row.name);
    ui::tooltip(row.tip);

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float share = most > 0 ? static_cast<float>(row.amount / most) : 0;
    const float margin = ui::em(0.1F);
    list.AddRectFilled({low.x, low.y - margin}, {std::lerp(low.x, high.x, share), high.y + margin},
                       with_alpha(color, row.depth == 0 ? 56 : 28), ui::em(0.15F));
    const auto add_right = [&](const std::string& text, float edge, ImU32 ink) {
        const float start = edge - ImGui::CalcTextSize(text.c_str()).x;
        list.AddText({start, low.y}, ink, text.c_str());
        return start;
    };
    const ImU32 plain = ImGui::GetColorU32(ImGuiCol_Text);
    const float figure = add_right(row.figure, high.x - ui::em(0.3F), plain);
    const bool has_room = high.x - low.x > ui::em(15) && !row.detail.empty();
    const float detail =
        has_room
            ? add_right(row.detail, std::min(high.x - ui::em(5.3F), figure - ui::em(0.4F)), ui::dim)
            : figure;
    const ImVec4 clip{low.x, low.y, detail - ui::em(0.4F), high.y};
    list.AddText(nullptr, 0, {low.x + ui::em(0.3F + 0.8F * static_cast<float>(row.depth)), low.y},
                 plain, row.name.c_str(), nullptr, 0, &clip);
}

void draw_sheet(const char* title, const Sheet& sheet, float width, ImU32 color,
                const char* if_empty) {
    ImGui::BeginChild(title, {width, 0});
    ImGui::BeginGroup();
    ui::text(color, title);
    ImGui::SameLine();
    ui::text(ui::dim, sheet.summary);
    ImGui::EndGroup();
    ui::tooltip(sheet.tip);

    ImGui::BeginChild("rows");
    if (sheet.rows.empty()) {
        ui::wrapped(ui::dim, if_empty);
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(sheet.rows.size()), ImGui::GetTextLineHeightWithSpacing());
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            draw_row(sheet.rows[static_cast<std::size_t>(index)], sheet.rows.front().amount, color);
        }
    }
    ImGui::EndChild();
    ImGui::EndChild();
}

class ProfilePanel final : public Panel {
public:
    explicit ProfilePanel(Workbench& bench) : bench_(&bench) {}

    void draw() override {
        refresh();
        const float gap = ui::em(1);
        const float width = ImGui::GetContentRegionAvail().x - 2 * gap;
        draw_sheet("Time", time_, width * 0.38F, ui::accent, "Measuring…");
        ImGui::SameLine(0, gap);
        draw_sheet("Tables", tables_, width * 0.32F, ui::info, "");
        ImGui::SameLine(0, gap);
        draw_sheet("Resources", resources_, 0, ui::good, "No file or recipe is loaded.");
    }

    void update() override {
        if (!std::exchange(was_drawn_, false)) {
            readings_.clear();
        }
    }

private:
    void refresh() {
        was_drawn_ = true;
        if (std::exchange(restarts_, bench_->restarts()) != bench_->restarts()) {
            readings_.clear();
        }
        const WallClock::time_point now = WallClock::now();
        if (!readings_.empty() && now - readings_.back().when < refresh_period) {
            return;
        }
        const Engine& engine = bench_->engine();
        readings_.push_back({now, engine.kernel().profile.totals()});
        while (readings_.size() > 2 && now - readings_[1].when >= measured_period) {
            readings_.pop_front();
        }
        time_ = time_sheet(readings_.front(), readings_.back());
        tables_ = table_sheet(engine, bench_->session().kept_history());
        resources_ = resource_sheet(engine.kernel().resources);
    }

    Workbench* bench_;
    std::uint64_t restarts_ = 0;
    bool was_drawn_ = false;
    std::deque<Reading> readings_;
    Sheet time_;
    Sheet tables_;
    Sheet resources_;
};

} // namespace

std::unique_ptr<Panel> make_profile_panel(Workbench& bench) {
    return std::make_unique<ProfilePanel>(bench);
}

} // namespace orrery::studio
