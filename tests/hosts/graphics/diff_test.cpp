#include "support/process.hpp"

#include "graphics/png.hpp"
#include "kernel/files.hpp"

#include <gmock/gmock.h>

#include <filesystem>

namespace orrery::test {
namespace {

using testing::HasSubstr;

/// A grey picture of 4 by 3 pixels, and one in which two differ: by 3, and at x 1, y 2 by 50.
class PictureDiff : public testing::Test {
protected:
    PictureDiff() {
        Picture picture{{4, 3}, std::vector<std::uint8_t>(36, 100)};
        a = folder.write("a.png", encode_png(picture));
        picture.pixels[0] = 103;
        picture.pixels[3 * 9 + 2] = 50;
        b = folder.write("b.png", encode_png(picture));
    }

    TemporaryFolder folder;
    std::string a;
    std::string b;
};

TEST_F(PictureDiff, CountsThePixelsThatDifferAndMarksThemInAPicture) {
    const Finished finished = run_orrery({"diff", a, b});
    EXPECT_EQ(finished.status, 1) << finished;
    EXPECT_THAT(finished.output, HasSubstr("2 of 12 pixels differ, the most at x 1, y 2"));

    const Picture marks = decode_png(read_file(folder / "b-diff.png"));
    for (std::size_t pixel = 0; pixel < 12; ++pixel) {
        EXPECT_EQ(marks.pixels[3 * pixel] > marks.pixels[3 * pixel + 2], pixel == 0 || pixel == 9);
    }
}

TEST_F(PictureDiff, PassesWithinTheToleranceAndWritesNothing) {
    EXPECT_EQ(run_orrery({"diff", a, a}).status, 0);
    EXPECT_EQ(run_orrery({"diff", a, b, "--tolerance", "50"}).status, 0);
    EXPECT_FALSE(std::filesystem::exists(folder / "b-diff.png"));

    const Finished finished =
        run_orrery({"diff", a, b, "--tolerance", "49", "--out", folder / "c.png", "--json"});
    EXPECT_EQ(finished.status, 1);
    EXPECT_EQ(finished.text("picture"), folder / "c.png");
}

TEST_F(PictureDiff, SaysThatSizesDiffer) {
    const Finished finished =
        run_orrery({"diff", a, folder.write("c.png", encode_png({{1, 1}, {0, 0, 0}}))});
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.output, HasSubstr("one is 4x3 and the other 1x1"));
}

TEST_F(PictureDiff, RefusesWhatIsNoWholePictureAndNeverReplacesOne) {
    const std::vector<std::pair<Arguments, std::string>> cases{
        {{"diff", a, folder.write("cut.png", read_file(b).substr(0, 50))}, "cut.png"},
        {{"diff", folder.write("text.png", "words"), b}, "text.png is no PNG"},
        {{"diff", a, folder / "gone.png"}, "gone.png"},
        {{"diff", a, b, "--out", a}, "--out"},
        {{"diff", a, b, "--only", "ball/"}, "--only"}};
    for (const auto& [arguments, cause] : cases) {
        const Finished finished = run_orrery(arguments);
        EXPECT_EQ(finished.status, 2) << finished;
        EXPECT_THAT(finished.errors, HasSubstr(cause));
    }
}

} // namespace
} // namespace orrery::test
