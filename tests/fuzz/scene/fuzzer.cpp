// Reads a scene with its includes and prefabs, makes its world, and edits its document.
//
// An input is up to four files, parted by lines of "#---".
#include "tests/fuzz/fuzz.hpp"
#include "tests/services/scene/rope.hpp"

#include "engine/engine.hpp"
#include "engine/scene_builder.hpp"
#include "scene/scene_document.hpp"

#include <algorithm>
#include <array>
#include <fstream>

namespace orrery::fuzzing {
namespace {

constexpr std::string_view file_separator = "\n#---\n";
constexpr std::array<std::string_view, 4> file_names{"main.toml", "a.toml", "b.toml", "sub/c.toml"};

/// A scene may be far larger, but then takes seconds.
constexpr std::size_t most_instances = 24;
constexpr std::size_t most_entities_made = 2000;

std::size_t occurrences(std::string_view text, std::string_view word) {
    std::size_t count = 0;
    for (std::size_t at = text.find(word); at < text.size(); at = text.find(word, at + 1)) {
        ++count;
    }
    return count;
}

/// Whether the file would make a root of a folder that is not the fuzzer's.
bool reaches_outside(std::string_view content) {
    try {
        const Value document = parse_toml(content, "");
        const std::string assets =
            document.find("assets") != nullptr ? to_text(*document.find("assets")) : "";
        return assets.find_first_of("/\\") < assets.size() || occurrences(assets, "..") != 0;
    } catch (const Error&) {
        return false;
    }
}

/// A folder, and one engine whose empty world each scene fills in turn.
class Stage {
public:
    Stage() {
        std::filesystem::create_directory(folder() / "sub");
        put("post.glb", "");
        static_cast<void>(engine_.world().table<test::Rope>());
        empty_ = engine_.snapshot();
        vocabulary_ = SceneVocabulary(engine_.reader());
    }

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }
    [[nodiscard]] const SceneVocabulary& vocabulary() const { return vocabulary_; }

    void put(std::string_view name, std::string_view content) const {
        std::ofstream(folder() / name, std::ios::binary) << content;
    }

    /// The hash of its world; none if it is refused.
    std::optional<std::uint64_t> hash_of(const Scene& scene) {
        const auto name_file = [this](std::string_view typed) {
            return engine_.kernel().roots.name_for(typed, folder());
        };
        // A step frees the texts that the last scene stored.
        engine_.restore(empty_);
        engine_.step();
        engine_.restore(empty_);
        try {
            build_scene(scene, {engine_.world(), engine_.control(), nullptr, name_file,
                                &engine_.kernel(), [] {}});
        } catch (const Error&) {
            return std::nullopt;
        }
        engine_.control().validate();
        return engine_.hash();
    }

private:
    ScratchFolder folder_;
    Engine engine_{{.scene = parse_scene("use = { physics = 'none', animation = 'none' }",
                                         "empty.toml", folder_.path()),
                    .threads = 1}};
    Engine::Snapshot empty_;
    SceneVocabulary vocabulary_;
};

/// An edit is refused and changes nothing, or leaves a text that says what the document holds.
void try_edit(SceneDocument& document, const std::function<void()>& edit) {
    const std::string before = document.text();
    try {
        edit();
    } catch (const Error&) {
        require(document.text() == before, "an edit that is refused changes nothing");
        return;
    }
    const SceneDocument again(document.text(), "again.toml", ".");
    require(again.entry_count() == document.entry_count(), "the text has the document's entities");
    for (std::size_t entry = 0; entry < again.entry_count(); ++entry) {
        require(identical(again.entry(entry), document.entry(entry)),
                "the text has each entity as the document does");
    }
}

void edit_all_over(SceneDocument document) {
    try_edit(document, [&] { document.set_top("seed", 3); });
    try_edit(document, [&] { document.set_top("settings.physics.gravity.y", -1.5); });
    try_edit(document, [&] { document.set_top("actions.jump", Value::List{"key:j"}); });
    try_edit(document, [&] { document.add(Value::Table{{"name", "added"}}); });
    try_edit(document, [&] { document.set({0}, "transform.position.y", 2.5); });
    try_edit(document, [&] { document.set({0}, "rope.knots[0].mass", 3); });
    try_edit(document, [&] { document.set({0, "bulb"}, "collider.radius", 2); });
    try_edit(document, [&] { document.remove({0}, "collider.radius"); });
    try_edit(document, [&] { document.revert({0}, "collider"); });
    try_edit(document, [&] { document.rename(0, "first \"one\""); });
    try_edit(document, [&] { document.set_parent({1}, EntityKey{0}); });
    try_edit(document, [&] { document.duplicate(0); });
    try_edit(document, [&] { document.erase(0); });
    try_edit(document, [&] { document.remove_top("settings.physics"); });
    try_edit(document, [&] { document.remove_top("input"); });
}

/// For a scene that is sound, so nothing here may throw.
void write_back(Stage& stage, std::string_view text, std::uint64_t hash) {
    SceneDocument document(text, "main.toml", stage.folder());
    document.set_vocabulary(stage.vocabulary());
    const Scene tidy = parse_scene(document.tidy_text(), "main.toml", stage.folder());
    require(stage.hash_of(tidy) == hash, "the tidy text gives the same world");

    const std::size_t added = document.add(Value::Table{});
    document.set({0}, "unheard_of.field", 1);
    document.remove({0}, "unheard_of");
    document.erase(added);
    require(stage.hash_of(document.scene()) == hash, "edits and their reverses keep the world");
}

void read_and_edit(Stage& stage, std::string_view text) {
    std::optional<Scene> scene;
    std::optional<SceneDocument> document;
    try {
        document.emplace(text, "main.toml", stage.folder());
        scene = parse_scene(text, "main.toml", stage.folder());
    } catch (const Error&) {
        scene.reset();
    }

    if (scene && scene->entities.size() > most_entities_made) {
        return;
    }
    if (const std::optional<std::uint64_t> hash = scene ? stage.hash_of(*scene) : std::nullopt) {
        write_back(stage, text, *hash);
    }
    if (document) {
        document->set_vocabulary(stage.vocabulary());
        edit_all_over(*document);
    }
}

} // namespace

void fuzz(std::string_view input) {
    static Stage stage;
    if (occurrences(input, "prefab") > most_instances) {
        return;
    }
    std::array<std::string_view, file_names.size()> files;
    for (std::string_view& file : files) {
        file = input.substr(0, input.find(file_separator));
        input.remove_prefix(std::min(file.size() + file_separator.size(), input.size()));
    }
    if (std::ranges::any_of(files, reaches_outside)) {
        return;
    }
    for (std::size_t index = 1; index < files.size(); ++index) {
        stage.put(file_names.at(index), files.at(index));
    }
    read_and_edit(stage, files.front());
}

std::vector<std::string> seeds() {
    std::vector<std::string> inputs = files_below("tests/fuzz/scene/seeds", ".toml");
    for (std::string& scene : files_below("examples", ".toml")) {
        if (scene.size() <= 2048) {
            inputs.push_back(std::move(scene));
        }
    }

    std::string utf16 = "\xff\xfe";
    for (const char letter : std::string_view("[[entity]]\r\nname = 'b\xe4ll'\r\n")) {
        utf16 += {letter, '\0'};
    }
    inputs.push_back(utf16);

    // The reader takes a scene with this many entities in two parts.
    std::string crowd = "\xef\xbb\xbf";
    for (int count = 0; count < 257; ++count) {
        crowd += "[[entity]]\n";
    }
    inputs.push_back(crowd + "[actions]\n[entity.body]\n");
    return inputs;
}

} // namespace orrery::fuzzing
