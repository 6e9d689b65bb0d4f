// Saves made under one layout, loaded under another.
#include "support/test_engine.hpp"
#include "timeline/save.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

namespace first {

enum class Tread : std::uint32_t { slick, knobbly };
ORRERY_ENUM(Tread, slick, knobbly);

struct Spoke {
    float tension = 1;
};
ORRERY_STRUCT(Spoke, tension);

struct Wheel {
    Owned<Spoke> spokes;
    Text maker;
    float diameter = 1;
    Tread tread = Tread::slick;
};
ORRERY_REFLECT(Wheel, "wheel", ORR_TABLE_COMPONENT, 0, spokes, maker, diameter, tread);

} // namespace first

/// Fields and choices are added, reordered and renamed.
namespace reshuffled {

enum class Tread : std::uint32_t { studded, knobbly, slick };
ORRERY_ENUM(Tread, studded, knobbly, slick);

struct Spoke {
    float length = 3;
    float tension = 1;
};
ORRERY_STRUCT(Spoke, length, tension);

struct Wheel {
    double pressure = 2.5;
    Tread tread = Tread::studded;
    float size = 1;
    Text maker;
    Owned<Spoke> wires;
};
ORRERY_REFLECT(Wheel, "wheel", ORR_TABLE_COMPONENT, 0, pressure, tread,
               (size, .formerly = "width, diameter"), maker, (wires, .formerly = "spokes"));

} // namespace reshuffled

/// Fields are dropped, and one changes its meaning.
namespace reduced {

struct Wheel {
    Text maker;
    double radius = 0;
};
ORRERY_REFLECT(Wheel, "wheel", ORR_TABLE_COMPONENT, 0, maker, radius);

} // namespace reduced

struct Plain {
    explicit Plain(Setup& /*setup*/) {}
};

struct Migrating : Plain {
    using Plain::Plain;

    static void migrate(const Migration& old) {
        if (auto* wheel = old.row<reduced::Wheel>()) {
            wheel->radius = old.take<float>("diameter").value() / 2;
        }
        for (const char* field : {"spokes", "tread", "maker", "diameter"}) {
            old.drop(field);
        }
    }
};

struct Forgetful : Plain {
    using Plain::Plain;

    static void migrate(const Migration& old) { old.drop("spokes"); }
};

/// A module named "bicycle" with these tables, and an engine that runs it.
template <class Plugin, class... Tables> struct Bicycle {
    explicit Bicycle(std::string_view scene = "") : engine(with_module(options_for(scene))) {}

    EngineOptions with_module(EngineOptions options) {
        options.modules.push_back(descriptor.abi());
        return options;
    }

    std::array<const orr_schema*, sizeof...(Tables)> tables{&schema_of<Tables>...};
    ModuleDescriptor<Plugin> descriptor{"bicycle", "1.0.0", tables};
    Engine engine;
};

Save old_save() {
    const Bicycle<Plain, first::Wheel> old(R"(
        [[entity]]
        name = "front"
        wheel = { maker = "Ash", diameter = 0.75, tread = "slick", spokes = [{ tension = 4 }, {}] }
    )");
    return decode_save(encode_save(make_save(old.engine)));
}

TEST(Migration, MatchesFieldsAndChoicesByNameOrFormerName) {
    Bicycle<Plain, reshuffled::Wheel> today;
    load_save(today.engine, old_save());
    EXPECT_EQ(to_text(today.engine.get("front/wheel")),
              R"({ pressure = 2.5, tread = "slick", size = 0.75, maker = "Ash", )"
              R"(wires = [{ length = 3, tension = 4 }, { length = 3, tension = 1 }] })");
}

TEST(Migration, HandsWhatIsLeftOverToTheModule) {
    Bicycle<Migrating, reduced::Wheel> today;
    load_save(today.engine, old_save());
    EXPECT_EQ(to_text(today.engine.get("front/wheel")), R"({ maker = "Ash", radius = 0.375 })");

    Bicycle<Migrating> without_wheels;
    load_save(without_wheels.engine, old_save());
    EXPECT_EQ(without_wheels.engine.entity_count(), 1);
}

TEST(Migration, NeverLosesAFieldOrATableUnnoticed) {
    Bicycle<Forgetful, reduced::Wheel> forgetful("entity = [{ name = 'spare' }, {}]");
    const std::uint64_t hash = forgetful.engine.hash();
    EXPECT_THAT(error_of([&] { load_save(forgetful.engine, old_save()); }),
                HasSubstr("table wheel: its field \"diameter\" is gone"));
    EXPECT_EQ(forgetful.engine.hash(), hash);

    Bicycle<Plain> without_wheels;
    EXPECT_THAT(error_of([&] { load_save(without_wheels.engine, old_save()); }),
                HasSubstr("table wheel: no module has that table"));

    Engine without_module(options_for(""));
    EXPECT_THAT(error_of([&] { load_save(without_module, old_save()); }),
                HasSubstr("it needs the module \"bicycle\""));
}

} // namespace
} // namespace orrery::test
