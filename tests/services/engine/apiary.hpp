// An engine with the test plugin "hive", in a folder where a test can replace its file.
#pragma once

#include "support/files.hpp"
#include "support/test_engine.hpp"

#include <string>

namespace orrery::test {

inline const std::string hive_scene = R"(
    plugins = ["hive"]
    actions.rest = []
    [[entity]]
    name = "maya"
    bee.pace = 2
    [[entity]]
    name = "ball"
    transform.position = [0, 2, 0]
    body = {}
    collider.restitution = 0.5
    [[entity]]
    transform.position = [0, -1, 0]
    collider = { shape = "box", half_extents = [9, 1, 9] }
)";

class HiveFolder : public TemporaryFolder {
public:
    explicit HiveFolder(const std::string& build = "first") { install(build); }

    /// Overwrites the file in place, as some linkers do.
    void install(const std::string& build) const {
        write("hive.so", read_file(test_module("hive_" + build)));
    }

    [[nodiscard]] EngineOptions options() const {
        return {.scene = parse_scene(hive_scene, "hive.toml", path()),
                .threads = 1,
                .copies_modules = true};
    }
};

} // namespace orrery::test
