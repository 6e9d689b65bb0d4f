#include "kernel/module_set.hpp"
#include "support/process.hpp"
#include "support/test_engine.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <mutex>

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Modules : public testing::Test {
protected:
    /// A module that provides "test.NAME/1", and needs the interface of the module `needed`.
    Library module(const std::string& name, const std::string& needed = "", bool fails = false) {
        const orr_str* provided =
            &ids.emplace_back(to_abi(texts.emplace_back("test." + name + "/1")));
        const orr_str* wanted =
            &ids.emplace_back(to_abi(texts.emplace_back("test." + needed + "/1")));
        InlineModule& made =
            definitions.emplace_back(name, [provided, fails](orrery::Setup& setup) {
                if (fails) {
                    throw Error("no fuel");
                }
                call(setup.abi(), &orr_host::provide, *provided, provided);
            });
        made.descriptor().provides = {provided, 1};
        made.descriptor().needs = {wanted, needed.empty() ? 0U : 1U};
        return Library(made.descriptor());
    }

    void start(std::vector<Library> libraries) {
        running.emplace(kernel).start(std::move(libraries), [](const Library&) {});
    }

    std::deque<std::string> texts;
    std::deque<orr_str> ids;
    std::deque<InlineModule> definitions;
    std::vector<std::string> log;
    Kernel kernel{[this](LogLevel, std::string_view source, std::string_view text) {
                      log.push_back(std::string(source) + ' ' + std::string(text));
                  },
                  1};
    std::optional<ModuleSet> running;
};

TEST_F(Modules, StartInDependencyOrderWithTiesByNameAndStopInReverse) {
    start({module("c"), module("a", "d"), module("d"), module("b")});
    running.reset();
    EXPECT_THAT(log, ElementsAre("b started", "c started", "d started", "a started", "a stopped",
                                 "d stopped", "c stopped", "b stopped"));
    EXPECT_TRUE(kernel.interfaces.empty());
}

TEST_F(Modules, ThoseAlreadyStartedStopInReverseWhenOneFails) {
    EXPECT_EQ(
        error_of([&] { start({module("a"), module("b"), module("c", "", true), module("d")}); }),
        "module \"c\" failed to start: no fuel");
    EXPECT_THAT(log, ElementsAre("a started", "b started", "b stopped", "a stopped"));
}

TEST_F(Modules, ACycleIsNamedWithoutTheModulesThatOnlyWaitForIt) {
    EXPECT_THAT(error_of([&] { start({module("a", "b"), module("b", "c"), module("c", "b")}); }),
                HasSubstr(R"(cycle: "b" needs "c" needs "b";)"));
    EXPECT_TRUE(log.empty());
}

TEST_F(Modules, OneBuiltForAShorterDescriptorStartsWithTheNewerMembersAsZero) {
    orr_module older = module("old").descriptor();
    older.struct_size = offsetof(orr_module, drop_derived);
    older.drop_derived = [](void*) { FAIL() << "it lies past the descriptor's end"; };
    start({Library(older)});
    running->find("old")->drop_derived();
    EXPECT_THAT(log, ElementsAre("old started"));
}

TEST_F(Modules, ANameThatNoSaveCouldHoldIsRefused) {
    EXPECT_THAT(error_of([&] { module("caf\xe9"); }), HasSubstr("must be UTF-8"));
    EXPECT_EQ(module("caf\xc3\xa9").name(), "caf\xc3\xa9");
}

TEST_F(Modules, AMissingProviderIsNamed) {
    EXPECT_THAT(error_of([&] { start({module("a", "b")}); }),
                HasSubstr("\"a\" needs test.b/1, and nothing provides it"));
}

class Systems : public testing::Test {
protected:
    void add(std::string_view module, std::string_view name, std::string_view before = "",
             std::string_view after = "") {
        schedule.add(module, {.struct_size = sizeof(orr_system),
                              .phase = ORR_PHASE_LOGIC,
                              .name = to_abi(name),
                              .before = to_abi(before),
                              .after = to_abi(after),
                              .run = [](void*, const orr_tick*, orr_error*) -> orr_status {
                                  return ORR_OK;
                              }});
    }

    std::string order() {
        schedule.resolve();
        std::string names;
        for (const System* system : schedule.phase(ORR_PHASE_LOGIC)) {
            names += system->full_name + ' ';
        }
        return names;
    }

    Schedule schedule;
};

TEST_F(Systems, RunByConstraintsThenModuleThenNameWhateverOrderTheyCameIn) {
    add("b", "y");
    add("a", "z");
    add("b", "x");
    EXPECT_EQ(order(), "a.z b.x b.y ");
    add("a", "w", "", "b.x, absent.system");
    add("c", "v", "a.z");
    EXPECT_EQ(order(), "b.x a.w b.y c.v a.z ");
}

TEST_F(Systems, ACycleAMisspeltConstraintAndARepeatedNameAreRefused) {
    add("a", "x", "y");
    EXPECT_THAT(error_of([&] { order(); }),
                HasSubstr("a.x is ordered against a.y, but the logic phase has no such system"));
    add("a", "y", "x");
    EXPECT_THAT(error_of([&] { order(); }), HasSubstr("cycle: a.x after a.y after a.x"));
    EXPECT_THAT(error_of([&] { add("a", "x"); }), HasSubstr("two systems named a.x"));
}

TEST(Jobs, CutWorkByDataWhateverTheThreadCount) {
    for (const std::uint32_t threads : {1U, 2U, 8U}) {
        const JobPool pool(threads);
        std::mutex mutex;
        std::map<std::uint64_t, std::pair<std::uint32_t, std::uint32_t>> by_position;
        const Jobs jobs(pool.abi());
        jobs.parallel_for(10, 4, [&](std::uint32_t begin, std::uint32_t end) {
            const std::scoped_lock lock(mutex);
            by_position[jobs.position()] = {begin, end};
        });
        std::vector<std::pair<std::uint32_t, std::uint32_t>> pieces;
        for (const auto& [position, piece] : by_position) {
            EXPECT_LT(position, jobs.position());
            pieces.push_back(piece);
        }
        EXPECT_THAT(pieces, ElementsAre(std::pair(0, 4), std::pair(4, 8), std::pair(8, 10)));
    }
}

TEST(Jobs, UseAsManyThreadsAsAskedForEvenWithFewerCores) {
    const JobPool pool(8);
    std::atomic<int> arrived = 0;
    std::atomic<int> met_all = 0;
    Jobs(pool.abi()).parallel_for(8, 1, [&](std::uint32_t, std::uint32_t) {
        ++arrived;
        met_all += eventually([&] { return arrived == 8; }) ? 1 : 0;
    });
    EXPECT_EQ(met_all, 8);
}

TEST(Jobs, ReportTheLowestPieceThatFailed) {
    const JobPool pool(4);
    EXPECT_EQ(error_of([&] {
                  Jobs(pool.abi()).parallel_for(1000, 1, [](std::uint32_t item, std::uint32_t) {
                      if (item >= 300) {
                          throw Error(std::to_string(item));
                      }
                  });
              }),
              "300");
}

TEST(Profile, KeepsAZoneOpenAroundTheTicksInsideIt) {
    Engine engine(options_for(""));
    Profile& profile = engine.kernel().profile;
    profile.begin("panel");
    engine.step();
    EXPECT_EQ(profile.depth(), 1);
}

TEST(Profile, CountsSystemsAndTheZonesInsideThem) {
    const InlineModule module("timed", [](orrery::Setup& setup) {
        setup.system("work", Phase::logic, [host = Host(setup)] {
            const Zone outer(host, "outer");
            const Zone inner(host, "inner");
        });
    });
    Engine engine(
        module.in(options_for("use = { physics = 'none', input = 'none', animation = 'none' }")));
    step(engine, 3);
    std::vector<std::string> lines;
    for (const Profile::Total& total : engine.kernel().profile.totals()) {
        lines.push_back(total.name + ' ' + std::to_string(total.calls));
    }
    EXPECT_THAT(lines,
                ElementsAre("timed.work 3", "timed.work/outer 3", "timed.work/outer/inner 3"));
}

} // namespace
} // namespace orrery::test
