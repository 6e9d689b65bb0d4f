#include "profile_report.hpp"

#include "replies.hpp"

#include "reflection/json.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery::ctl {
namespace {

using Zone = api::ProfileReply::Zone;
using Span = api::ProfileReply::Span;

/// The zone around this one; empty for a system.
std::string_view parent_of(std::string_view name) {
    const std::size_t slash = name.rfind('/');
    return name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string_view own_name(std::string_view name) {
    return name.substr(name.rfind('/') + 1);
}

double microseconds(std::uint64_t nanoseconds) {
    return static_cast<double>(nanoseconds) / 1e3;
}

/// A zone may first run long after the one around it, so the reply's order is not the tree's.
void add_rows(const api::ProfileReply& profile, std::string_view parent, const std::string& indent,
              double whole_microseconds, Rows& rows) {
    for (const Zone& zone : profile.zones()) {
        if (zone.calls() == 0 || zone.name().empty() || parent_of(zone.name()) != parent) {
            continue;
        }
        const double total = microseconds(zone.nanoseconds());
        rows.push_back({indent + std::string(own_name(zone.name())), std::to_string(zone.calls()),
                        fmt::format("{:.2f}", total / 1e3),
                        fmt::format("{:.1f}", total / static_cast<double>(zone.calls())),
                        fmt::format("{:.1f}", microseconds(zone.longest_nanoseconds())),
                        fmt::format("{:.1f}%", 100 * total / whole_microseconds)});
        add_rows(profile, zone.name(), indent + "  ", whole_microseconds, rows);
    }
}

void align_right(Rows& rows, std::size_t column) {
    std::size_t width = 0;
    for (const auto& row : rows) {
        width = std::max(width, row[column].size());
    }
    for (auto& row : rows) {
        row[column].insert(0, width - row[column].size(), ' ');
    }
}

} // namespace

std::string profile_table(const api::ProfileReply& profile) {
    std::uint64_t whole = 0;
    for (const Zone& zone : profile.zones()) {
        whole += parent_of(zone.name()).empty() ? zone.nanoseconds() : 0;
    }
    Rows rows{{"system", "calls", "total ms", "mean us", "longest us", "share"}};
    add_rows(profile, "", "", microseconds(std::max<std::uint64_t>(whole, 1)), rows);
    for (std::size_t column = 1; column < rows.front().size(); ++column) {
        align_right(rows, column);
    }
    return as_columns(rows);
}

std::string profile_trace(const api::ProfileReply& profile) {
    // Viewers nest spans in the order of the file, so of two that start together the outer is
    // first.
    std::vector<Span> spans(profile.spans().rbegin(), profile.spans().rend());
    std::ranges::stable_sort(spans, {}, &Span::start_nanoseconds);

    Value::List events{Value::Table{{"name", "thread_name"},
                                    {"ph", "M"},
                                    {"pid", 1},
                                    {"tid", 1},
                                    {"args", Value::Table{{"name", "simulation"}}}}};
    for (const Span& span : spans) {
        if (std::cmp_greater_equal(span.zone(), profile.zones_size())) {
            throw Error("the host's profile has a span of no zone");
        }
        const std::string& name = profile.zones(static_cast<int>(span.zone())).name();
        events.emplace_back(Value::Table{{"name", own_name(name)},
                                         {"cat", name.substr(0, name.find('.'))},
                                         {"ph", "X"},
                                         {"ts", microseconds(span.start_nanoseconds())},
                                         {"dur", microseconds(span.nanoseconds())},
                                         {"pid", 1},
                                         {"tid", 1}});
    }
    Value trace = Value::Table{{"displayTimeUnit", "ns"}};
    trace.set("traceEvents", std::move(events));
    return to_json(trace) + '\n';
}

} // namespace orrery::ctl
