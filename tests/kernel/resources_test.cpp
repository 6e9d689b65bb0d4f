#include "support/process.hpp"
#include "support/test_engine.hpp"

#include <gmock/gmock.h>

#include <atomic>

namespace orrery::test {
namespace {

using testing::HasSubstr;

struct Note {
    const char* text;
    std::size_t size;
};
ORRERY_INTERFACE(Note, "test.note/1");

std::atomic<int> loads = 0;

const Note* keep_note(const Load& load, std::string_view text) {
    ++loads;
    Note& note = load.allocate<Note>(1).front();
    note = {load.keep(text), text.size()};
    return &note;
}

/// A file that starts with "@" stands for the file that it names.
const Note* load_note(const Load& load) {
    const std::string_view text = load.parameters();
    if (!text.starts_with('@')) {
        return keep_note(load, text);
    }
    const std::span<const std::byte> other = load.read_file(text.substr(1));
    return keep_note(load, {reinterpret_cast<const char*>(other.data()), other.size()});
}

const Note* generate_note(const Load& load) {
    return keep_note(load, std::to_string(load.seed()) + ' ' + std::string(load.parameters()));
}

std::atomic<bool> loader_is_held = false;

const Note* hold_loader(const Load& load) {
    loader_is_held = true;
    loader_is_held.wait(true);
    return keep_note(load, "");
}

std::string text_of(const Resource<Note>& note) {
    return {note->text, note->size};
}

class ResourceManager : public testing::Test {
protected:
    void SetUp() override {
        loads = 0;
        folder.write("scene/a.note", "first");
        folder.write("secret.note", "hidden");
        EngineOptions options = module.in(options_for(""));
        options.scene.folder = folder / "scene";
        engine.emplace(options);
    }

    std::string read(std::string_view name) { return text_of(resources->acquire<Note>(name)); }

    TemporaryFolder folder;
    std::optional<Resources> resources;
    InlineModule module{"notes", [this](orrery::Setup& setup) {
                            resources = setup.resources();
                            resources->add_loader<load_note>(".note");
                            resources->add_loader<generate_note>("counter");
                            resources->add_loader<hold_loader>("hold");
                            setup.system("peek", Phase::logic,
                                         [this] { (void)resources->is_ready<Note>("a.note"); });
                        }};
    std::optional<Engine> engine;
};

TEST_F(ResourceManager, LoadsOnceAndShares) {
    const Resource<Note> first = resources->acquire<Note>("a.note");
    EXPECT_EQ(&*resources->acquire<Note>("a.note"), &*first);
    EXPECT_EQ(text_of(first), "first");
    EXPECT_EQ(loads, 1);
}

TEST_F(ResourceManager, ListsWhatItHoldsAndNotWhatFailed) {
    const Resource<Note> held = resources->acquire<Note>("a.note");
    (void)read("recipe:counter");
    EXPECT_THROW(read("absent.note"), Error);

    const ResourceCache& cache = engine->kernel().resources;
    const std::vector<ResourceCache::Listed> listed = cache.list();
    ASSERT_EQ(listed.size(), 2);
    EXPECT_EQ(listed[0].name + ' ' + listed[0].layout + ' ' + listed[0].maker,
              "a.note test.note/1 notes");
    EXPECT_EQ(listed[0].holders, 1);
    EXPECT_EQ(listed[1].holders, 0);
    EXPECT_EQ(listed[0].bytes + listed[1].bytes, cache.bytes());
}

TEST_F(ResourceManager, MakesARecipeFromItsSeedAndParameters) {
    EXPECT_EQ(read("recipe:counter?size=3&seed=7"), "7 size=3&seed=7");
    EXPECT_THAT(error_of([&] { read("recipe:counter?seed=x"); }),
                HasSubstr("seed must be a whole number"));
    EXPECT_THAT(error_of([&] { read("recipe:other"); }),
                HasSubstr("no loaded module makes test.note/1"));
}

TEST_F(ResourceManager, PrefetchesInTheBackground) {
    EXPECT_FALSE(resources->is_ready<Note>("a.note"));
    resources->prefetch<Note>("a.note");
    EXPECT_TRUE(eventually([&] { return resources->is_ready<Note>("a.note"); }));
    EXPECT_EQ(read("a.note"), "first");
    EXPECT_EQ(loads, 1);
}

TEST_F(ResourceManager, DropsTheOldestPrefetchesWhenTooManyWait) {
    constexpr int limit = 65536;
    const auto name = [](int seed) { return "recipe:counter?seed=" + std::to_string(seed); };
    resources->prefetch<Note>("recipe:hold");
    ASSERT_TRUE(eventually([] { return loader_is_held.load(); }));
    for (int seed = 1; seed <= limit + 10; ++seed) {
        resources->prefetch<Note>(name(seed));
    }
    loader_is_held = false;
    loader_is_held.notify_all();

    EXPECT_TRUE(eventually([&] { return resources->is_ready<Note>(name(limit + 10)); }));
    EXPECT_EQ(loads, 1 + limit);
    EXPECT_EQ(read(name(1)), "1 seed=1");
}

TEST_F(ResourceManager, WillNotTellATickWhetherALoadIsReady) {
    EXPECT_THAT(error_of([&] { engine->step(); }), HasSubstr("only presentation may ask"));
}

TEST_F(ResourceManager, ReadsOnlyInsideItsRoots) {
    folder.write("scene/sub/near.note", "@../a.note");
    folder.write("scene/far.note", "@../secret.note");
    EXPECT_EQ(read("sub/near.note"), "first");
    EXPECT_THAT(error_of([&] { read("far.note"); }), HasSubstr("outside the folders"));
    EXPECT_THAT(error_of([&] { read("../secret.note"); }), HasSubstr("there is no file"));
    EXPECT_THAT(error_of([&] { read(folder / "secret.note"); }), HasSubstr("there is no file"));
}

TEST_F(ResourceManager, TriesAgainAfterAFailure) {
    EXPECT_THAT(error_of([&] { read("late.note"); }), HasSubstr("there is no file \"late.note\""));
    folder.write("scene/late.note", "here");
    EXPECT_EQ(read("late.note"), "here");
}

const orr_loader kilobytes{
    .struct_size = sizeof(orr_loader),
    .layout = ORR_STR("block"),
    .source = ORR_STR("kilobyte"),
    .load = [](void*, const orr_load* load, const void** result, orr_error*) -> orr_status {
        *result = load->allocate(load, 1000);
        return ORR_OK;
    }};

std::string name(int seed) {
    return "recipe:kilobyte?seed=" + std::to_string(seed);
}

TEST(ResourceCache, EvictsTheLongestUnusedOverItsBudgetAndNeverOneThatIsHeld) {
    const Roots roots;
    ResourceCache cache(roots, 2500);
    cache.add_loader("test", kilobytes);
    const orr_resource held = cache.acquire(name(0), "block");
    for (int seed = 1; seed <= 3; ++seed) {
        cache.release(cache.acquire(name(seed), "block").handle);
    }
    EXPECT_EQ(cache.bytes(), 2000);
    EXPECT_TRUE(cache.is_ready(name(0), "block"));
    EXPECT_FALSE(cache.is_ready(name(2), "block"));
    EXPECT_TRUE(cache.is_ready(name(3), "block"));

    cache.remove_loaders("test");
    EXPECT_EQ(cache.acquire(name(0), "block").data, held.data);
}

TEST(ResourceCache, KeepsOnlyTheNewestRecipesThatNobodyHolds) {
    const Roots roots;
    ResourceCache cache(roots);
    cache.add_loader("test", kilobytes);
    const orr_resource held = cache.acquire(name(0), "block");
    for (int seed = 1; seed <= 2000; ++seed) {
        cache.release(cache.acquire(name(seed), "block").handle);
    }
    EXPECT_EQ(cache.bytes(), (1 + 512) * 1000);
    EXPECT_EQ(cache.acquire(name(0), "block").data, held.data);
    EXPECT_FALSE(cache.is_ready(name(2000 - 512), "block"));
    EXPECT_TRUE(cache.is_ready(name(2000 - 511), "block"));
}

} // namespace
} // namespace orrery::test
