// One plugin as it changes from build to build. Each bee gathers nectar on every tick, and keeps a
// diary of its first few.
#include <orrery/plugin.hpp>

namespace {

using namespace orrery;

#if defined(RESHAPED) || defined(FAILS_TO_START)
struct Entry {
    float mood = 7;
    std::uint32_t tick = 0;
};
ORRERY_STRUCT(Entry, mood, tick);

struct Bee {
    Owned<Entry> diary;
    std::uint32_t stripes = 3;
    std::uint32_t honey = 0;
    std::uint32_t pace = 1;
    Padding<4> padding;

    std::uint32_t& store() { return honey; }
};
ORRERY_COMPONENT(Bee, "bee", diary, stripes, (honey, .formerly = "nectar"), pace, padding);

struct Hive {
    float warmth = 35;
    std::uint32_t gifts = 0;
};
ORRERY_SINGLETON(Hive, "hive", warmth, gifts);

struct Dance {
    float angle = 0;
    std::uint32_t tick = 0;
};
ORRERY_EVENT(Dance, "dance", angle, tick);

struct Queen {
    std::uint32_t age = 2;
};
ORRERY_SINGLETON(Queen, "queen", age);
#else
struct Entry {
    std::uint32_t tick = 0;
};
ORRERY_STRUCT(Entry, tick);

struct Bee {
#ifndef DROPS_FIELD
    std::uint32_t pace = 1;
#endif
    std::uint32_t nectar = 0;
    Owned<Entry> diary;

    std::uint32_t& store() { return nectar; }
};
#ifdef DROPS_FIELD
ORRERY_COMPONENT(Bee, "bee", nectar, diary);
#else
ORRERY_COMPONENT(Bee, "bee", pace, nectar, diary);
#endif

struct Hive {
    std::uint32_t gifts = 0;
};
ORRERY_SINGLETON(Hive, "hive", gifts);

struct Dance {
    std::uint32_t tick = 0;
};
ORRERY_EVENT(Dance, "dance", tick);
#endif

#ifdef FASTER
constexpr std::uint32_t effort = 10;
#else
constexpr std::uint32_t effort = 1;
#endif

struct Gift {
    Entity bee;
    std::uint32_t amount = 100;
};
ORRERY_STRUCT(Gift, bee, (amount, .max = 1000));

struct Stock {
    Text remark;
    std::uint64_t nectar = 0;
};
ORRERY_STRUCT(Stock, remark, nectar);

std::uint32_t yield_of([[maybe_unused]] const Bee& bee) {
#ifdef DROPS_FIELD
    return effort;
#else
    return bee.pace * effort;
#endif
}

void gather(const Tick& tick, const Write<Bee>& bees, const Write<Entry>& entries) {
    bees.edit_each([](std::uint32_t /*slot*/, Bee& bee) { bee.store() += yield_of(bee); });
    if (tick.number <= 3 && bees.at(0) != nullptr) {
        bees.resize(0, &Bee::diary, bees.at(0)->diary.count + 1);
        const Owned<Entry> diary = bees.at(0)->diary;
        entries.edit_at(diary.first + diary.count - 1)->tick =
            static_cast<std::uint32_t>(tick.number);
    }
}

class HivePlugin {
public:
    using Needs = Interfaces<orr_input>;

    explicit HivePlugin(Setup& setup) {
        setup.system("gather", Phase::logic,
                     [entries = Write<Bee>(setup.world()).owned(&Bee::diary),
                      input = setup.input()](const Tick& tick, Write<Bee> bees, Write<Dance> dances,
                                             Changes<Bee>) {
                         if (!input.action("rest").down()) {
                             gather(tick, bees, entries);
                         }
                         dances.emit({.tick = static_cast<std::uint32_t>(tick.number)});
                     });
        setup.command("feed", "Gives a bee nectar.",
                      [](const Gift& gift, Hive& hive, Write<Bee> bees) {
                          ++hive.gifts;
                          Bee* bee = bees.edit(gift.bee);
                          if (bee == nullptr) {
                              throw Error("that is no bee");
                          }
                          bee->store() += gift.amount;
                      });
        setup.command("count", "Sums the nectar.", [](World world, Read<Bee> bees) {
            Stock stock{world.store("all is well")};
            bees.each([&](std::uint32_t /*slot*/, Bee bee) { stock.nectar += bee.store(); });
            return stock;
        });
#ifdef FAILS_TO_START
        (void)Changes<Transform>(setup.world());
        throw Error("the bees have left");
#endif
    }
};

} // namespace

ORRERY_PLUGIN(HivePlugin, "hive", "1.0.0");
