#include "replies.hpp"

#include "protocol/wire_value.hpp"

#include <fmt/core.h>

namespace orrery::ctl {
namespace {

Value to_value(const api::BreakpointHit& hit) {
    return Value::Table{{"id", hit.id()},
                        {"expression", hit.expression()},
                        {"module", or_null(hit.module())},
                        {"system", or_null(hit.system())},
                        {"explanation", hit.explanation()}};
}

Value to_value(const api::Status& status) {
    return Value::Table{{"tick", status.tick()},
                        {"entities", status.entities()},
                        {"hash", status.hash()},
                        {"paused", status.paused()},
                        {"speed", status.speed()},
                        {"first_tick", status.first_tick()},
                        {"last_tick", status.last_tick()},
                        {"mid_tick", status.mid_tick()},
                        {"last_system", or_null(status.last_system())},
                        {"next_system", or_null(status.next_system())},
                        {"hit", status.has_hit() ? to_value(status.hit()) : Value()},
                        {"fault", or_null(status.fault())},
                        {"values", Value::Table{}}};
}

} // namespace

Value or_null(const std::string& text) {
    return text.empty() ? Value() : Value(text);
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string cause_text(const std::string& module, const std::string& system) {
    return module == "journal" ? fmt::format("an edit ({})", system) : module + '.' + system;
}

std::string status_text(const api::Status& status) {
    std::string text =
        fmt::format("tick {}  entities {}  hash {}  {}\n", status.tick(), status.entities(),
                    status.hash(), status.paused() ? "paused" : "running");
    if (status.mid_tick()) {
        const std::string& last = status.last_system();
        text += fmt::format("inside the tick: {}{} is next\n",
                            last.empty() ? "" : last + " has run, ", status.next_system());
    }
    if (status.has_hit()) {
        const api::BreakpointHit& hit = status.hit();
        text += fmt::format("breakpoint {} ({}) hit after {}: {}\n", hit.id(), hit.expression(),
                            cause_text(hit.module(), hit.system()), hit.explanation());
    }
    return status.fault().empty() ? text : text + status.fault() + '\n';
}

void print(const Console& console, const api::Status& status, const Value::Table& members,
           std::string_view text) {
    Value object = to_value(status);
    for (const auto& [key, value] : members) {
        object.set(key, value);
    }
    console.output.print(object, text);
}

void print(const Console& console, const api::Status& status) {
    print(console, status, {}, status_text(status));
}

void print(const Console& console, const api::Values& values) {
    const Value::Table table = from_wire(values.values());
    std::string text;
    for (const auto& [path, value] : table) {
        text += fmt::format("{} = {}\n", path, to_text(value));
    }
    print(console, values.status(), {{"values", table}}, text);
}

} // namespace orrery::ctl
