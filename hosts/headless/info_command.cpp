#include "mismatch_info.hpp"
#include "model_info.hpp"
#include "plugin_info.hpp"
#include "sound_info.hpp"
#include "subcommands.hpp"

#include "engine/module_location.hpp"
#include "kernel/files.hpp"
#include "timeline/recording.hpp"
#include "timeline/world_load.hpp"

#include <fmt/core.h>

#include <memory>

namespace orrery {
namespace {

Value describe_world(const Save& save, std::string_view kind) {
    const std::unique_ptr<Engine> world = open_as_data(save.world);
    Value::List modules;
    for (const stored::Manifest::Module& module : save.manifest.modules()) {
        modules.emplace_back(Value::Table{{"name", module.name()},
                                          {"version", module.version()},
                                          {"behaviour", module.behaviour()}});
    }
    Value::List assets;
    for (const stored::Manifest::Asset& asset : save.manifest.assets()) {
        assets.emplace_back(
            Value::Table{{"name", asset.name()}, {"hash", hash_text(asset.content_hash())}});
    }
    Value::List tables;
    const orr_state& state = world->world().abi();
    for (const stored::World::Table& table : save.world.tables()) {
        const std::string& name = table.schema().name();
        tables.emplace_back(
            Value::Table{{"name", name},
                         {"rows", state.row_count(&state, world->reader().find_table(name).id)},
                         {"bytes", table.rows().size()}});
    }
    return Value::Table{{"kind", kind},
                        {"format", save.format},
                        {"scene", save.manifest.scene()},
                        {"build", save.manifest.build()},
                        {"processor", save.manifest.processor()},
                        {"seed", world->clock().seed},
                        {"tick_rate", world->clock().tick_rate},
                        {"tick", save.world.tick()},
                        {"hash", hash_text(save.world.hash())},
                        {"entities", world->entity_count()},
                        {"modules", modules},
                        {"assets", assets},
                        {"tables", tables}};
}

/// Its entities and tables are those of `keyframe_tick`, which is the last unless it was cut short.
Value describe_recording(const Recording& recording) {
    const Save& start = *recording.start();
    const auto newest = recording.newest_world();
    Value facts = describe_world({start.manifest, *newest, start.format}, "recording");
    facts.set("keyframe_tick", newest->tick());
    facts.set("tick", recording.last_tick());
    facts.set("hash", hash_text(recording.hash_at(recording.last_tick())));
    facts.set("first_tick", recording.first_tick());
    facts.set("ticks", recording.last_tick() - recording.first_tick());
    facts.set("commands", recording.commands().size());
    facts.set("keyframes", recording.keyframe_count());
    facts.set("whole", recording.is_whole());
    facts.set("fault", recording.fault().empty() ? Value() : Value(recording.fault()));
    facts.set("failure", recording.failure().empty() ? Value() : Value(recording.failure()));
    return facts;
}

std::string plain(const Value& value) {
    return value.as<std::string>() != nullptr ? *value.as<std::string>() : to_text(value);
}

/// The single facts as two columns, then a table for each list.
std::string as_text(const Value& facts) {
    std::vector<std::vector<std::string>> singles;
    std::string lists;
    for (const auto& [key, value] : *facts.as<Value::Table>()) {
        const auto* list = value.as<Value::List>();
        if (list == nullptr) {
            singles.push_back({key, plain(value)});
            continue;
        }
        std::vector<std::vector<std::string>> rows(1);
        for (const Value& item : *list) {
            rows.front().clear();
            rows.emplace_back();
            for (const auto& [column, cell] : *item.as<Value::Table>()) {
                rows.front().push_back(column == "name" ? key : column);
                rows.back().push_back(plain(cell));
            }
        }
        lists += list->empty() ? "" : '\n' + as_columns(rows);
    }
    return as_columns(singles) + lists;
}

/// The text has the long list of nodes only if they are posed.
Outcome show_model(const std::string& file, const ModelOptions& options, const Output& output) {
    const Value facts = describe_model(file, options);
    Value shown = facts;
    if (options.clip.empty()) {
        shown.set("nodes", facts.find("nodes")->as<Value::List>()->size());
    }
    output.print(facts, as_text(shown));
    return Outcome::success;
}

Outcome show_plugin(const std::string& file, const Output& output) {
    const Value facts = describe_plugin(file);
    output.print(facts, plugin_text(facts));
    return Outcome::success;
}

/// So that a file which is not there is not called one of an unknown kind.
void check_readable(const std::string& file) {
    std::error_code problem;
    (void)std::filesystem::file_size(file, problem);
    if (problem) {
        throw Error(fmt::format("cannot read {}: {}", file, problem.message()));
    }
}

Value describe_stored(const std::string& file, FileKind kind) {
    std::string bytes = read_stored_file(file);
    return about(file, [&] {
        if (kind == FileKind::mismatch) {
            return describe_mismatch(decode_mismatch(bytes));
        }
        return kind == FileKind::save ? describe_world(decode_save(bytes), "save")
                                      : describe_recording(Recording(std::move(bytes)));
    });
}

Outcome show_info(const std::string& file, const ModelOptions& options, const Output& output) {
    const bool is_recipe = file.starts_with(recipe_prefix);
    if (!is_recipe) {
        check_readable(file);
    }
    if (is_model(file)) {
        return show_model(file, options, output);
    }
    if (!options.clip.empty() || !options.time.empty()) {
        throw Error(fmt::format("--clip and --time need a model, and {} is none", file));
    }
    const std::optional<FileKind> kind = is_recipe ? std::nullopt : kind_of_file(file);
    if (kind || is_sound(file)) {
        const Value facts = kind ? describe_stored(file, *kind) : describe_sound(file);
        output.print(facts, as_text(facts));
        return Outcome::success;
    }
    if (!is_recipe && (file.ends_with(".so") || has_maker(file))) {
        return show_plugin(file, output);
    }
    throw Error(
        fmt::format("{} is not a model, a sound, a save or a recording, nor a plugin", file));
}

} // namespace

Subcommand add_info_command(CommandLine& program) {
    const auto file = std::make_shared<std::string>();
    const auto model = std::make_shared<ModelOptions>();
    CommandLine line =
        program.subcommand("info", "Describe a model, a sound, a save, a recording or a plugin");
    line.required("FILE", *file, "The file");
    line.option("--clip", "INDEX", model->clip, "Pose the model by this clip; a name does too");
    line.option("--time", "SECONDS", model->time, "How far into the clip; 0 by default");
    line.option("--assets", "DIR", model->assets, "One more folder that a model may link to");
    return {line, [file, model](const Output& output) { return show_info(*file, *model, output); }};
}

} // namespace orrery
