#include "support/files.hpp"
#include "support/saved_text.hpp"
#include "support/test_engine.hpp"

#include <orrery/heightfield.hpp>
#include <orrery/image.hpp>
#include <orrery/panorama.hpp>

#include <boost/crc.hpp>
#include <gmock/gmock.h>
#include <stb_image_write.h>

namespace orrery::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::string big_endian(std::size_t number) {
    return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U),
            static_cast<char>(number >> 8U), static_cast<char>(number)};
}

std::string chunk(const std::string& type, const std::string& data) {
    const std::string content = type + data;
    boost::crc_32_type checksum;
    checksum.process_bytes(content.data(), content.size());
    return big_endian(data.size()) + content + big_endian(checksum.checksum());
}

/// A zlib stream of one uncompressed block, of under 256 bytes.
std::string stored(const std::string& data) {
    std::size_t sum = 1;
    std::size_t sum_of_sums = 0;
    for (const char byte : data) {
        sum += static_cast<unsigned char>(byte);
        sum_of_sums += sum;
    }
    const std::string size{static_cast<char>(data.size()), 0, static_cast<char>(~data.size()),
                           '\xFF'};
    return "\x78\x01\x01" + size + data + big_endian(sum_of_sums % 65521 << 16U | sum % 65521);
}

enum class Colors : char { grey = 0, rgb = 2, rgba = 6 };

std::string png(std::uint32_t width, std::uint32_t height, char bits,
                const std::vector<std::string>& rows, Colors colors = Colors::grey) {
    std::string data;
    for (const std::string& row : rows) {
        data += '\0' + row;
    }
    const std::string format{bits, static_cast<char>(colors), 0, 0, 0};
    return "\x89PNG\r\n\x1A\n" + chunk("IHDR", big_endian(width) + big_endian(height) + format) +
           chunk("IDAT", stored(data)) + chunk("IEND", "");
}

struct Field {
    std::uint32_t columns;
    std::uint32_t rows;
    std::vector<float> heights;
};

/// The scene names the file and no module, so the engine must find the loader by itself.
Field load(const std::string& file) {
    const TemporaryFolder folder;
    folder.write("ground.png", file);
    EngineOptions options =
        options_for("use.physics = 'none'\n[[entity]]\n"
                    "collider = { shape = 'heightfield', file = 'ground.png' }");
    options.scene.folder = folder.path();
    std::optional<Resources> resources;
    const InlineModule game("game", [&](Setup& setup) { resources = setup.resources(); });
    const Engine engine(game.in(options));

    const auto field = resources.value().acquire<orr_heightfield>("ground.png");
    const std::span heights(field->heights, std::size_t{field->columns} * field->rows);
    return {field->columns, field->rows, {heights.begin(), heights.end()}};
}

const std::string sound = png(3, 2, 8, {"\x00\x33\x66"s, "\x99\xCC\xFF"});

TEST(HeightfieldImage, RunsFromBlackAtZeroToWhiteAtOneTopRowFirst) {
    const Field field = load(sound);

    EXPECT_EQ(field.columns, 3);
    EXPECT_EQ(field.rows, 2);
    EXPECT_THAT(field.heights, ElementsAre(0, 0.2F, 0.4F, 0.6F, 0.8F, 1));
}

TEST(HeightfieldImage, KeepsAllSixteenBits) {
    EXPECT_THAT(load(png(2, 2, 16, {"\x00\x00\x00\x01"s, "\x80\x01\xFF\xFF"})).heights,
                ElementsAre(0, 1 / 65535.0F, 32769 / 65535.0F, 1));
}

TEST(HeightfieldImage, ReadsGreysThatAreStoredAsColours) {
    const Field field =
        load(png(2, 2, 8, {"\0\0\0\x33\x33\x33"s, "\xCC\xCC\xCC\xFF\xFF\xFF"}, Colors::rgb));
    EXPECT_THAT(field.heights, ElementsAre(0, 0.2F, 0.8F, 1));
}

TEST(HeightfieldImage, RefusesABadFileByNameAndCause) {
    std::string flipped = sound;
    flipped[flipped.find("\x99\xCC")] = '\x98';
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "not a PNG"},
        {"GIF89a, and more of it", "not a PNG"},
        {flipped, "checksum"},
        {png(3, 9, 8, {"abc", "def"}), "cannot be decoded"},
        {png(0, 0, 8, {}), "cannot be decoded"},
        {png(1, 2, 8, {"a", "b"}), "1x2 pixels, and a height field needs 2x2"},
        {png(2, 1, 8, {"ab"}), "2x1 pixels"},
        {png(4000000000, 2, 8, {"ab"}), "4000000000x2 pixels, and a side may have 8193"},
        {png(8000, 8000, 8, {"ab"}), "cannot hold"}};

    for (const auto& bad : cases) {
        EXPECT_THAT(error_of([&] { load(bad.first); }),
                    AllOf(HasSubstr("ground.png"), HasSubstr(bad.second)));
    }
}

TEST(HeightfieldImage, RefusesAFileThatIsCutAnywhere) {
    for (std::size_t size = 8; size < sound.size(); size += 3) {
        EXPECT_THAT(error_of([&] { load(sound.substr(0, size)); }), HasSubstr("cut short")) << size;
    }
}

/// Its width and height, and then its bytes.
std::vector<int> load_image(const std::string& name, const std::string& file) {
    const TemporaryFolder folder;
    folder.write(name, file);
    EngineOptions options =
        options_for("use.physics = 'none'\n[[entity]]\nsprite.image = '" + name + "'");
    options.scene.folder = folder.path();
    std::optional<Resources> resources;
    const InlineModule game("game", [&](Setup& setup) { resources = setup.resources(); });
    const Engine engine(game.in(options));

    const auto image = resources.value().acquire<orr_rgba_image>(name);
    std::vector numbers{static_cast<int>(image->width), static_cast<int>(image->height)};
    for (const orr_pixel pixel :
         std::span(image->pixels, std::size_t{image->width} * image->height)) {
        numbers.insert(numbers.end(), {pixel.r, pixel.g, pixel.b, pixel.a});
    }
    return numbers;
}

void append_to(void* text, void* bytes, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), size);
}

/// Two pixels of one orange.
std::string orange_jpeg() {
    constexpr std::array<std::uint8_t, 6> pixels{240, 120, 20, 240, 120, 20};
    std::string file;
    stbi_write_jpg_to_func(append_to, &file, 2, 1, 3, pixels.data(), 100);
    return file;
}

/// It claims one pixel, and holds a million.
std::string png_with_pixels_to_spare() {
    const std::vector<std::uint8_t> pixels(1'000'000);
    std::string file;
    stbi_write_png_to_func(append_to, &file, 1000, 1000, 1, pixels.data(), 0);
    constexpr std::size_t through_header = 33;
    return file.replace(0, through_header, png(1, 1, 8, {}), 0, through_header);
}

TEST(Image, HasFourBytesAPixelTopRowFirst) {
    EXPECT_THAT(load_image("a.png", png(1, 2, 8, {"\1\2\3\4", "\5\6\7\0"s}, Colors::rgba)),
                ElementsAre(1, 2, 1, 2, 3, 4, 5, 6, 7, 0));
    EXPECT_THAT(load_image("a.png", png(1, 1, 16, {"\x33\x33"})),
                ElementsAre(1, 1, 51, 51, 51, 255));

    const std::vector<int> orange = load_image("a.JPG", orange_jpeg());
    EXPECT_THAT(orange, testing::Pointwise(testing::DoubleNear(2),
                                           std::array{2, 1, 240, 120, 20, 255, 240, 120, 20, 255}));
}

TEST(Image, RefusesABadFileByNameAndCause) {
    const std::string jpeg = orange_jpeg();
    const auto claiming = [&](const std::string& sides) {
        return std::string(jpeg).replace(jpeg.find("\xFF\xC0") + 5, 4, sides);
    };
    const std::vector<std::pair<std::string, std::string>> cases{
        {"GIF89a, and more of it", "neither a PNG nor a JPEG"},
        {sound.substr(0, 45), "cut short"},
        {png(9000, 1, 8, {"ab"}), "9000x1 pixels, and a side may have 8192"},
        {jpeg.substr(0, 100), "cut short"},
        {jpeg.substr(0, jpeg.size() - 3), "cut short"},
        {claiming("\xFF\xFF\xFF\xFF"), "65535x65535 pixels, and a side may have 8192"},
        {claiming("\x1F\x40\x1F\x40"), "8000x8000 pixels, which"},
        {claiming("\0\0\0\0"s), "cannot be decoded"},
        {std::string(jpeg).insert(2, repeated("\xFF\xDA\0\2"s, 100)), "more than 100 scans"},
        {png_with_pixels_to_spare(), "unpacks to more than its pixels need"}};

    for (const auto& bad : cases) {
        EXPECT_THAT(error_of([&] { load_image("art.jpeg", bad.first); }),
                    AllOf(HasSubstr("art.jpeg"), HasSubstr(bad.second)));
    }
}

/// The red of the first pixel.
float load_panorama(const std::string& file) {
    const TemporaryFolder folder;
    folder.write("sky.hdr", file);
    EngineOptions options = options_for("settings.sky.file = 'sky.hdr'");
    options.scene.folder = folder.path();
    std::optional<Resources> resources;
    const InlineModule game("game", [&](Setup& setup) { resources = setup.resources(); });
    const Engine engine(game.in(options));
    return resources.value().acquire<orr_panorama>("sky.hdr")->pixels[0];
}

TEST(Panorama, InRunsIsReadWholeAndRefusedIfItIsCutAnywhere) {
    const std::string row = "\2\2\0\x08\x88\x80\x88\x40\x88\x20\x88\x82"s;
    const std::string file = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n" + row + row;
    EXPECT_EQ(load_panorama(file), 2);
    for (std::size_t size = 0; size < file.size(); ++size) {
        EXPECT_THAT(error_of([&] { load_panorama(file.substr(0, size)); }), HasSubstr("sky.hdr"))
            << size;
    }
}

} // namespace
} // namespace orrery::test
