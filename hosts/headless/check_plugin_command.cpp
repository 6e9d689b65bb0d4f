#include "subcommands.hpp"

#include "engine/module_location.hpp"
#include "graphics/offscreen_context.hpp"
#include "launch/scene_options.hpp"
#include "plugin_check/check_plugin.hpp"
#include "program/stop_signal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

namespace orrery {
namespace {

namespace fs = std::filesystem;
using plugin_check::Status;

constexpr std::uint64_t usual_check_ticks = 120;
constexpr std::uint64_t usual_time_limit = 60;

struct PluginCheckRequest {
    std::string plugin;
    std::string scene;
    std::optional<std::uint64_t> ticks;
    std::optional<std::uint64_t> time_limit;
    ModuleOptions modules;
    std::vector<std::string> arguments;
};

plugin_check::Request request_for(const PluginCheckRequest& options, const orr_gl& context) {
    const fs::path scene = options.scene.empty() ? fs::path() : find_scene(options.scene);
    const fs::path plugin =
        locate_module(options.plugin, is_module_path(options.plugin) ? "" : scene.parent_path());
    return {.plugin = fs::absolute(plugin).lexically_normal(),
            .scene = scene,
            .ticks = options.ticks.value_or(usual_check_ticks),
            .time_limit = std::chrono::seconds(options.time_limit.value_or(usual_time_limit)),
            .arguments = options.arguments,
            .lay_over =
                [&options, &context](EngineOptions engine) {
                    engine.interfaces.emplace(ORR_GL_ID, &context);
                    return options.modules.laid_over(std::move(engine));
                },
            .context = &context};
}

/// A mistake on the command line is bad input, and no finding against the plugin.
void check_usage(const plugin_check::Request& request) {
    const fs::path folder = request.scene.parent_path();
    if (!request.scene.empty()) {
        read_scene(request.scene, {scene_folder()});
    }
    const Scene added = request.lay_over({}).scene;
    std::vector<Mention> modules = added.plugins;
    for (const auto& [role, module] : added.uses) {
        if (module.text != "none") {
            modules.push_back(module);
        }
    }
    for (const Mention& module : modules) {
        about(module.where, [&] { return locate_module(module.text, folder); });
    }
}

const char* status_name(Status status) {
    if (status == Status::passed) {
        return "ok";
    }
    return status == Status::failed ? "failed" : "skipped";
}

Value to_value(const plugin_check::CheckResult& result) {
    const bool failed = result.status == Status::failed;
    Value value = Value::Table{{"name", result.name},
                               {"status", status_name(result.status)},
                               {"claim", result.claim},
                               {"detail", result.detail},
                               {"advice", failed ? Value(result.advice) : Value()},
                               {"divergence", Value()}};
    if (const auto* facts = result.facts.as<Value::Table>()) {
        for (const auto& [key, fact] : *facts) {
            value.set(key, fact);
        }
    }
    return value;
}

std::vector<std::string> line_for(const plugin_check::CheckResult& result) {
    if (result.status == Status::failed) {
        return {"FAIL", result.name, "see below"};
    }
    if (result.status != Status::passed) {
        return {"skip", result.name, result.detail};
    }
    return {"ok", result.name,
            result.detail.empty() ? result.claim
                                  : fmt::format("{} ({})", result.claim, result.detail)};
}

Outcome report(const fs::path& plugin, const std::vector<plugin_check::CheckResult>& results,
               const Output& output) {
    Value::List checks;
    std::vector<std::vector<std::string>> lines;
    std::string failures;
    for (const plugin_check::CheckResult& result : results) {
        checks.push_back(to_value(result));
        lines.push_back(line_for(result));
        if (result.status == Status::failed) {
            failures += fmt::format("{}: {}\n{}\n\n", result.name, result.detail, result.advice);
        }
    }
    const auto passed =
        std::ranges::count(results, Status::passed, &plugin_check::CheckResult::status);
    const auto failed =
        std::ranges::count(results, Status::failed, &plugin_check::CheckResult::status);
    output.print(Value::Table{{"ok", failed == 0}, {"plugin", plugin.string()}, {"checks", checks}},
                 fmt::format("{}\n{}{}: {} passed, {} failed, {} skipped", as_columns(lines),
                             failures, plugin.filename().string(), passed, failed,
                             std::ssize(results) - passed - failed));
    return failed == 0 ? Outcome::success : Outcome::check_failed;
}

Outcome check(const PluginCheckRequest& options, const Output& output) {
    OffscreenContext context;
    const plugin_check::Request request = request_for(options, context.abi());
    if (const std::optional<WorkerTask> task = WorkerTask::of_this_process()) {
        plugin_check::serve_check(*task, request);
        return Outcome::success;
    }
    check_usage(request);
    catch_stop_signals();
    // The audio suite compares mixes, which a user's own settings for OpenAL would change.
    setenv("ALSOFT_CONF", (scene_folder().parent_path() / "mix.conf").c_str(), 1);
    const auto stop_if_asked = [] {
        if (stop_requested()) {
            throw Interrupted("interrupted");
        }
    };
    return report(request.plugin, plugin_check::check_plugin(request, stop_if_asked), output);
}

} // namespace

Subcommand add_check_plugin_command(CommandLine& program,
                                    const std::vector<std::string>& arguments) {
    const auto options =
        std::make_shared<PluginCheckRequest>(PluginCheckRequest{.arguments = arguments});
    CommandLine line = program.subcommand("check-plugin", "Check a plugin against the rules");
    line.required("PLUGIN", options->plugin, "A library's or a script's path, or a module's name");
    line.option("--scene", "SCENE", options->scene,
                "The scene to run; by default the one of the plugin's name, or one made for it");
    line.option("--ticks", "N", options->ticks, "How many ticks to run; 120 by default", 2,
                INT64_MAX);
    line.option("--time-limit", "SECONDS", options->time_limit,
                "How long one system or step may take before it counts as hung; 60 by default", 1,
                86400);
    options->modules.add_to(line);
    return {line, [options](const Output& output) { return check(*options, output); }};
}

} // namespace orrery
