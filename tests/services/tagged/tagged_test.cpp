// Tables in tagged values, through scenes, paths, saves, the wire and blame.
#include "protocol/wire_value.hpp"
#include "reflection/expression.hpp"
#include "reflection/json.hpp"
#include "support/files.hpp"
#include "support/test_engine.hpp"
#include "timeline/recorder.hpp"
#include "timeline/save.hpp"
#include "timeline/why.hpp"
#include "timeline/world_capture.hpp"
#include "verification/comparison.hpp"

#include <orrery/components/script.hpp>
#include <orrery/tagged_table.hpp>

#include <gmock/gmock.h>

#include <cmath>

namespace orrery::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

constexpr std::string_view scene = R"(
    [[entity]]
    name = "guard"
    [entity.script.vars]
    speed = 3
    names = ["a", "b"]
    home = [1, 0, 0.5]
    target = { entity = "ball" }
    turn = { rotation = [0, 2, 0, 0] }
    nested = { deep = true, other = 0.1 }
    [[entity]]
    name = "ball"
)";

/// It stands in for the module "script". On tick 3 it sets every script's `vars.nested.count`.
struct Scripts {
    explicit Scripts(double count, std::string_view source = "")
        : module("script", [=](Setup& setup) {
              setup.system("tick", Phase::logic,
                           [=](const Tick& tick, World world, Scripted& script) {
                               if (tick.number == 3) {
                                   write(world, script, count);
                               }
                           },
                           {.source = source});
          }) {
        module.descriptor().tables = tables.data();
        module.descriptor().table_count = tables.size();
    }

    static void write(World world, Scripted& script, double count) {
        std::string vars(world.text(script.vars.entries()));
        std::string nested(find_entry(vars, {ORR_TAG_TEXT, "nested"}).content);
        set_entry(nested, {ORR_TAG_TEXT, "count"}, TableItem::of(ORR_TAG_NUMBER, count));
        set_entry(vars, {ORR_TAG_TEXT, "nested"}, {ORR_TAG_TABLE, nested});
        script.vars = Tagged::table(world.store(vars));
        script.file = {world.store("guard.lua")};
    }

    [[nodiscard]] EngineOptions options() const { return module.in(options_for(scene)); }

    std::array<const orr_schema*, 1> tables{&schema_of<Scripted>};
    InlineModule module;
};

class TaggedTables : public testing::Test {
protected:
    static std::string path(std::string_view below) { return "guard/script.vars"s.append(below); }
    std::string get(std::string_view below) { return to_text(engine.get(path(below))); }
    void put(std::string_view assignment) { set(engine, path(assignment)); }
    std::string bytes() {
        return std::string(
            engine.world().text(Read<Scripted>(engine.world()).at(0)->vars.entries()));
    }
    void put_bytes(const std::string& entries) {
        const Write<Scripted> table(engine.world());
        edit(engine, [&] { table.edit_at(0)->vars = Tagged::table(table.world().store(entries)); });
    }

    Scripts scripts{1};
    Engine engine{scripts.options()};
};

TEST_F(TaggedTables, AreGivenByASceneAndReadByPaths) {
    EXPECT_EQ(get(""), R"({ home = [1, 0, 0.5], names = ["a", "b"], )"
                       R"(nested = { deep = true, other = 0.1 }, speed = 3, )"
                       R"(target = { entity = "1v1" }, turn = { rotation = [0, 1, 0, 0] } })");
    EXPECT_EQ(get(".names[1]"), "\"b\"");
    EXPECT_EQ(get(".names.1"), "\"a\"");
    EXPECT_EQ(get(".home.z"), "0.5");
    EXPECT_EQ(get(".turn.y"), "1");
    EXPECT_EQ(get(".turn.rotation[1]"), "1");
    EXPECT_TRUE(Expression("guard/script.vars.nested.deep and guard/script.vars.speed > 2.5 and "
                           "guard/script.vars.target.entity == 1v1")
                    .holds(engine.reader()));
}

TEST_F(TaggedTables, HaveTheBytesOfTheFormatWhateverTheOrderOfTheKeys) {
    put("=[]");
    EXPECT_EQ(get(""), "{}");
    put("={ b = [true], a = 'x', -1 = 2, true = false }");
    EXPECT_EQ(bytes(), "\1\1"
                       "\1\0"
                       "\2\xff\xff\xff\xff\xff\xff\xff\xff"
                       "\2\2\0\0\0\0\0\0\0"
                       "\4\1\0\0\0a"
                       "\4\1\0\0\0x"
                       "\4\1\0\0\0b"
                       "\10\13\0\0\0"
                       "\2\1\0\0\0\0\0\0\0"
                       "\1\1"s);
}

TEST_F(TaggedTables, LackAKeyWithoutThatBeingAMistake) {
    for (const char* below : {".count", ".count.up[3].x", ".names[2]", ".speed.x", ".home.w"}) {
        EXPECT_EQ(error_of([&] { engine.reader().check(parse_path(path(below))); }), "") << below;
        EXPECT_THROW(get(below), Absent) << below;
    }
    EXPECT_THAT(error_of([&] { get(".nested.depe"); }),
                HasSubstr("script.vars.nested.depe is not set"));
}

TEST_F(TaggedTables, ChangeOnlyWhereTheyAreSet) {
    const std::string before = bytes();
    put(".home.y=7");
    EXPECT_EQ(get(".home"), "[1, 7, 0.5]");
    put(".made.on[1].the_way={ entity = 'guard' }");
    EXPECT_EQ(get(".made"), R"({ on = { 2 = { the_way = { entity = "0v1" } } } })");
    put("={ nested = { deep = 4 }, names = ['c'] }");
    EXPECT_EQ(get(".nested"), "{ deep = 4, other = 0.1 }");
    EXPECT_EQ(get(".names"), "[\"c\"]");

    engine.submit(SetValues{{{path(""), parse_json(R"({"made": null, "home": [1, 0, 0.5],
        "names": ["a", "b"], "nested": {"deep": true}})")}}});
    EXPECT_EQ(bytes(), before);
}

TEST_F(TaggedTables, CanBeWrittenBackAsTheyWereRead) {
    put(".three={ 1 = 4, 2 = 5, 3 = 6 }");
    put(".word.entity='only a word'");
    put(".rows[0].entity='a word in a list'");
    put(".rows[1].three={ 1 = 4, 2 = 5, 3 = 6 }");
    put(R"(.keys={ "'7'" = 1, 7 = 2, 1v1 = 3, "" = 4, "'true'" = 5, false = 6, 07 = 7 })");
    EXPECT_EQ(get(".three"), "[4, 5, 6]");
    EXPECT_EQ(get(".keys"), "{ false = 6, 7 = 2, '' = 4, 07 = 7, '7' = 1, 'true' = 5, 1v1 = 3 }");
    const std::string before = bytes();
    engine.submit(SetValues{{{path(""), parse_json(to_json(engine.get(path(""))))}}});
    EXPECT_EQ(bytes(), before);
}

TEST_F(TaggedTables, RefuseWhatTheyCannotHold) {
    std::string steps;
    for (int depth = 0; depth < ORR_MAX_TABLE_DEPTH; ++depth) {
        steps += ".a";
    }
    const std::string before = bytes();
    for (const auto& [assignment, cause] :
         std::initializer_list<std::pair<std::string, std::string>>{
             {".speed.top=1", "script.vars.speed is not a table"},
             {".list=[1, [inf]]", "script.vars.list[1][0] must be a finite number"},
             {".target={ entity = 'bal' }", "did you mean \"ball\""},
             {".turn={ rotation = [0, 0, 0, 0] }", "must be a unit quaternion"},
             {".home.w=1", "has no field \"w\""},
             {".b=" + std::string(25, '[') + std::string(25, ']'), "nests more than 24 deep"},
             {steps + ".a=1", "nests more than 32 deep"}}) {
        EXPECT_THAT(error_of([&] { put(assignment); }), HasSubstr(cause));
    }
    EXPECT_EQ(bytes(), before);
    put(steps + "=1");
    EXPECT_EQ(get(steps), "1");
}

TEST_F(TaggedTables, CrossTheWireAtAnyDepthAndWithAnyBytes) {
    std::string entries;
    set_entry(entries, {ORR_TAG_TEXT, "\xc0\x80"}, {ORR_TAG_TEXT, "é\xff\xed\xa0\x80\xe2\x82"});
    for (int depth = 1; depth < ORR_MAX_TABLE_DEPTH; ++depth) {
        set_entry(entries, {ORR_TAG_TEXT, "a"}, {ORR_TAG_TABLE, std::string(entries)});
    }
    put_bytes(entries);
    v1::Question question;
    question.mutable_rows()->set_table("script");
    v1::Finding finding;
    ASSERT_TRUE(finding.ParseFromString(answer(engine, question).SerializeAsString()));
    const Value vars = *from_wire(finding.rows(0).value()).find("vars");
    ASSERT_NE(vars.find("\\xc0\\x80"), nullptr);
    EXPECT_EQ(*vars.find("\\xc0\\x80")->as<std::string>(), R"(é\xff\xed\xa0\x80\xe2\x82)");
}

TEST_F(TaggedTables, AreSavedAndADamagedOneIsRefused) {
    Engine other(scripts.options());
    put(".later='only in the save'");
    load_save(other, decode_save(encode_save(make_save(engine))));
    EXPECT_EQ(to_text(other.get(path(""))), get(""));

    // Each byte in turn is wrong, in a save whose hashes all agree with it.
    const std::string sound = bytes();
    Save save = make_save(engine);
    engine.control().set_checks(0);
    other.control().set_checks(0);
    std::size_t refused = 0;
    for (std::size_t at = 0; at < sound.size(); ++at) {
        std::string damaged = sound;
        damaged[at] = '\x7f';
        put_bytes(damaged);
        save.world = capture_world(engine);
        if (const std::string error = error_of([&] { load_save(other, save); }); !error.empty()) {
            EXPECT_THAT(error, HasSubstr("has a broken field \"vars\"")) << at;
            ++refused;
        }
        EXPECT_EQ(error_of([&] { (void)other.get(path("")); }), "") << at;
    }
    EXPECT_GT(refused, sound.size() / 3);
}

TEST_F(TaggedTables, TellWhyAKeyAppeared) {
    History history(engine);
    step(engine, 5);
    WhySearch search(engine, history, parse_path(path(".nested.count")));
    while (!search.advance()) {
    }
    const ValueChange change = search.found().value_or(ValueChange{});
    EXPECT_EQ(change.tick, 3);
    EXPECT_EQ(to_text(Value::List{change.system, change.before, change.after}),
              R"(["tick", none, 1])");
}

TEST_F(TaggedTables, DifferAtTheDeepestKeyThoughOnlyOneSideHasIt) {
    Engine other(scripts.options());
    const auto difference = [&] {
        const Divergence found = narrow_down(probe_of(engine), probe_of(other), 0).value();
        return to_text(Value::List{found.blame.field, found.a, found.b});
    };
    set(other, path(".nested.extra=5"));
    EXPECT_EQ(difference(), R"(["script.vars.nested.extra", none, 5])");
    set(other, path(".nested.deep=false"));
    EXPECT_EQ(difference(), R"(["script.vars.nested.deep", true, false])");
    set(other, path(".names[1]='c'"));
    EXPECT_EQ(difference(), R"(["script.vars.names[1]", "b", "c"])");
}

TEST(ScriptBlame, NamesTheFileOfTheSystemOrElseOfTheEntity) {
    for (const std::string_view source : {"", "rules.lua"}) {
        const TemporaryFolder folder;
        const Scripts one(1, source);
        const Scripts two(2, source);
        const auto record = [&](const Scripts& scripts) {
            Engine engine(scripts.options());
            Recorder recorder(engine, folder / "run.orrec");
            const Listening listening(engine, recorder);
            step(engine, 5);
            recorder.finish(engine);
            return Recording::read(folder / "run.orrec");
        };
        const Recording a = record(one);
        const Recording b = record(two);
        const Value found = to_value(compare_recordings({&a, [&] { return one.options(); }},
                                                        {&b, [&] { return two.options(); }}, {}));
        EXPECT_EQ(to_text(*found.find("field")), "\"script.vars.nested.count\"");
        EXPECT_EQ(to_text(Value::List{*found.find("tick"), *found.find("a"), *found.find("b")}),
                  "[3, 1, 2]");
        EXPECT_EQ(to_text(*found.find("source")),
                  source.empty() ? "\"guard.lua\"" : "\"rules.lua\"");
    }
}

TEST(ScriptBlame, NamesTheKeyThatHoldsANaN) {
    const Scripts scripts(NAN);
    Engine engine(scripts.options());
    try {
        step(engine, 5);
        ADD_FAILURE() << "no fault";
    } catch (const Fault& fault) {
        EXPECT_EQ(fault.blame().field, "script.vars.nested.count");
        EXPECT_EQ(fault.blame().source, "guard.lua");
    }
}

} // namespace
} // namespace orrery::test
