// The first byte of an input says what the rest is, and where it goes. See `Way`.
#include "tests/fuzz/fuzz.hpp"
#include "tests/services/timeline/container.hpp"
#include "tests/services/timeline/stage.hpp"

#include "kernel/files.hpp"
#include "reflection/json.hpp"
#include "timeline/save.hpp"
#include "timeline/stored_command.hpp"
#include "timeline/world_capture.hpp"
#include "timeline/world_load.hpp"

namespace orrery::fuzzing {
namespace {

enum class Way : std::uint8_t {
    file,    ///< A whole file, which is only decoded.
    running, ///< Records, to be sealed and hashed, and loaded into an engine that then runs.
    as_data, ///< Records, to be sealed, and opened under their own schemas.
    count
};

constexpr std::string_view scene = R"(
    actions.jump = ["key:space"]
    entity = [
        { name = "floor", collider = { shape = "box", half_extents = [5, 0.5, 5] } },
        { name = "box", transform.position.y = 1, body = {}, collider.shape = "box" },
        { name = "flag", parent = "box", script = { file = "count.lua", vars.path = [1, 2.5] } },
        { name = "gone" }]
)";

Engine& fresh_engine() {
    static const ScratchFolder folder;
    static test::Stage stage = [] {
        replace_file(folder.path() / "count.lua",
                     "return { tick = function(self) self.vars.n = #self.vars.path end }");
        return test::Stage({.scene = parse_scene(scene, "fuzz.toml", folder.path())});
    }();
    return stage.fresh();
}

template <class Body> bool succeeds(const Body& body) {
    try {
        body();
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// A load compares hashes last, so one that fails only there leaves the right ones to be read.
void put_hashes_right(stored::World& world) {
    Engine& engine = fresh_engine();
    succeeds([&] { load_world(engine, world); });
    for (stored::World::Table& table : *world.mutable_tables()) {
        if (const orr_table id = engine.reader().find_table(table.schema().name()).id; id != 0) {
            table.set_hash(engine.control().hash_blocks(id));
        }
    }
}

void load_and_run(Save save) {
    put_hashes_right(save.world);
    Engine& engine = fresh_engine();
    const std::uint64_t before = engine.hash();
    try {
        load_save(engine, save);
    } catch (const Fault&) {
        return; // It was loaded, and a system that observes it failed.
    } catch (const Error&) {
        require(engine.hash() == before, "a save that is refused leaves the world as it was");
        return;
    }

    const std::uint64_t loaded = engine.hash();
    load_save(engine, decode_save(encode_save({save.manifest, capture_world(engine)})));
    require(engine.hash() == loaded, "a world that was loaded can be saved and loaded again");
    succeeds([&] {
        engine.step();
        engine.step();
    });
}

void read_as_data(const stored::World& world) {
    std::unique_ptr<Engine> engine;
    if (!succeeds([&] { engine = open_as_data(world); })) {
        return;
    }
    const WorldReader reader = engine->reader();
    for (const TableInfo& table : reader.tables()) {
        int rows = 0;
        reader.each_row({table}, 0, [&](std::uint32_t row) {
            succeeds([&] {
                to_json(
                    read_place(reader.world(), whole_row(*table.schema), reader.row(table, row)));
            });
            return ++rows < 100;
        });
    }
}

} // namespace

void fuzz(std::string_view input) {
    if (input.empty()) {
        return;
    }
    const auto way =
        static_cast<Way>(static_cast<std::uint8_t>(input[0]) % static_cast<int>(Way::count));
    input.remove_prefix(1);
    Save save;
    if (!succeeds([&] {
            save = way == Way::file ? decode_save(input)
                                    : decode_save(test::sealed(FileKind::save, input));
        })) {
        return;
    }
    if (way == Way::running) {
        load_and_run(std::move(save));
    } else if (way == Way::as_data) {
        read_as_data(save.world);
    }
}

std::vector<std::string> seeds() {
    Engine& engine = fresh_engine();
    engine.submit(DespawnEntity{"gone"});
    engine.submit(SetAction{"jump", 0, 1});
    while (engine.tick() < 5) {
        engine.step();
    }
    Save save = make_save(engine);
    to_stored({6, SetValues{{{"box/velocity.linear", Value::List{1, 2, 3}}}}},
              *save.manifest.add_script());
    // With another version, a module's library is not read for its hash on each load.
    for (stored::Manifest::Module& module : *save.manifest.mutable_modules()) {
        module.clear_version();
    }

    const std::string file = encode_save(save);
    load_save(fresh_engine(), decode_save(file));
    std::vector<std::string> inputs{static_cast<char>(Way::file) + file,
                                    static_cast<char>(Way::running) + test::unsealed(file),
                                    static_cast<char>(Way::as_data) + test::unsealed(file)};
    for (const std::string& kept : files_below("tests/compatibility", ".orsave")) {
        inputs.push_back(static_cast<char>(Way::as_data) + test::unsealed(kept));
    }
    return inputs;
}

} // namespace orrery::fuzzing
