// A small streamed world, whose observer "eye" the tests move by hand.
#pragma once

#include "support/files.hpp"
#include "support/test_engine.hpp"

#include "reflection/json.hpp"

#include <orrery/components/physics.hpp>
#include <orrery/components/streaming.hpp>

#include <gmock/gmock.h>

#include <set>

namespace orrery::test {

/// Chunks are 16 m wide. The eye starts in the middle of chunk (0, 0), and sees nine.
inline const std::string bare_hills = R"(
    seed = 5
    [settings.streaming]
    chunk_size = 16
    ground = "recipe:noise_heights?x={x}&z={z}&size={size}&seed={seed}&cells=8&wavelength=40&amplitude=4"
    [[entity]]
    name = "eye"
    transform.position = [8, 0, 8]
    observer = { reach = 12, margin = 4 }
)";

inline const std::string wooded_hills = bare_hills + R"(
    [[entity]]
    name = "woods"
    scatter = { file = "tree.toml", count = 3, min_scale = 0.5, max_scale = 2 }
)";

struct Country {
    explicit Country(const std::string& scene, const std::vector<const orr_module*>& modules = {})
        : engine(options(scene, modules)) {}

    EngineOptions options(const std::string& scene, const std::vector<const orr_module*>& modules) {
        folder.write("tree.toml", R"(
            [[entity]]
            name = "trunk"
            transform = {}
            collider = { shape = "capsule", radius = 0.2 }
            [[entity]]
            parent = "trunk"
            transform.position.y = 2
            model.color = [0, 1, 0]
        )");
        folder.write("fish.toml", R"(
            [[entity]]
            name = "fish"
            transform = {}
            [[entity]]
            parent = "fish"
        )");
        folder.write("pond.toml", R"(
            [[entity]]
            transform = {}
            fold = { file = "fish.toml", count = 7, distance = 10, margin = 2, spread = [2, 0, 1] }
        )");
        folder.write("yard.toml", R"(
            [[entity]]
            name = "floor"
            transform.position.y = -0.5
            collider = { shape = "box", half_extents = [8, 0.5, 8] }
            [[entity]]
            name = "post"
            transform.position = [3, 1, 0]
            [[entity]]
            name = "sign"
            transform.position = [9, 1, 0]
        )");
        folder.write("crypt.toml", R"(
            [[entity]]
            name = "crypt"
            tile_level = { map = "recipe:rooms?columns=12&rows=12", cell_size = 0.5 }
        )");
        EngineOptions options = options_for(scene);
        options.scene.folder = folder.path();
        options.modules = modules;
        return options;
    }

    /// Puts the eye there, and makes a tick.
    void go(double x, double z = 8) {
        set(engine,
            "eye/transform.position=[" + std::to_string(x) + ", 0, " + std::to_string(z) + ']');
        engine.step();
    }

    void leave_and_return() {
        go(500);
        go(8);
    }

    template <class T> [[nodiscard]] const T* find(Entity entity) const {
        return Read<T>(engine.world()).find(entity);
    }

    template <class T> [[nodiscard]] std::vector<Entity> all() const {
        std::vector<Entity> all;
        Read<T>(engine.world()).each([&](std::uint32_t slot, const T&) {
            all.push_back(engine.world().entity_at(slot));
        });
        return all;
    }

    /// Those that chunk (0, 0) made with a collider of that shape.
    [[nodiscard]] std::vector<Entity> at_home(Shape shape) const {
        std::vector<Entity> found = all<ChunkMember>();
        std::erase_if(found, [&](Entity entity) {
            const auto* member = find<ChunkMember>(entity);
            const auto* collider = find<Collider>(entity);
            return member->x != 0 || member->z != 0 || collider == nullptr ||
                   collider->shape != shape;
        });
        return found;
    }

    [[nodiscard]] std::uint32_t rows(std::string_view table) const {
        const orr_state& state = engine.world().abi();
        return state.row_count(&state, engine.reader().table(table).id);
    }

    /// Every component of every entity of the chunks, as the inspector shows them, without ids.
    [[nodiscard]] std::multiset<std::string> contents() const {
        std::multiset<std::string> contents;
        for (const Entity entity : all<ChunkMember>()) {
            std::string text;
            const Value components = engine.reader().components_of(entity);
            for (const auto& [name, value] : *components.as<Value::Table>()) {
                if (name == "parent") {
                    const Entity parent = find<Parent>(entity)->entity;
                    text += " below " + to_json(engine.get(to_string(parent) + "/transform"));
                } else if (name != "chunk_member" && name != "entity") {
                    text += ' ' + name + to_json(value);
                }
            }
            contents.insert(text);
        }
        return contents;
    }

    TemporaryFolder folder;
    Engine engine;
};

} // namespace orrery::test
