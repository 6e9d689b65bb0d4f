#include "support/files.hpp"
#include "support/test_engine.hpp"

#include "scene/scene_document.hpp"
#include "scene/toml_patch.hpp"
#include "scene/toml_writer.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

namespace orrery::test {
namespace {

using testing::HasSubstr;

Value typed(std::string_view text) {
    return parse_value(text);
}

/// The lines that went, after "-", then those that came, after "+", between the first and the last
/// that differ.
std::string difference(const std::string& before, const std::string& after) {
    const auto lines_of = [](const std::string& text) {
        std::vector<std::string> lines;
        for (std::size_t at = 0; at < text.size(); at += lines.back().size()) {
            lines.push_back(text.substr(at, text.find('\n', at) + 1 - at));
        }
        return lines;
    };
    std::vector<std::string> went = lines_of(before);
    std::vector<std::string> came = lines_of(after);
    const auto [first_old, first_new] = std::ranges::mismatch(went, came);
    went.erase(went.begin(), first_old);
    came.erase(came.begin(), first_new);
    while (!went.empty() && !came.empty() && went.back() == came.back()) {
        went.pop_back();
        came.pop_back();
    }
    std::string text;
    for (const std::string& line : went) {
        text += '-' + line;
    }
    for (const std::string& line : came) {
        text += '+' + line;
    }
    return text;
}

constexpr std::string_view yard = R"(# A yard.
seed = 7

[settings.physics]
substeps = 8 # For the stack.

# The ground.
[[entity]]
name = "floor"
transform = { position = [0.0, -0.50, 0.0] } # Level with the door.
collider = {shape='box', half_extents = [10, 0.5, 10]}

# ---- Props ----

[[entity]]
name = "ball"
transform.euler_degrees = [0, 90, 0]
[entity.collider]
radius = 0.25

[[entity]]
name = "spot"
parent = "ball"
hud = { text = "ball" }

[[entity]]
name = "lamp"
prefab = "lamp.toml"

[[entity]]
joint = { body = "ball", base = "lamp.sign" }
)";

class Document : public testing::Test {
protected:
    Document() {
        folder.write("lamp.toml", R"([[entity]]
            name = "post"
            transform.position = [0, 1, 0]
            collider = { radius = 0.1, friction = 0.9 }
            [[entity]]
            name = "sign"
            transform.position = [1, 2, 0]
            body = {}
            collider = {})");
        document.set_vocabulary(SceneVocabulary(Engine(options_for("")).reader()));
    }

    /// What has changed since this was last asked.
    std::string change() {
        return difference(std::exchange(seen, document.text()), document.text());
    }

    [[nodiscard]] EntityKey named(std::string_view name, std::string child = "") const {
        return {document.find(name).value(), std::move(child)};
    }

    TemporaryFolder folder;
    SceneDocument document{yard, "yard.toml", folder.path()};
    std::string seen{yard};
};

TEST_F(Document, ChangesOnlyTheValueThatIsSet) {
    document.set(named("floor"), "collider.half_extents.x", 12.1F);
    EXPECT_EQ(change(), "-collider = {shape='box', half_extents = [10, 0.5, 10]}\n"
                        "+collider = {shape='box', half_extents = [12.1, 0.5, 10]}\n");
    document.set(named("floor"), "transform.scale", typed("[2, 2, 2]"));
    EXPECT_THAT(change(), testing::EndsWith("+transform = { position = [0.0, -0.50, 0.0], scale = "
                                            "[2, 2, 2] } # Level with the door.\n"));
    document.set(named("ball"), "collider.friction", 0.3F);
    EXPECT_EQ(change(), "+friction = 0.3\n");
    document.set(named("ball"), "transform.rotation", typed("[0, 1, 0, 0]"));
    EXPECT_EQ(change(),
              "-transform.euler_degrees = [0, 90, 0]\n+transform.rotation = [0, 1, 0, 0]\n");
    document.set(named("spot"), "transform", typed("{ scale = [1, 1, 1], position = [1, 2, 3] }"));
    EXPECT_EQ(change(), "+transform = { position = [1, 2, 3] }\n");
    EXPECT_THAT(seen, HasSubstr("parent = \"ball\"\ntransform = "));
}

TEST_F(Document, LeavesOutWhatIsImplied) {
    document.set(named("ball"), "collider.radius", 0.5);
    EXPECT_EQ(change(), "-radius = 0.25\n");
    document.remove(named("ball"), "collider");
    EXPECT_EQ(change(), "-[entity.collider]\n");
    document.remove(named("ball"), "transform.euler_degrees");
    EXPECT_EQ(change(), "-transform.euler_degrees = [0, 90, 0]\n+transform = {}\n");

    // An instance starts from its prefab, not from the defaults.
    document.set(named("lamp"), "collider.friction", 0.5F);
    EXPECT_EQ(change(), "+collider = { friction = 0.5 }\n");
    document.set(named("lamp"), "collider.friction", 0.9F);
    EXPECT_EQ(change(), "-collider = { friction = 0.5 }\n");
}

TEST_F(Document, OverridesRemovesAndRevertsAPrefabsEntities) {
    const EntityKey sign = key_of(document.scene(), 4).value();
    ASSERT_EQ(sign, named("lamp", "sign"));
    document.set(sign, "transform.position.y", 5);
    EXPECT_EQ(change(), "+children.sign = { transform = { position = { y = 5 } } }\n");
    document.remove(sign, "body");
    document.remove(named("lamp"), "collider.friction");
    EXPECT_THAT(change(), HasSubstr("+remove = [\"collider.friction\"]\n"));

    const Scene scene = document.scene();
    EXPECT_EQ(to_text(*scene.entities[4].find("transform")), "{ position = [1, 5, 0] }");
    EXPECT_EQ(scene.entities[4].find("body"), nullptr);
    EXPECT_EQ(to_text(*scene.entities[3].find("collider")), "{ radius = 0.1 }");

    document.revert(sign, "transform.position");
    document.revert(sign, "body");
    document.revert(named("lamp"), "collider");
    EXPECT_EQ(document.text(), yard);
}

TEST_F(Document, SetsAndRemovesWhatIsNoEntity) {
    document.set_top("settings.physics.substeps", 6);
    EXPECT_EQ(change(), "-substeps = 8 # For the stack.\n+substeps = 6 # For the stack.\n");
    document.set_top("plugins", typed("['spinner']"));
    EXPECT_EQ(change(), "+plugins = [\"spinner\"]\n");
    document.set_top("actions.jump", typed("['key:space']"));
    EXPECT_EQ(change(), "+[actions]\n+jump = [\"key:space\"]\n+\n");
    document.set_top("settings.audio.volume", 0.25F);
    EXPECT_EQ(change(), "+[settings.audio]\n+volume = 0.25\n+\n");
    for (const char* path : {"plugins", "actions.jump", "settings.audio"}) {
        document.remove_top(path);
    }
    document.set_top("settings.physics.substeps", 8);
    EXPECT_EQ(document.text(), yard);

    folder.write("moon.toml", "settings.physics.sleep = false");
    document.set_top("include", "moon.toml");
    change();
    document.set_top("settings.physics.sleep", true);
    EXPECT_EQ(change(), "+sleep = true\n");
}

TEST_F(Document, RenamesReferencesAndNoOtherText) {
    document.rename(named("ball").entry, "orb");
    document.rename(named("lamp").entry, "light");
    EXPECT_THAT(document.text(), HasSubstr("parent = \"orb\"\nhud = { text = \"ball\" }"));
    EXPECT_THAT(document.text(), HasSubstr(R"(joint = { body = "orb", base = "light.sign" })"));
    document.rename(named("orb").entry, "ball");
    document.rename(named("light").entry, "lamp");
    EXPECT_EQ(document.text(), yard);
}

TEST_F(Document, AddsDuplicatesAndErasesWholeFamilies) {
    EXPECT_EQ(document.duplicate(named("ball").entry), 3);
    EXPECT_THAT(document.text(), HasSubstr("\n\n[[entity]]\nname = \"ball_2\"\ntransform.euler"));
    EXPECT_THAT(document.text(), HasSubstr("name = \"spot_2\"\nparent = \"ball_2\"\n"));
    document.erase(3);
    EXPECT_EQ(document.text(), yard);

    document.add(typed("{ collider = { radius = 2, shape = 'box', density = 1000 }, name = 'b' }"));
    EXPECT_EQ(change(),
              "+\n+[[entity]]\n+name = \"b\"\n+collider = { shape = \"box\", radius = 2 }\n");

    document.erase(named("floor").entry);
    document.erase(named("ball").entry);
    EXPECT_THAT(document.text(),
                HasSubstr("stack.\n\n# ---- Props ----\n\n[[entity]]\nname = \"lamp\""));
    EXPECT_THAT(document.text(), HasSubstr(R"(joint = { body = "", base = "lamp.sign" })"));
}

TEST_F(Document, ChangesParents) {
    document.set_parent(named("spot"), named("lamp", "sign"));
    EXPECT_EQ(change(), "-parent = \"ball\"\n+parent = \"lamp.sign\"\n");
    document.set_parent(named("spot"), std::nullopt);
    EXPECT_EQ(change(), "-parent = \"lamp.sign\"\n");
    document.set_parent(named("spot"), EntityKey{4});
    EXPECT_THAT(document.text(), HasSubstr("[[entity]]\nname = \"entity_2\"\njoint"));
}

TEST_F(Document, AnEditThatIsRefusedChangesNothing) {
    const std::vector<std::pair<std::function<void()>, std::string>> edits{
        {[&] { document.set_parent(named("ball"), named("spot")); }, "or of its ancestor"},
        {[&] { document.set_parent({4}, EntityKey{4}); }, "the parent of itself"},
        {[&] { document.rename(0, "ball"); }, "another entity is named"},
        {[&] { document.rename(0, "lamp.sign"); }, "another entity is named"},
        {[&] { document.rename(0, "a/b"); }, "cannot be a name"},
        {[&] { document.add(typed("{ name = 'ball' }")); }, "another entity is named"},
        {[&] { document.set({0}, "name", "x"); }, "has edits of its own"},
        {[&] { document.set({0, "sign"}, "body", Value::Table{}); }, "is no instance"},
        {[&] { document.set(named("lamp", "sing"), "body", Value::Table{}); }, "did you mean"},
        {[&] { document.set({0}, "hud.text", "\xc3"); }, "not valid TOML"},
        {[&] { document.set({0}, "transform.position[3]", 1); }, "there is no element [3]"},
        {[&] { document.erase(9); }, "has 5 entities"}};
    for (const auto& [edit, message] : edits) {
        EXPECT_THAT(error_of(edit), HasSubstr(message));
        EXPECT_EQ(document.text(), yard) << message;
    }
}

TEST_F(Document, GivesTheWorldThatTheSameEditsOfTheWorldGive) {
    const Scene before = document.scene();
    const std::vector<std::pair<std::string, std::vector<std::string>>> choices{
        {"collider.radius", {"0.5", "0.1", "2"}},
        {"collider.friction", {"0.5", "0.9"}},
        {"collider", {"{ shape = 'box', radius = 0.5 }", "{ shape = 'sphere' }"}},
        {"collider.half_extents.y", {"0.5", "3"}},
        {"model.color", {"[1, 1, 1]", "[1, 0, 0, 0.5]", "[1, 1, 1, 1]"}},
        {"model.color.a", {"1", "0.25"}},
        {"velocity.linear", {"[0, 0, 0]", "[1, -0.0, 0]"}}};
    std::mt19937 random(1);
    for (int round = 0; round < 10; ++round) {
        SceneDocument edited = document;
        std::vector<Assignment> overrides;
        for (int count = 0; count < 20; ++count) {
            const std::size_t entity = random() % 5;
            const auto& [path, values] = choices[random() % choices.size()];
            const Value value = typed(values[random() % values.size()]);
            edited.set(key_of(before, entity).value(), path, value);
            overrides.push_back({fmt::format("{}v1/{}", entity, path), value});
        }
        ASSERT_EQ(Engine({.scene = edited.scene(), .threads = 1}).hash(),
                  Engine({.scene = before, .overrides = overrides, .threads = 1}).hash())
            << edited.text();
    }
}

TEST_F(Document, KeepsWindowsLinesAndSpellsOutAListOfEntities) {
    SceneDocument windows("\xef\xbb\xbf[[entity]]\r\nname = 'a'", "windows.toml", ".");
    windows.set({0}, "body", Value::Table{});
    windows.set_top("seed", 3);
    EXPECT_EQ(windows.text(), "\xef\xbb\xbfseed = 3\r\n[[entity]]\r\nname = 'a'\r\nbody = {}\r\n");

    SceneDocument list("entity = [{ name = 'a' }, {}]", "list.toml", ".");
    list.set({1}, "body", Value::Table{});
    EXPECT_EQ(list.text(), "[[entity]]\nname = \"a\"\n\n[[entity]]\nbody = {}\n");
}

TEST(DocumentInputs, StayApartFromTheEntityAboveThem) {
    const std::string head = "actions.a = 'key:a'\n\n[[entity]]\n";
    SceneDocument document(head + "\n[[input]]\ntick = 1 # Soon.\naction = 'a'\n", "in.toml", ".");
    document.set_top("input[0].tick", 2);
    EXPECT_EQ(document.text(), head + "\n[[input]]\ntick = 2 # Soon.\naction = 'a'\n");
    document.set_top("input", typed("[{ tick = 1, action = 'a' }, { tick = 5, action = 'a' }]"));
    EXPECT_EQ(document.scene().inputs.size(), 4);
    document.set_top("input", Value::List{});
    EXPECT_EQ(document.text(), "actions.a = 'key:a'\ninput = []\n\n[[entity]]\n");
}

TEST(DocumentSettings, KeepAListWhoseSectionsLieAroundAnEntity) {
    const SceneDocument parted("[[settings.a.list]]\nn = 1\n[[entity]]\n[settings.a.list.more]\n"
                               "[[entity]]\n[[settings.a.list]]\nn = 2\n",
                               "parted.toml", ".");
    EXPECT_EQ(parted.tidy_text(), "[settings.a]\nlist = [{ n = 1, more = {} }, { n = 2 }]\n\n"
                                  "[[entity]]\n\n[[entity]]\n");
}

TEST(BuiltInScenes, SurviveBeingReadAndWritten) {
    int count = 0;
    for (const auto& file : std::filesystem::directory_iterator(scene_folder())) {
        if (file.path().extension() != ".toml") {
            continue;
        }
        SCOPED_TRACE(file.path());
        ++count;
        const auto engine_for = [](Scene scene) {
            return Engine({.scene = std::move(scene), .log = standard_error_sink(LogLevel::error)});
        };
        const Engine original = engine_for(read_scene(file));
        const SceneVocabulary vocabulary(original.reader());
        SceneDocument document(file);
        document.set_vocabulary(vocabulary);

        // An edit and its reverse make the text come from its blocks.
        for (std::size_t entry = 0; entry < document.entry_count(); ++entry) {
            document.set({entry}, "unheard_of.field", 1);
            document.remove({entry}, "unheard_of");
        }
        EXPECT_EQ(document.text(), read_file(file));

        SceneDocument tidy(document.tidy_text(), "tidy.toml", scene_folder());
        tidy.set_vocabulary(vocabulary);
        EXPECT_EQ(tidy.tidy_text(), tidy.text());
        const Engine again = engine_for(tidy.scene());
        EXPECT_EQ(again.hash(), original.hash());
        EXPECT_EQ(again.scene().inputs.size(), original.scene().inputs.size());
        EXPECT_EQ(again.scene().actions.size(), original.scene().actions.size());
    }
    EXPECT_GE(count, 20);
}

TEST(TomlWriter, WritesNumbersThatBringBackTheirBits) {
    EXPECT_EQ(toml_value(Value::List{0.1F, 2.0F, -0.0F, 2.0, 0.1, UINT64_MAX}),
              R"([0.1, 2, -0.0, 2.0, 0.1, "18446744073709551615"])");
    std::mt19937_64 random(1);
    for (int count = 0; count < 20000; ++count) {
        // The shortest digits of the first become another float by way of a double.
        const auto single =
            std::bit_cast<float>(count == 0 ? 0x15ae43fdU : static_cast<std::uint32_t>(random()));
        const auto whole = std::bit_cast<double>(random());
        if (std::isfinite(single) && std::isfinite(whole)) {
            ASSERT_EQ(static_cast<float>(typed(toml_value(single)).number().value()), single);
            ASSERT_TRUE(identical(typed(toml_value(whole)), whole)) << toml_value(whole);
        }
    }
}

/// Changes one thing in a value, at any depth.
Value mutated(const Value& value, std::mt19937& random) {
    const std::vector<std::string> keys{"a", "b", "c", "name", "odd key", "x.y", "children"};
    const std::vector<std::string> values{
        "1", "2.5", "'t\"#]'", "[]", "{}", "[1, 2, 3]", "{ a = { b = 1 } }", "[{ a = 1 }, {}]"};
    if (const auto* list = value.as<Value::List>();
        list != nullptr && !list->empty() && random() % 4 != 0) {
        Value::List items = *list;
        Value& item = items[random() % items.size()];
        item = mutated(item, random);
        return items;
    }
    if (value.as<Value::Table>() == nullptr) {
        return typed(values[random() % values.size()]);
    }
    Value::Table table = *value.as<Value::Table>();
    const auto deed = random() % 8;
    if (table.empty() || deed < 2) {
        Value result = table;
        const std::string& key = keys[random() % keys.size()];
        result.set(key, typed(values[random() % values.size()]));
        return typed(toml_value(result));
    }
    const auto member = table.begin() + static_cast<int>(random() % table.size());
    if (deed == 2) {
        table.erase(member);
    } else {
        member->second = mutated(member->second, random);
    }
    return table;
}

TEST(TomlPatch, ReachesAnyValueFromAnyLayout) {
    const std::string start = R"(# Top.
a.b = 1 # One.
  a.c.name = """two
[[not]] = "a header"""""
"odd key" = [ # Open.
    { a.b = 1, c = [1, 2] , a.c = '\' },
    'x', # ]
]

[b.c.a]
name = {}
[[c]]
[c.a]
b = 1e3
[[c.b]]
a = true
[[c]]
'x.y' = { }
[ b . "a" ]
)";
    std::mt19937 random(1);
    for (std::size_t round = 0; round < fuzz_operations(3000) / 10; ++round) {
        std::string text = start;
        for (int count = 0; count < 10; ++count) {
            const Value before = parse_toml(text, "before");
            const Value after = mutated(before, random);
            SCOPED_TRACE(text + "\nto " + toml_value(after));
            text = patched_toml(text, before, after, "\n");
            SCOPED_TRACE(text);
            ASSERT_EQ(toml_value(parse_toml(text, "after")), toml_value(after));
        }
    }
}

} // namespace
} // namespace orrery::test
