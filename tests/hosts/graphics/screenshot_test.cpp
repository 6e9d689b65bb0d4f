#include "support/process.hpp"

#include "kernel/files.hpp"

#include <gmock/gmock.h>
#include <stb_image.h>

#include <memory>

namespace orrery::test {
namespace {

using testing::HasSubstr;
using testing::Not;

struct Png {
    explicit Png(const std::string& file)
        : pixels(stbi_load(file.c_str(), &width, &height, nullptr, 3), stbi_image_free) {}

    [[nodiscard]] bool is_red(int x, int y) const {
        const stbi_uc* pixel = pixels.get() + std::ptrdiff_t{3} * (y * width + x);
        return pixel[0] > 2 * pixel[2];
    }

    int width = 0;
    int height = 0;
    std::unique_ptr<stbi_uc, void (*)(void*)> pixels;
};

TEST(Screenshot, LeavesTheHashAloneAndHasTheSameBytesEachTime) {
    const TemporaryFolder folder;
    const Finished plain = run_orrery({"run", "balls", "--ticks", "120", "--json"});
    for (const char* file : {"a.png", "b.png"}) {
        const Finished drawn = run_orrery({"run", "balls", "--ticks", "120", "--json",
                                           "--screenshot", folder / file, "--size", "161x90"});
        ASSERT_EQ(drawn.status, 0) << drawn;
        EXPECT_EQ(drawn.text("hash"), plain.text("hash"));
    }

    EXPECT_EQ(read_file(folder / "a.png"), read_file(folder / "b.png"));
    const Png png(folder / "a.png");
    EXPECT_EQ(png.width, 161);
    EXPECT_EQ(png.height, 90);
}

TEST(Screenshot, LooksFromTheNamedEntity) {
    const TemporaryFolder folder;
    const std::string scene = folder.write("scene.toml", R"(
        [[entity]]
        model = { color = [1, 0, 0] }
        [[entity]]
        name = "below"
        transform = { position = [0, -1, 4] })");
    const Finished finished = run_orrery(
        {"run", scene, "--screenshot", folder / "a.png", "--size", "40x40", "--camera", "below"});
    ASSERT_EQ(finished.status, 0) << finished;

    const Png png(folder / "a.png");
    EXPECT_TRUE(png.is_red(20, 8));
    EXPECT_FALSE(png.is_red(20, 20));
}

TEST(Screenshot, DrawsTheLayersThatItIsGivenAndLeavesTheHashAlone) {
    const TemporaryFolder folder;
    const auto draw = [&](const std::string& layers) {
        const Finished finished =
            run_orrery({"run", "balls", "--ticks", "200", "--json", "--screenshot",
                        folder / "a.png", "--size", "161x90", "--lines", layers});
        EXPECT_EQ(finished.status, 0) << finished;
        return std::pair(finished.text("hash"), read_file(folder / "a.png"));
    };
    const auto [plain_hash, plain] = draw("joints");
    const auto [hash, lined] = draw("joints,colliders");

    EXPECT_EQ(hash, plain_hash);
    EXPECT_TRUE(lined != plain);
}

TEST(Screenshot, OfOneTickIsTheSameFromAnyOptionAndFromARecording) {
    const TemporaryFolder folder;
    const auto draw = [&](Arguments arguments) {
        arguments.insert(arguments.end(), {"--size", "80x45"});
        const Finished finished = run_orrery(arguments);
        ASSERT_EQ(finished.status, 0) << finished;
    };
    draw({"run", "balls", "--ticks", "3", "--screenshot", folder / "last.png"});
    draw({"run", "balls", "--ticks", "9", "--screenshot", folder / "one.png", "--screenshot-at",
          "3"});
    draw({"run", "balls", "--ticks", "9", "--screenshot", folder / "at.png", "--screenshot-at",
          "0,3", "--record", folder / "run.orrec"});
    draw({"replay", folder / "run.orrec", "--to", "4", "--frames", folder / "new/frames"});

    const std::string expected = read_file(folder / "last.png");
    EXPECT_TRUE(read_file(folder / "one.png") == expected);
    EXPECT_TRUE(read_file(folder / "at-3.png") == expected);
    EXPECT_TRUE(read_file(folder / "new/frames/000003.png") == expected);
    EXPECT_TRUE(read_file(folder / "new/frames/000000.png") == read_file(folder / "at-0.png"));
    EXPECT_TRUE(read_file(folder / "at-0.png") != expected);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "new/frames"), {}), 5);
}

TEST(Screenshot, RefusesBadOptionsBeforeTheRun) {
    const TemporaryFolder folder;
    const std::string file = folder / "a.png";
    const std::vector<std::pair<Arguments, std::string>> cases{
        {{"--screenshot", file, "--size", "640"}, "WIDTHxHEIGHT"},
        {{"--screenshot", file, "--size", "0x10"}, "--size"},
        {{"--screenshot", file, "--size", "10x99999"}, "--size"},
        {{"--screenshot", file, "--size", "8192X4097"}, "--size: a picture has at most 33554432"},
        {{"--screenshot", file, "--camera", "nobody"}, "nobody"},
        {{"--screenshot", folder / "gone/a.png"}, "gone/a.png"},
        {{"--screenshot", file, "--lines", "contacts,colider"},
         "there are colliders, contacts, joints"},
        {{"--screenshot", file, "--screenshot-at", "5,soon"}, "soon"},
        {{"--screenshot", file, "--screenshot-at", "601"}, "ends at tick 600"},
        {{"--frames", folder.write("file", "") + "/frames"}, "--frames"},
        {{"--screenshot-at", "5"}, "--frames"},
        {{"--lines", "colliders"}, "--screenshot"},
        {{"--size", "10x10"}, "--screenshot"}};

    for (auto [arguments, cause] : cases) {
        arguments.insert(arguments.begin(), {"run", "balls", "--hash-every", "1"});
        const Finished finished = run_orrery(arguments);
        EXPECT_EQ(finished.status, 2) << finished;
        EXPECT_THAT(finished.errors, HasSubstr(cause));
        EXPECT_EQ(finished.output, "");
    }
}

TEST(Screenshot, SaysWhatToInstallWhereThereIsNoDriver) {
    const TemporaryFolder folder;
    const Finished finished =
        run({program("orrery"), "run", "balls", "--screenshot", folder / "a.png"},
            {"__EGL_VENDOR_LIBRARY_FILENAMES=" + folder / "no_driver.json"});

    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.errors, HasSubstr("libegl-mesa0"));
}

TEST(Screenshot, IsTheOnlyThingThatOpensAGraphicsLibrary) {
    const Finished finished =
        run({program("orrery"), "run", "balls", "--ticks", "1"}, {"LD_DEBUG=files"});

    EXPECT_EQ(finished.status, 0);
    EXPECT_THAT(finished.errors, HasSubstr("libc.so"));
    EXPECT_THAT(finished.errors, Not(testing::ContainsRegex("libEGL|libGL|libglfw|libX11")));
}

} // namespace
} // namespace orrery::test
