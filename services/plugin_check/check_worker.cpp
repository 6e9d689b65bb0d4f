#include "check_plugin.hpp"
#include "checks.hpp"

#include "reflection/json.hpp"
#include "verification/gate_worker.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <map>

namespace orrery::plugin_check {
namespace {

Finding put_suite(const conformance::Suite& suite, const Subject& subject) {
    const bool exact = subject.inexact_module().empty();
    std::size_t spared = 0;
    std::string failures;
    for (const conformance::Case& each : suite.cases) {
        if (each.needs_exact && !exact) {
            ++spared;
            continue;
        }
        subject.progress().say(fmt::format("in the case \"{}\"", each.name));
        try {
            each.run([&](std::string_view scene) {
                return subject.options_for(parse_scene(scene, "the case's scene", "."));
            });
        } catch (const std::exception& error) {
            failures +=
                fmt::format("{}{}: {}", failures.empty() ? "" : "\n", each.name, error.what());
        }
    }
    if (!failures.empty()) {
        return {.status = Status::failed, .detail = failures};
    }
    return {.detail = fmt::format(
                "{} cases{}", suite.cases.size() - spared,
                spared == 0 ? "" : fmt::format("; an inexact module is spared {} more", spared))};
}

Findings perform(const std::string& task, const Request& request, Progress& progress) {
    progress.say("while it loaded");
    if (task == check::descriptor) {
        return check_descriptor(request);
    }
    Subject subject(request, progress);
    const std::map<std::string_view, std::function<Findings(Subject&)>> functions{
        {check::exports, check_exports}, {check::imports, check_imports},
        {check::start, check_start},     {check::run, check_run},
        {gates_task, check_gates},       {check::float_mode, check_float_mode},
        {check::unload, check_unload},   {check::restart, check_restart},
        {check::reload, check_reload},   {check::two_instances, check_two_instances}};
    if (functions.contains(task)) {
        return functions.at(task)(subject);
    }
    for (const conformance::Suite& suite : conformance::suites()) {
        if (check_name(suite) == task) {
            return {put_suite(suite, subject)};
        }
    }
    throw Error(fmt::format("there is no check \"{}\"", task));
}

} // namespace

void serve_check(const WorkerTask& task, const Request& request) {
    if (!task.gate.starts_with(task_prefix)) {
        Progress unheard;
        const Subject subject(request, unheard);
        serve_gate(task, subject.options_for_gates());
        return;
    }
    // What a worker that crashes leaves behind then goes with the shared folder.
    setenv("TMPDIR", task.folder.c_str(), 1);

    const std::string name = task.gate.substr(task_prefix.size());
    const Link link(task.descriptor);
    Progress progress(link);
    try {
        for (const Finding& finding : perform(name, request, progress)) {
            link.send(Signal::finding,
                      to_json(Value::Table{{"check", finding.check.empty() ? name : finding.check},
                                           {"status", static_cast<unsigned>(finding.status)},
                                           {"detail", finding.detail},
                                           {"facts", finding.facts}}));
        }
        link.send(Signal::conclude);
    } catch (const std::exception& error) {
        link.send(Signal::fault, error.what());
    }
}

} // namespace orrery::plugin_check
