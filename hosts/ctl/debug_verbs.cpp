// The verbs that find out when and why a value changes.
#include "replies.hpp"
#include "verbs.hpp"

#include "program/command_line.hpp"
#include "protocol/wire_value.hpp"

#include <fmt/core.h>

namespace orrery::ctl {
namespace {

std::string value_text(const Value& value) {
    return value.is_null() ? "nothing" : to_text(value);
}

void print_update(const Console& console, const api::Update& update) {
    const Value::Table values = from_wire(update.values());
    std::string text = fmt::format("tick {}", update.status().tick());
    for (const auto& [path, value] : values) {
        text += fmt::format("  {} = {}", path, value_text(value));
    }
    if (update.skipped() != 0) {
        text += fmt::format("  ({} skipped)", counted(update.skipped(), "update"));
    }
    print(console, update.status(), {{"values", values}, {"skipped", update.skipped()}}, text);
}

void watch(const Console& console, Arguments& arguments) {
    std::uint64_t left = arguments.whole_option("--count", 1).value_or(UINT64_MAX);
    api::WatchRequest request;
    for (const std::string& path : arguments.words(1)) {
        request.add_paths(path);
    }
    api::Update update;
    console.host.stream({&request}, update, [&] {
        print_update(console, update);
        return --left != 0;
    });
}

Value::List breakpoint_list(const api::Breakpoints& reply) {
    Value::List list;
    for (const auto& breakpoint : reply.breakpoints()) {
        list.emplace_back(Value::Table{{"id", breakpoint.id()},
                                       {"expression", breakpoint.expression()},
                                       {"hits", breakpoint.hits()}});
    }
    return list;
}

void add_breakpoint(const Console& console, Arguments& arguments) {
    api::AddBreakpointRequest request;
    for (const std::string& word : arguments.words(1)) {
        request.mutable_expression()->append(request.expression().empty() ? word : ' ' + word);
    }
    const auto reply = console.host.call<api::Breakpoints>(request);
    if (reply.breakpoints().empty()) {
        throw Error("the host did not keep the breakpoint");
    }
    const auto& added = *reply.breakpoints().rbegin();
    print(console, reply.status(), {{"id", added.id()}, {"breakpoints", breakpoint_list(reply)}},
          fmt::format("breakpoint {}: {}", added.id(), added.expression()));
}

void print_breakpoints(const Console& console, const api::Breakpoints& reply) {
    Rows rows{{"id", "hits", "expression"}};
    for (const auto& breakpoint : reply.breakpoints()) {
        rows.push_back({std::to_string(breakpoint.id()), std::to_string(breakpoint.hits()),
                        breakpoint.expression()});
    }
    print(console, reply.status(), {{"breakpoints", breakpoint_list(reply)}},
          reply.breakpoints().empty() ? "no breakpoints" : as_columns(rows));
}

void list_breakpoints(const Console& console, Arguments& arguments) {
    arguments.none();
    print_breakpoints(console, console.host.call<api::Breakpoints>(api::ListBreakpointsRequest()));
}

void delete_breakpoint(const Console& console, Arguments& arguments) {
    api::DeleteBreakpointRequest request;
    request.set_id(static_cast<std::uint32_t>(
        parse_whole_number("a breakpoint's id", arguments.word(), 0, UINT32_MAX)));
    print_breakpoints(console, console.host.call<api::Breakpoints>(request));
}

void why(const Console& console, Arguments& arguments) {
    api::WhyRequest request;
    request.set_path(arguments.word());
    const auto reply = console.host.call<api::WhyReply>(request);

    const Value before = from_wire(reply.before());
    const Value after = from_wire(reply.after());
    const std::string text =
        reply.changed()
            ? fmt::format("tick {}: {} changed {}\n  before  {}\n  after   {}", reply.tick(),
                          cause_text(reply.module(), reply.system()), request.path(),
                          value_text(before), value_text(after))
            : fmt::format("{} has not changed since tick {}, where history or the last reload is",
                          request.path(), reply.tick());
    print(console, reply.status(),
          {{"tick", reply.tick()},
           {"present_tick", reply.status().tick()},
           {"changed", reply.changed()},
           {"module", or_null(reply.module())},
           {"system", or_null(reply.system())},
           {"before", before},
           {"after", after}},
          text);
}

} // namespace

std::vector<Verb> debug_verbs() {
    return {
        {"watch", "PATH... [--count N]", "Show values whenever they change", watch, Operand::path},
        {"break", "EXPR", "Pause when EXPR becomes true", add_breakpoint, Operand::path},
        {"breaks", "", "List the breakpoints", list_breakpoints},
        {"delete", "ID", "Remove a breakpoint", delete_breakpoint},
        {"why", "PATH", "Find the system that last changed it", why, Operand::path}};
}

} // namespace orrery::ctl
