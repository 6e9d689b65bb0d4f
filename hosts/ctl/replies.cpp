#include "replies.hpp"

#include "protocol/wire_value.hpp"

#include <fmt/core.h>

namespace orrery::ctl {

Value to_value(const api::Status& status) {
    Value value = Value::Table{{"tick", status.tick()},
                               {"entities", status.entities()},
                               {"hash", status.hash()},
                               {"paused", status.paused()},
                               {"values", Value::Table{}}};
    if (!status.fault().empty()) {
        value.set("fault", status.fault());
    }
    return value;
}

std::string status_line(const api::Status& status) {
    return fmt::format("tick {}  entities {}  hash {}  {}\n{}", status.tick(), status.entities(),
                       status.hash(), status.paused() ? "paused" : "running",
                       status.fault().empty() ? "" : status.fault() + '\n');
}

void print(const Console& console, const api::Status& status) {
    console.output.print(to_value(status), status_line(status));
}

void print(const Console& console, const api::Values& values) {
    const Value::Table table = from_wire(values.values());
    std::string text;
    for (const auto& [path, value] : table) {
        text += fmt::format("{} = {}\n", path, to_text(value));
    }
    Value object = to_value(values.status());
    object.set("values", table);
    console.output.print(object, text);
}

} // namespace orrery::ctl
