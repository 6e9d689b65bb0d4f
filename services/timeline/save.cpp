#include "save.hpp"

#include "manifest.hpp"
#include "stored_command.hpp"
#include "world_capture.hpp"
#include "world_load.hpp"

#include "kernel/files.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

namespace fs = std::filesystem;

constexpr const char* cut_short = "it is cut short, as by a copy that did not finish";

/// No run comes near it, and sums of ticks stay far from overflowing.
constexpr std::uint64_t last_stored_tick = std::uint64_t{1} << 48U;

Script script_of(const stored::Manifest& manifest) {
    Script script;
    for (const stored::Entry& entry : manifest.script()) {
        script.push_back(from_stored(entry));
    }
    if (!std::ranges::is_sorted(script, {}, &Journal::Entry::tick)) {
        throw Error("its scripted commands are out of order");
    }
    return script;
}

void log_changes(Engine& engine, const stored::Manifest& manifest) {
    for (const Drift& change : changes_since(manifest, engine)) {
        if (change.matters) {
            engine.kernel().log.write(LogLevel::warning, "",
                                      "since the world was stored: " + describe(change));
        }
    }
}

Scene scene_of(const stored::Manifest& manifest, const fs::path& file) {
    Scene scene{.name = file.string(), .folder = file.parent_path()};
    scene.assets = roots_of(manifest, scene.folder);
    for (const stored::Manifest::Action& action : manifest.actions()) {
        std::vector<Mention>& bindings = scene.actions[action.name()];
        for (const std::string& binding : action.bindings()) {
            bindings.push_back({binding, scene.name});
        }
    }
    return scene;
}

} // namespace

Save make_save(const Engine& engine, const fs::path& folder) {
    stored::World world = capture_world(engine);
    Save save{make_manifest(engine, folder), std::move(world)};
    for (const Journal::Entry& entry : engine.lasting_script()) {
        if (entry.tick > engine.tick()) {
            to_stored(entry, *save.manifest.add_script());
        }
    }
    return save;
}

void write_start(Save save, RecordWriter& writer, RecordRoom& room) {
    stored::Record record;
    *record.mutable_manifest() = std::move(save.manifest);
    writer.add(record, room);
    *record.mutable_world() = std::move(save.world);
    about("the world", [&] { writer.add(record, room); });
}

std::string encode_save(Save save, RecordRoom room) {
    RecordWriter writer(FileKind::save);
    write_start(std::move(save), writer, room);
    stored::Record record;
    record.mutable_end();
    writer.add(record, room);
    return writer.take();
}

Save read_start(RecordReader& reader, RecordRoom& room) {
    stored::Record manifest;
    stored::Record world;
    if (!reader.next(manifest, room) || !reader.next(world, room)) {
        throw Error(cut_short);
    }
    if (!manifest.has_manifest() || !world.has_world()) {
        throw Error("it does not start with a manifest and a world");
    }
    check_manifest(manifest.manifest());
    if (world.world().tick() > last_stored_tick) {
        throw Error(fmt::format("its tick is past the limit of {}", last_stored_tick));
    }
    return {std::move(*manifest.mutable_manifest()), std::move(*world.mutable_world()),
            reader.version()};
}

stored::Record read_record(stored::Record::KindCase kind, RecordReader& reader, RecordRoom& room) {
    stored::Record record;
    while (record.kind_case() == stored::Record::KIND_NOT_SET) {
        if (!reader.next(record, room)) {
            throw Error(cut_short);
        }
    }
    if (record.kind_case() != kind) {
        throw Error("it is damaged: a record is out of place");
    }
    return record;
}

Save decode_save(std::string_view bytes, RecordRoom room) {
    RecordReader reader(bytes, FileKind::save);
    Save save = read_start(reader, room);
    stored::Record record = read_record(stored::Record::kEnd, reader, room);
    if (reader.next(record, room) || reader.was_cut()) {
        throw Error("it is damaged: there is more after its end");
    }
    return save;
}

void write_save(const Engine& engine, const fs::path& file) {
    replace_file(file, encode_save(make_save(engine, fs::absolute(file).parent_path())));
}

Save read_save(const fs::path& file) {
    const std::string bytes = read_stored_file(file);
    return about(file.string(), [&] { return decode_save(bytes); });
}

EngineOptions options_for_save(std::shared_ptr<const Save> save, const fs::path& file) {
    EngineOptions options{.scene = scene_of(save->manifest, file),
                          .script = about(file.string(), [&] { return script_of(save->manifest); }),
                          .saved_modules = std::vector<ModuleRole>()};
    for (const stored::Manifest::Module& module : save->manifest.modules()) {
        options.saved_modules->push_back({module.name(), module.role(), module.file()});
    }
    options.load = [save = std::move(save), file](Engine& engine) {
        about(file.string(), [&] { load_world(engine, save->world); });
        engine.start_linked_modules();
        log_changes(engine, save->manifest);
    };
    return options;
}

void load_save(Engine& engine, const Save& save) {
    for (const stored::Manifest::Module& module : save.manifest.modules()) {
        const bool role_is_filled = std::ranges::find(engine.roles(), module.role(),
                                                      &ModuleRole::role) != engine.roles().end();
        if (engine.modules().find(module.name()) == nullptr && !role_is_filled) {
            throw Error(fmt::format(
                "it needs the module \"{}\", which this host does not run; start a host "
                "from the save, or with --plugin {}",
                module.name(), module.name()));
        }
    }
    engine.replace_world(
        [&](Engine& target) {
            load_world(target, save.world);
            target.start_linked_modules();
        },
        script_of(save.manifest));
    engine.add_actions(scene_of(save.manifest, "the save"));
    log_changes(engine, save.manifest);
}

} // namespace orrery
