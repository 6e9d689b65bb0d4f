#include "support/files.hpp"
#include "support/test_engine.hpp"

#include "engine/linked_files.hpp"
#include "scene/scene_origins.hpp"

#include <orrery/scene.hpp>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

struct Link {
    Entity tied_to;
};
ORRERY_STRUCT(Link, tied_to);

struct Chain {
    Owned<Link> knots;
};
ORRERY_REFLECT(Chain, "rope", ORR_TABLE_COMPONENT, 0, knots);

struct Note {
    Tagged vars;
};
ORRERY_REFLECT(Note, "note", ORR_TABLE_COMPONENT, 0, vars);

constexpr std::string_view lamp = R"([[entity]]
name = "post"
transform = { position = [0, 1, 0], rotation = [0, 0, 0, 1] }
collider = { shape = "capsule", radius = 0.1 }
note = { vars = { watts = 40, wiring = { volts = 230, fuse = { entity = "bulb" } } } }

[[entity]]
name = "bulb"
parent = "post"
transform = { position = [0, 2, 0] }
model = { color = [1, 1, 0] }

[[entity]]
name = "sign"
transform = { position = [2, 3, 0] }
body = {}
rope = { knots = [{ tied_to = "post" }, { tied_to = "bulb" }] }
)";

class Prefabs : public testing::Test {
protected:
    Prefabs() {
        using Needs = Interfaces<orr_state, orr_scene>;
        maker.descriptor().needs = {Needs::ids.data(), Needs::ids.size()};
        folder.write("parts/lamp.toml", lamp);
    }

    [[nodiscard]] Scene scene(std::string_view text) const {
        return parse_scene(text, "main.toml", folder.path());
    }

    [[nodiscard]] EngineOptions options(std::string_view text) const {
        EngineOptions options = options_for("");
        options.scene = scene(text);
        options.scene.uses["physics"] = {"none"};
        return maker.in(std::move(options));
    }

    [[nodiscard]] std::string mistake_in(std::string_view text) const {
        return error_of([&] { const Engine engine(options(text)); });
    }

    TemporaryFolder folder;
    std::function<void(const SceneFiles&, World)> on_tick;
    InlineModule maker{"maker", [this](orrery::Setup& setup) {
                           const SceneFiles files(setup);
                           const Write<Chain> ropes(setup.world());
                           const Write<Note> notes(setup.world());
                           setup.system("make", Phase::logic,
                                        [this, files, world = setup.world()] {
                                            if (on_tick) {
                                                on_tick(files, world);
                                            }
                                        },
                                        {.access = Access::of(files)});
                       }};
};

std::string text_at(const Engine& engine, std::string_view path) {
    return to_text(engine.get(path));
}

void expect_at(const Engine& engine, std::string_view name, DVec3 expected) {
    const DVec3 found = engine.world().world_transform(engine.reader().entity(name)).position;
    EXPECT_NEAR(found.x, expected.x, 1e-5) << name;
    EXPECT_NEAR(found.y, expected.y, 1e-5) << name;
    EXPECT_NEAR(found.z, expected.z, 1e-5) << name;
}

TEST_F(Prefabs, GiveTheWorldThatTheirEntitiesWrittenOutWould) {
    const Engine instance(options(R"([[entity]]
        name = "a"
        prefab = "parts/lamp.toml"
        transform.position.x = 8
        collider.radius = 0.3
        note.vars.wiring.volts = 110
        remove = ["note.vars.watts"]
        children.bulb = { model.color.a = 0.5, velocity = {} }
        children.sign.remove = ["body"])"));
    const Engine written_out(options(R"([[entity]]
        name = "a"
        transform.position = [8, 1, 0]
        collider = { shape = "capsule", radius = 0.3 }
        note.vars.wiring = { volts = 110, fuse = { entity = "a.bulb" } }
        [[entity]]
        name = "a.bulb"
        parent = "a"
        transform.position = [0, 2, 0]
        model.color = [1, 1, 0, 0.5]
        velocity = {}
        [[entity]]
        name = "a.sign"
        transform.position = [10, 3, 0]
        rope.knots = [{ tied_to = "a" }, { tied_to = "a.bulb" }])"));
    EXPECT_EQ(text_at(instance, "a/"), text_at(written_out, "a/"));
    EXPECT_EQ(instance.hash(), written_out.hash());
}

TEST_F(Prefabs, CarryTheirCompanionsThroughTurnsScalesAndParents) {
    const Engine engine(options(R"([[entity]]
        name = "turned"
        prefab = "parts/lamp.toml"
        transform = { position = [10, 1, 0], euler_degrees = [0, 90, 0], scale = [2, 2, 2] }
        [[entity]]
        name = "hung"
        prefab = "parts/lamp.toml"
        parent = "later.sign"
        children.sign.transform.position.z = 5
        [[entity]]
        name = "later"
        prefab = "parts/lamp.toml"
        transform.position.y = 101)"));
    expect_at(engine, "turned.sign", {10, 5, -4});
    expect_at(engine, "turned.bulb", {10, 5, 0});
    EXPECT_EQ(text_at(engine, "turned.sign/transform.scale"), "[2, 2, 2]");
    expect_at(engine, "hung", {2, 104, 0});
    expect_at(engine, "hung.sign", {4, 106, 5});
}

TEST_F(Prefabs, ThatScaleACompanionPastAFloatAreRefused) {
    folder.write("giant.toml", "[[entity]]\n[[entity]]\ntransform.scale = [1e30, 1, 1]");
    EXPECT_THAT(mistake_in("[[entity]]\nprefab = 'giant.toml'\ntransform.scale = [1e30, 1, 1]"),
                StartsWith("giant.toml:3: entity number 2: its prefab's root places it too far"));
}

TEST_F(Prefabs, NestAndVaryWithNamesThatMeanWhatTheyDidWhereTheyWereWritten) {
    folder.write("parts/red.toml",
                 "[[entity]]\nname = 'r'\nprefab = 'lamp.toml'\nchildren.bulb.model.color.g = 0");
    folder.write("street.toml", R"([[entity]]
        name = "road"
        [[entity]]
        name = "corner"
        prefab = "parts/red.toml"
        transform.position.x = 5
        children.sign.note.vars = { entity = "post" }
        [[entity]]
        name = "post")");
    const Engine engine(options(R"([[entity]]
        name = "post"
        parent = "high.corner.bulb"
        [[entity]]
        name = "high"
        prefab = "street.toml"
        transform.position.z = 7
        children.corner.transform.position.y = 11
        children."corner.bulb".note.vars = { entity = "post" })"));
    const auto id = [&](std::string_view name) {
        return '"' + to_string(engine.reader().entity(name)) + '"';
    };
    EXPECT_EQ(text_at(engine, "high.corner.bulb/parent.entity"), id("high.corner"));
    EXPECT_THAT(text_at(engine, "high.corner.sign/note.vars"), HasSubstr(id("high.post")));
    EXPECT_THAT(text_at(engine, "high.corner.bulb/note.vars"), HasSubstr(id("post")));
    EXPECT_EQ(text_at(engine, "post/parent.entity"), id("high.corner.bulb"));
    EXPECT_EQ(text_at(engine, "high.corner.bulb/model.color"), "[1, 0, 0, 1]");
    expect_at(engine, "high.corner.sign", {7, 13, 7});

    const EntityOrigin& origin = engine.scene().origins->entities.at(3);
    EXPECT_EQ(origin.entry, 1);
    EXPECT_EQ(origin.child, "corner.bulb");
}

TEST_F(Prefabs, NameFilesFromTheFolderWhereEachWasWritten) {
    for (const char* file : {"bell.wav", "parts/bell.wav", "horn.wav"}) {
        folder.write(file, "");
    }
    folder.write("parts/tower.toml", "entity = [{ sound.file = 'bell.wav' }, "
                                     "{ sound.file = 'horn.wav' }]");
    const Engine engine(options("entity = [{ prefab = 'parts/tower.toml' }, "
                                "{ prefab = 'parts\\tower.toml', sound.file = 'bell.wav' }]"));
    EXPECT_EQ(text_at(engine, "0v1/sound.file"), "\"parts/bell.wav\"");
    EXPECT_EQ(text_at(engine, "1v1/sound.file"), "\"horn.wav\"");
    EXPECT_EQ(text_at(engine, "2v1/sound.file"), "\"bell.wav\"");
    EXPECT_THAT(engine.scene().files, ElementsAre(folder.path() / "parts/tower.toml"));
}

TEST_F(Prefabs, ComeOnlyFromTheRoots) {
    const std::string level =
        folder.write("game/level.toml", "entity = [{ prefab = '../parts/lamp.toml' }]");
    EXPECT_THAT(error_of([&] { read_scene(level); }),
                HasSubstr("is outside the folders that files may come from"));
    EXPECT_EQ(read_scene(level, {folder.path() / "parts"}).entities.size(), 3);
}

TEST_F(Prefabs, IncludesAddUpAndTheIncludingFileWins) {
    folder.write("lib/base.toml", R"(seed = 1
        tick_rate = 30
        assets = ["../parts"]
        plugins = ["spinner"]
        settings.physics = { gravity = [1, 2, 3], substeps = 2 }
        actions = { jump = "key:a", duck = "key:b" }
        entity = [{ name = "ground" }])");
    folder.write("lib/one.toml", "include = 'base.toml'\ntick_rate = 40\nseed = 2");
    folder.write("lib/two.toml", "include = 'base.toml'\nseed = 3\nplugins = ['spinner']\n"
                                 "input = [{ tick = 4, action = 'fire' }]");
    const Engine engine(options(R"(include = ["lib/one.toml", "lib/two.toml"]
        settings.physics.gravity.y = -5
        actions = { jump = "key:c", fire = "key:d" }
        entity = [{ name = "a", prefab = "lamp.toml", parent = "ground" }])"));
    const Scene& read = engine.scene();
    EXPECT_EQ(read.seed, 3);
    EXPECT_EQ(read.tick_rate, 40);
    EXPECT_EQ(read.plugins.size(), 1);
    EXPECT_EQ(read.actions.at("jump").front().text, "key:c");
    EXPECT_EQ(read.actions.at("duck").front().where, "lib/base.toml:6");
    EXPECT_EQ(read.inputs.size(), 2);
    EXPECT_EQ(read.files.size(), 4);
    EXPECT_EQ(text_at(engine, "physics.gravity"), "[1, -5, 3]");
    EXPECT_EQ(text_at(engine, "physics.substeps"), "2");
    EXPECT_EQ(text_at(engine, "a/parent.entity"), "\"3v1\"");
}

TEST_F(Prefabs, AMistakeNamesItsFileAndTheWayThere) {
    folder.write("parts/bad.toml", "[[entity]]\n[[entity]]\nname = 'b'\ncollider.raduis = 1");
    folder.write("room.toml", "\n[[entity]]\nname = 'a'\nprefab = 'parts/bad.toml'");
    EXPECT_EQ(mistake_in("include = 'room.toml'"),
              R"(parts/bad.toml:4: entity "a.b": collider has no field "raduis"; did you mean )"
              R"("radius"? (from room.toml:4, from main.toml:1))");
    folder.write("parts/bad.toml", "\n[[entity]");
    EXPECT_THAT(mistake_in("include = 'room.toml'"),
                testing::AllOf(StartsWith("parts/bad.toml:2: this is not valid TOML"),
                               EndsWith("(from room.toml:4, from main.toml:1)")));
    folder.write("sky.toml", "\n\nsettings.physics.gravty = 1");
    EXPECT_THAT(mistake_in("include = 'sky.toml'"),
                testing::AllOf(StartsWith("sky.toml:3: physics has no field"),
                               EndsWith("(from main.toml:1)")));
}

TEST_F(Prefabs, AMistakeInAnInstanceNamesItsOwnLine) {
    folder.write("empty.toml", "");
    const std::string head = "[[entity]]\nname = 'a'\nprefab = 'parts/lamp.toml'\n";
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {head + "collider.radius = -1", R"(4: entity "a": collider.radius must be above 0)"},
        {head + "children.blub = {}",
         R"(4: entity "a": its prefab has no entity "blub"; did you mean "bulb"?)"},
        {head + "children.bulb.name = 'x'",
         R"(4: entity "a": children.bulb cannot be given a name)"},
        {head + "children = ['bulb']", R"(4: entity "a": children must be written as)"},
        {head + "remove = ['colider']",
         R"(4: entity "a": cannot remove "colider": the prefab gives no "colider"; did you mean)"},
        {head + "parent = 'a.sign'", R"(4: entity "a": a prefab's root cannot be below its own)"},
        {head + "parent = 'a.bulb'", R"(4: entity "a": it is its own ancestor)"},
        {head + "[[entity]]\nname = 'a.bulb'",
         R"(5: entity "a.bulb": line 2 has an entity of the same name)"},
        {"[[entity]]\nremove = ['body']", "2: entity number 1: only an instance has remove"},
        {"[[entity]]\nprefab = 'lamp.toml'", R"(2: entity number 1: prefab: there is no file)"},
        {"[[entity]]\nprefab = 3", "2: entity number 1: prefab must be a file's name"},
        {"[[entity]]\nprefab = 'empty.toml'",
         R"(2: entity number 1: the prefab "empty.toml" has no entity)"}};
    for (const auto& [text, message] : mistakes) {
        EXPECT_THAT(mistake_in(text), StartsWith("main.toml:" + message));
    }
}

TEST_F(Prefabs, CyclesDepthAndBlowUpsAreRefused) {
    folder.write("a.toml", "include = 'b.toml'");
    folder.write("b.toml", "\ninclude = 'a.toml'");
    EXPECT_EQ(mistake_in("include = 'a.toml'"), "b.toml:2: a.toml includes itself; break the cycle "
                                                "(from a.toml:1, from main.toml:1)");
    folder.write("b.toml", "entity = [{ prefab = 'a.toml' }]");
    EXPECT_THAT(mistake_in("entity = [{ prefab = 'a.toml' }]"),
                HasSubstr("a.toml holds an instance of itself"));

    for (int level = 0; level < 40; ++level) {
        const std::string next = fmt::format("{}.toml", level + 1);
        folder.write(fmt::format("wide/{}.toml", level),
                     fmt::format("entity = [{{ prefab = '{0}' }}, {{ prefab = '{0}' }}]", next));
        folder.write(fmt::format("twice/{}.toml", level),
                     fmt::format("include = ['{0}', '{0}']", next));
    }
    folder.write("wide/40.toml", "[[entity]]");
    folder.write("twice/40.toml", "[[entity]]");
    EXPECT_THAT(mistake_in("include = 'wide/0.toml'"), HasSubstr("nest more than 32 deep"));
    EXPECT_THAT(mistake_in("include = 'twice/0.toml'"), HasSubstr("nest more than 32 deep"));
    EXPECT_THAT(mistake_in("include = 'wide/10.toml'"),
                StartsWith("wide/19.toml:1: entity number 2: with it, the file expands to more "
                           "than 2000000 entities"));
    EXPECT_EQ(scene("include = 'wide/30.toml'").entities.size(), 1024);
    EXPECT_EQ(scene("include = 'twice/10.toml'").entities.size(), 1);

    folder.write("wide/40.toml", fmt::format("entity = [{{ note.vars = '{:100000}' }}]", ""));
    EXPECT_THAT(mistake_in("include = 'wide/22.toml'"), HasSubstr("more than 1 GiB"));
}

TEST_F(Prefabs, InsideATickMakeWhatTheSceneWould) {
    folder.write("pair.toml", R"([[entity]]
        name = "a"
        prefab = "parts/lamp.toml"
        transform.euler_degrees = [0, 30, 0]
        [[entity]]
        name = "b"
        prefab = "parts/lamp.toml"
        parent = "a.sign")");
    Engine from_scene(options("include = 'pair.toml'"));
    from_scene.step();

    on_tick = [](const SceneFiles& files, World) {
        files.instantiate("pair.toml", {}, ORR_SCENE_KEEP_NAMES);
    };
    Engine from_tick(options(""));
    from_tick.step();
    EXPECT_EQ(from_tick.hash(), from_scene.hash());
    EXPECT_EQ(text_at(from_tick, "b.sign/rope.knots[1].tied_to"), "\"4v1\"");
    EXPECT_THAT(follow_links(from_tick.kernel(), {.resources = {"pair.toml"}}).files,
                ElementsAre("pair.toml", "parts/lamp.toml"));
}

TEST_F(Prefabs, InsideATickDoNotDependOnWhatWasKeptFromEarlierInstances) {
    folder.write("bell.wav", "");
    folder.write("shot.toml", "entity = [{ sound.file = 'bell.wav', note.vars = { a = 'text' } },"
                              "{ prefab = 'parts/lamp.toml' }]");
    std::vector<Entity> made;
    on_tick = [&](const SceneFiles& files, World world) {
        if (made.empty()) {
            made = files.instantiate("shot.toml", {.position = {1, 2, 3}});
        } else {
            std::ranges::for_each(std::exchange(made, {}),
                                  [&](Entity one) { Entities(world).despawn(one); });
        }
    };
    const auto last_hash = [&](bool drops) {
        made.clear();
        Engine engine(options(""));
        for (int tick = 0; tick < 201; ++tick) {
            engine.step();
            if (drops) {
                engine.drop_derived();
            }
        }
        EXPECT_EQ(text_at(engine, to_string(made[0]) + "/sound.file"), "\"bell.wav\"");
        EXPECT_EQ(text_at(engine, to_string(made[0]) + "/note.vars.a"), "\"text\"");
        expect_at(engine, to_string(made[0]), {1, 2, 3});
        expect_at(engine, to_string(made[3]), {3, 5, 3});
        return engine.hash();
    };
    EXPECT_EQ(last_hash(false), last_hash(true));
}

TEST_F(Prefabs, InsideATickKeepOnlyNamesThatAreFree) {
    folder.write("hero.toml", "[[entity]]\nname = 'hero'");
    int count = 2;
    on_tick = [&](const SceneFiles& files, World) {
        for (int made = 0; made < count; ++made) {
            files.instantiate("hero.toml", {}, ORR_SCENE_KEEP_NAMES);
        }
    };
    const std::string taken = R"(hero.toml:2: entity "hero": the world has an entity of that name)";
    Engine engine(options(""));
    const Engine::Snapshot start = engine.snapshot();
    EXPECT_THAT(error_of([&] { engine.step(); }), HasSubstr(taken));

    count = 1;
    engine.restore(start);
    engine.step();
    EXPECT_THAT(error_of([&] { engine.step(); }), HasSubstr(taken));
}

TEST_F(Prefabs, InsideATickFollowAChangeToAnyOfTheirFiles) {
    folder.write("outer.toml", "entity = [{ prefab = 'parts/inner.toml' }]");
    const std::string inner = folder.write("parts/inner.toml", "entity = [{ note.vars = 1 }]");
    on_tick = [](const SceneFiles& files, World) { files.instantiate("outer.toml"); };
    Engine engine(options(""));
    engine.step();
    EXPECT_TRUE(engine.kernel().resources.files().contains(inner));

    folder.write("parts/inner.toml", "entity = [{ note.vars = 2 }]");
    engine.reload({.files = {inner}});
    engine.step();
    EXPECT_EQ(text_at(engine, "1v1/note.vars"), "2");

    folder.write("parts/inner.toml", "entity = [");
    EXPECT_THAT(error_of([&] { engine.reload({.files = {inner}}); }),
                HasSubstr("parts/inner.toml:1: "));
    engine.step();
    EXPECT_EQ(text_at(engine, "2v1/note.vars"), "2");
}

TEST_F(Prefabs, AmongAModulesAssetsNameTheirNeighboursPlainly) {
    const TemporaryFolder assets;
    assets.write("kit/bell.wav", "");
    assets.write("kit/inner.toml", "entity = [{ sound.file = 'bell.wav' }]");
    assets.write("outer.toml", "entity = [{ prefab = 'kit/inner.toml' }]");
    on_tick = [](const SceneFiles& files, World) { files.instantiate("maker:outer.toml"); };
    Engine engine(options(""));
    // Modules that lie in one folder share their assets.
    engine.kernel().roots.add_for_module("another", assets.path());
    engine.kernel().roots.add_for_module("maker", assets.path());
    engine.step();
    EXPECT_EQ(text_at(engine, "0v1/sound.file"), "\"maker:kit/bell.wav\"");
}

} // namespace
} // namespace orrery::test
