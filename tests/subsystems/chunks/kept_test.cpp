#include "country.hpp"

#include "timeline/history.hpp"
#include "timeline/save.hpp"

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

namespace first {

enum class Mood : std::uint32_t { calm, cross };
ORRERY_ENUM(Mood, calm, cross);

struct Egg {
    Text name;
    float weight = 1;
    std::int32_t age = 0;
};
ORRERY_STRUCT(Egg, name, weight, age);

struct Nest {
    Owned<Egg> eggs;
    Array<Vec2> twigs;
    Tagged note;
    Entity perch;
    std::uint64_t ring = 0;
    std::array<std::int16_t, 2> marks{};
    Mood mood = Mood::calm;
};
ORRERY_REFLECT(Nest, "nest", ORR_TABLE_COMPONENT, 0, eggs, twigs, note, perch, ring, marks, mood);

} // namespace first

/// Fields and choices are added, dropped, widened, reordered and renamed.
namespace second {

enum class Mood : std::uint32_t { cross, sleepy, calm };
ORRERY_ENUM(Mood, cross, sleepy, calm);

struct Egg {
    double weight = 1;
    double warmth = 37;
    Text name;
    std::int64_t age = 0;
};
ORRERY_STRUCT(Egg, weight, warmth, name, age);

struct Nest {
    Mood mood = Mood::sleepy;
    float height = 3;
    Owned<Egg> clutch;
    Array<Vec2> twigs;
    Tagged note;
    Entity perch;
    std::uint64_t ring = 0;
};
ORRERY_REFLECT(Nest, "nest", ORR_TABLE_COMPONENT, 0, mood, height, (clutch, .formerly = "eggs"),
               twigs, note, perch, ring);

} // namespace second

template <class Nest> struct Birds {
    struct Plugin {
        explicit Plugin(Setup& /*setup*/) {}
    };
    std::array<const orr_schema*, 1> tables{&schema_of<Nest>};
    ModuleDescriptor<Plugin> descriptor{"birds", "1.0.0", tables};
};

const std::string nest =
    "/nest={ eggs = [{ name = 'Ada', weight = 0.1, age = -3 }, {}], twigs = [[1, 2], [3, 4]], "
    "note = 'fragile', ring = 9007199254740993, marks = [-7, 9], mood = 'cross' }";

/// Makes five changes of different kinds in chunk (0, 0).
void meddle(Country& country) {
    const std::vector trees = country.at_home(Shape::capsule);
    ASSERT_EQ(trees.size(), 3);
    Engine& engine = country.engine;
    set(engine, to_string(trees[0]) + "/transform.position.y=0.1234567890123");
    set(engine, to_string(trees[0]) + nest);
    set(engine, to_string(engine.world().children(trees[1]).at(0)) + "/parent=" + '"' +
                    to_string(trees[0]) + '"');
    engine.submit(DespawnEntity{to_string(trees[1])});
    set(engine, to_string(country.at_home(Shape::heightfield).at(0)) + "/collider.friction=0.1");
    engine.submit(SpawnEntity{
        {{parse_assignment("name='flag'"), parse_assignment("parent='" + to_string(trees[2]) + "'"),
          parse_assignment("chunk_member={}"),
          parse_assignment("model.file='recipe:noise_heights?x=77'")}}});
}

TEST(KeptChanges, AreThereAfterLeavingAndEnteringAndARewindAcrossBothAgrees) {
    const Birds<first::Nest> birds;
    Country country(wooded_hills, {birds.descriptor.abi()});
    Engine& engine = country.engine;
    History history(engine);
    const std::multiset untouched = country.contents();
    step(engine, 20);
    meddle(country);
    const std::multiset edited = country.contents();
    ASSERT_NE(edited, untouched);

    std::map<std::uint64_t, std::uint64_t> hashes;
    for (int tick = 0; tick < 160; ++tick) {
        country.go(8 + 2 * std::min(tick, 159 - tick));
        hashes[engine.tick()] = engine.hash();
        if (tick == 80) {
            EXPECT_TRUE(country.at_home(Shape::heightfield).empty());
        }
    }
    EXPECT_EQ(country.contents(), edited);
    EXPECT_EQ(country.rows("chunk_change"), 0);

    history.seek(100);
    EXPECT_EQ(engine.hash(), hashes.at(100));
    history.seek(10);
    EXPECT_EQ(country.contents(), untouched);
    step(engine, 10);
    for (const auto& [tick, hash] : hashes) {
        engine.step();
        ASSERT_EQ(engine.hash(), hash) << "at tick " << tick;
    }
    EXPECT_EQ(country.contents(), edited);
    country.leave_and_return();
    EXPECT_EQ(country.contents(), edited);
}

TEST(KeptChanges, AreInSavesWithTheirTexts) {
    const Birds<first::Nest> birds;
    Country country(wooded_hills, {birds.descriptor.abi()});
    meddle(country);
    const std::multiset edited = country.contents();
    country.go(500);
    const Save save = decode_save(encode_save(make_save(country.engine)));

    Country other(wooded_hills, {birds.descriptor.abi()});
    load_save(other.engine, save);
    country.go(8);
    other.go(8);
    EXPECT_EQ(other.contents(), edited);
    EXPECT_EQ(other.engine.hash(), country.engine.hash());
}

TEST(KeptChanges, FindTheirFieldsByNameInAChangedLayout) {
    const Birds<first::Nest> old_birds;
    Country old(wooded_hills, {old_birds.descriptor.abi()});
    meddle(old);
    old.go(500);

    const Birds<second::Nest> birds;
    Country files(wooded_hills);
    EngineOptions options = files.options(wooded_hills, {birds.descriptor.abi()});
    std::vector<std::string> warnings;
    options.log = [&](LogLevel level, std::string_view source, std::string_view text) {
        if (level == LogLevel::warning && source == "streaming") {
            warnings.emplace_back(text);
        }
    };
    Engine engine(std::move(options));
    load_save(engine, make_save(old.engine));
    set(engine, "eye/transform.position.x=8");
    engine.step();

    std::string tree;
    Read<second::Nest>(engine.world()).each([&](std::uint32_t slot, const second::Nest&) {
        tree = to_string(engine.world().entity_at(slot));
    });
    EXPECT_EQ(to_text(engine.get(tree + "/nest.mood")), "\"cross\"");
    EXPECT_EQ(number_at(engine, tree + "/nest.height"), 3);
    EXPECT_EQ(number_at(engine, tree + "/nest.clutch[0].weight"), 0.1F);
    EXPECT_EQ(number_at(engine, tree + "/nest.clutch[0].age"), -3);
    EXPECT_EQ(number_at(engine, tree + "/nest.clutch[1].warmth"), 37);
    EXPECT_EQ(to_text(engine.get(tree + "/nest.clutch[0].name")), "\"Ada\"");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("nest.marks")));
}

TEST(KeptChanges, LeadReferencesToTheEntitiesThatAreMadeAgain) {
    const Birds<first::Nest> birds;
    Country country(bare_hills + "[[entity]]\nchunk_scene.file = 'yard.toml'",
                    {birds.descriptor.abi()});
    Engine& engine = country.engine;
    const Entity old_floor = engine.world().find("floor");
    set(engine, "post/nest.perch='floor'");
    country.leave_and_return();
    EXPECT_NE(engine.world().find("floor"), old_floor);
    EXPECT_EQ(country.find<first::Nest>(engine.world().find("post"))->perch,
              engine.world().find("floor"));

    set(engine, "post/nest.perch='eye'");
    country.leave_and_return();
    EXPECT_EQ(country.find<first::Nest>(engine.world().find("post"))->perch,
              engine.world().find("eye"));
}

TEST(KeptChanges, LeadReferencesInTheKeysAndValuesOfATableToo) {
    const Birds<first::Nest> birds;
    Country country(bare_hills + "[[entity]]\nchunk_scene.file = 'yard.toml'",
                    {birds.descriptor.abi()});
    Engine& engine = country.engine;
    const auto id = [&](const char* name) { return to_string(engine.world().find(name)); };
    const std::string old_floor = id("floor");
    set(engine, "post/nest.note={ seen = [{ entity = 'floor' }], " + old_floor + " = 1, " +
                    id("eye") + " = 2, turn = { rotation = [0, 1, 0, 0] } }");
    country.leave_and_return();
    ASSERT_NE(id("floor"), old_floor);
    EXPECT_EQ(to_text(engine.get("post/nest.note.seen[0].entity")), '"' + id("floor") + '"');
    EXPECT_EQ(number_at(engine, "post/nest.note." + id("floor")), 1);
    EXPECT_EQ(number_at(engine, "post/nest.note." + id("eye")), 2);
    EXPECT_EQ(number_at(engine, "post/nest.note.turn.y"), 1);
    EXPECT_EQ(engine.get("post/nest.note").as<Value::Table>()->size(), 4);
}

TEST(KeptChanges, IncludeADetachedComponentAndEndWhenTheChangeIsUndone) {
    Country country(wooded_hills);
    const Write<Collider> colliders(country.engine.world());
    const Entity tree = country.at_home(Shape::capsule).at(0);
    const Collider trunk = *colliders.find(tree);
    set(country.engine, to_string(tree) + "/name='bare'");
    edit(country.engine, [&] { colliders.detach(tree); });
    country.leave_and_return();
    EXPECT_EQ(country.at_home(Shape::capsule).size(), 2);

    const Entity again = country.engine.world().find("bare");
    const Write<Name> names(country.engine.world());
    edit(country.engine, [&] {
        colliders.attach(again, trunk);
        names.detach(again);
    });
    country.go(500);
    EXPECT_EQ(country.rows("chunk_change"), 0);
    EXPECT_EQ(country.rows("chunk_change.fields"), 0);
}

TEST(KeptChanges, FollowAPropIntoAnotherChunkWhicheverGoesFirst) {
    for (const int direction : {-1, 1}) {
        Country country(wooded_hills);
        set(country.engine,
            to_string(country.at_home(Shape::capsule).at(0)) + "/transform.position.x=20");
        const std::multiset edited = country.contents();
        for (int step = 1; step < 30; ++step) {
            country.go(8 + 2 * direction * step);
        }
        country.go(8);
        EXPECT_EQ(country.contents(), edited);
        country.leave_and_return();
        EXPECT_EQ(country.contents(), edited);
    }
}

TEST(KeptChanges, AreForgottenForARuleThatSaysSo) {
    Country country(bare_hills +
                    "[[entity]]\nscatter = { file = 'tree.toml', count = 2, keep = false }");
    const std::multiset untouched = country.contents();
    const std::vector trees = country.at_home(Shape::capsule);
    set(country.engine, to_string(trees.at(0)) + "/transform.position.x=20");
    country.engine.submit(DespawnEntity{to_string(trees.at(1))});
    country.go(30);
    country.go(500);
    EXPECT_EQ(country.rows("chunk_change"), 0);
    country.go(8);
    EXPECT_EQ(country.contents(), untouched);
}

const std::string plain = R"(
    settings.streaming = { chunk_size = 16, ground = "recipe:noise_heights?amplitude=0&cells=2" }
    [[entity]]
    name = "eye"
    transform.position = [8, 0, 8]
    observer = { reach = 12, margin = 4 }
)";

TEST(Bodies, ThatRollOffTheLastChunkWaitForTheNext) {
    Country country(plain + R"(
        [[entity]]
        name = "ball"
        transform.position = [30, 0.5, 8]
        velocity = { linear = [4, 0, 0], angular = [0, 0, -8] }
        body = {}
        collider = {}
    )");
    step(country.engine, 240);
    EXPECT_FALSE(country.engine.world().find("ball"));
    country.go(30);
    EXPECT_NEAR(number_at(country.engine, "ball/transform.position.x"), 32, 0.1);
    step(country.engine, 120);
    EXPECT_NEAR(number_at(country.engine, "ball/transform.position.x"), 36, 0.3);
    EXPECT_NEAR(number_at(country.engine, "ball/transform.position.y"), 0.5, 0.01);
}

TEST(Bodies, AndCharactersDoNotFallThroughGroundThatHasGone) {
    Country country(plain + R"(
        [[entity]]
        name = "crate"
        transform.position = [4, 0.5, 4]
        body = {}
        collider.shape = "box"
        [[entity]]
        name = "guard"
        transform.position = [8, 0.905, 4]
        character = {}
    )");
    step(country.engine, 120);
    country.go(500);
    step(country.engine, 240);
    EXPECT_EQ(country.rows("body"), 0);
    country.go(8);
    step(country.engine, 60);
    EXPECT_NEAR(number_at(country.engine, "crate/transform.position.y"), 0.5, 0.01);
    EXPECT_NEAR(number_at(country.engine, "guard/transform.position.y"), 0.905, 0.01);
    EXPECT_EQ(to_text(country.engine.get("guard/character.on_ground")), "true");
}

} // namespace
} // namespace orrery::test
