#include "overlay_stage.hpp"

#include <stb_truetype.h>

#include <set>

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Four of the HUD's units make a pixel.
constexpr orr_size small{240, 180};

std::string hud(const std::string& fields) {
    return with("name = 'it'\nhud = { " + fields + " }");
}

/// The default font as stb_truetype reads it, at an em of 40 pixels.
class Metrics {
public:
    Metrics() : file_(read_file(ORRERY_DEFAULT_FONT)) {
        stbtt_InitFont(&font_, reinterpret_cast<const unsigned char*>(file_.data()), 0);
        scale_ = stbtt_ScaleForMappingEmToPixels(&font_, 40);
        int ascent = 0;
        int descent = 0;
        int gap = 0;
        stbtt_GetFontVMetrics(&font_, &ascent, &descent, &gap);
        baseline_ = pixels(ascent);
        line_height = pixels(ascent - descent + gap);
    }

    /// The ink of a character whose line starts at (x, y).
    [[nodiscard]] PixelBox ink(char32_t character, int x = 0, int y = 0) const {
        PixelBox box{};
        auto& [left, top, right, bottom] = box;
        stbtt_GetCodepointBitmapBox(&font_, static_cast<int>(character), scale_, scale_, &left,
                                    &top, &right, &bottom);
        return {x + left, y + baseline_ + top, x + right, y + baseline_ + bottom};
    }

    [[nodiscard]] int advance(char character) const {
        int width = 0;
        stbtt_GetCodepointHMetrics(&font_, character, &width, nullptr);
        return pixels(width);
    }

    int line_height = 0;

private:
    [[nodiscard]] int pixels(int units) const {
        return static_cast<int>(std::lround(static_cast<float>(units) * scale_));
    }

    std::string file_;
    stbtt_fontinfo font_{};
    float scale_ = 0;
    int baseline_ = 0;
};

TEST(Hud, PutsARectangleAtEachAnchorAndScalesItWithTheHeight) {
    OverlayStage view(hud("size = [160, 80], background = [0, 0, 1]"));
    const std::vector<std::pair<std::string, PixelBox>> cases{
        {"top_left", {0, 0, 40, 20}},          {"top", {100, 0, 140, 20}},
        {"top_right", {200, 0, 240, 20}},      {"left", {0, 80, 40, 100}},
        {"center", {100, 80, 140, 100}},       {"right", {200, 80, 240, 100}},
        {"bottom_left", {0, 160, 40, 180}},    {"bottom", {100, 160, 140, 180}},
        {"bottom_right", {200, 160, 240, 180}}};
    for (const auto& [anchor, box] : cases) {
        view.set("it/hud.anchor=" + anchor);
        EXPECT_EQ(lit_box(view.shoot(small)), box) << anchor;
    }

    view.set("it/hud.offset=[-16, -8]");
    const Picture half = view.shoot({200, 90});
    EXPECT_EQ(lit_box(half), (PixelBox{178, 79, 198, 89}));
    EXPECT_EQ(pixel_of(half, 178, 79), pure_blue);
    EXPECT_EQ(pixel_of(half, 197, 88), pure_blue);
}

TEST(Hud, ScalesWithTheWidthOfANarrowPicture) {
    const OverlayStage view(hud("size = [960, 80], anchor = 'bottom', background = [0, 0, 1]"));
    EXPECT_EQ(lit_box(view.shoot({120, 180})), (PixelBox{0, 170, 120, 180}));
}

TEST(Hud, RoundsCornersAndCoversWhatHasALowerOrder) {
    OverlayStage view(hud("size = [160, 160], corner_radius = 80, background = [1, 0, 0]") +
                      with("hud = { size = [160, 160], background = [0, 1, 0] }"));
    EXPECT_EQ(pixel_of(view.shoot(small), 20, 20), pure_green);
    view.set("it/hud.order=1");
    const Picture picture = view.shoot(small);
    EXPECT_EQ(pixel_of(picture, 7, 7), pure_red);
    EXPECT_EQ(pixel_of(picture, 4, 4), pure_green);
    view.set("it/hud.hidden=true");
    EXPECT_EQ(pixel_of(view.shoot(small), 20, 20), pure_green);
}

TEST(Hud, ShowsARegionOfAnImageAndKeepsItsShape) {
    const OverlayStage view(hud("image = 'recipe:atlas', region = [4, 2, 6, 3], size = [0, 48]"));
    const Picture picture = view.shoot(small);
    EXPECT_EQ(lit_box(picture), (PixelBox{0, 0, 24, 12}));
    each_lit(picture, [&](int x, int y) {
        ASSERT_EQ(pixel_of(picture, x, y), atlas_pixel(4 + x / 4, 2 + y / 4));
    });
}

TEST(HudText, HasInkWhereTheFontsMetricsPutIt) {
    const Metrics metrics;
    OverlayStage view(hud("text_size = 160, offset = [40, 80]"));
    for (const auto& [text, character] :
         {std::pair("H", U'H'), {"g", U'g'}, {"É", U'É'}, {"Ж", U'Ж'}, {"€", U'€'}}) {
        view.set(std::string("it/hud.text='") + text + "'");
        EXPECT_THAT(lit_box(view.shoot(small)), is_near(metrics.ink(character, 10, 20), 1)) << text;
    }

    view.set("it/hud.text='O'");
    const Picture picture = view.shoot(small);
    std::set<Rgb> shades;
    each_lit(picture, [&](int x, int y) { shades.insert(pixel_of(picture, x, y)); });
    EXPECT_TRUE(shades.contains(white));
    EXPECT_GT(shades.size(), 30);
}

TEST(HudText, AlignsAndBreaksItsLines) {
    const Metrics metrics;
    OverlayStage view(hud(R"(text_size = 160, text = "   \nH", size = [800, 0])"));
    const int spare = 200 - metrics.advance('H');
    for (const auto& [align, x] : {std::pair("left", 0), {"center", spare / 2}, {"right", spare}}) {
        view.set(std::string("it/hud.align=") + align);
        EXPECT_THAT(lit_box(view.shoot(small)),
                    is_near(metrics.ink('H', x, metrics.line_height), 1));
    }

    view.set("it/hud.size=[400, 0]");
    view.set(R"(it/hud.text="H H\nHH\nHHH")");
    const Picture broken_by_hand = view.shoot(small);
    view.set("it/hud.text='H H HH HHH'");
    EXPECT_EQ(view.shoot(small).pixels, broken_by_hand.pixels);
}

TEST(HudText, ShowsBadUtf8AsTheReplacementCharacterAndCutsWhatIsHuge) {
    OverlayStage view(hud("text_size = 160, text = 'a\uFFFDb\uFFFD\uFFFD'"));
    const Picture expected = view.shoot(small);
    const World world = view.stage.engine.world();
    const auto show = [&, huds = Write<Hud>(world)](const std::string& text) {
        edit(view.stage.engine, [&] { huds.edit(world.find("it"))->text = world.store(text); });
        return view.shoot(small).pixels;
    };
    EXPECT_EQ(show("a\xE2\x82"
                   "b\xC0\x80\xF0"),
              expected.pixels);
    EXPECT_EQ(show(std::string(50'000, 'H')), show(std::string(20, 'H')));
    EXPECT_EQ(show("H" + std::string(50'000, '\n')), show("H"));
}

TEST(HudText, UsesTheGivenFontOrWarnsOnceAndUsesTheDefault) {
    // Twice the units to the em make the same glyphs half as large.
    std::string halved = read_file(ORRERY_DEFAULT_FONT);
    stbtt_fontinfo font{};
    stbtt_InitFont(&font, reinterpret_cast<const unsigned char*>(halved.data()), 0);
    halved[font.head + 18] = static_cast<char>(halved[font.head + 18] * 2);
    const TemporaryFolder files;
    files.write("halved.ttf", halved);
    files.write("cut.ttf", halved.substr(0, 300));

    OverlayStage view(hud("text = 'H', text_size = 320, font = 'halved.ttf'"), &files);
    EXPECT_THAT(lit_box(view.shoot(small)), is_near(Metrics().ink('H'), 1));
    view.set("it/hud.font='cut.ttf'");
    view.set("it/hud.text_size=160");
    (void)view.shoot(small);
    EXPECT_THAT(lit_box(view.shoot(small)), is_near(Metrics().ink('H'), 1));
    EXPECT_THAT(view.stage.warnings,
                ElementsAre(AllOf(HasSubstr("cut.ttf"), HasSubstr("damaged"))));
}

TEST(LocalHud, IsSetFromPresentAndIsNeitherHashedNorRewound) {
    const std::string scene = hud("size = [80, 80], background = [1, 0, 0]");
    OverlayStage view(scene, nullptr, [](orrery::Setup& setup) {
        setup.system(
            "mine", Phase::present, [](World world, Write<LocalHud> own, Write<LocalHudRow> rows) {
                own.attach(world.find("it"), {{.size = {40, 40}, .background = {0, 1, 0}}});
                rows.put(3, {{.text = world.store("H"), .offset = {400, 0}, .text_size = 160}});
            });
    });
    Engine& engine = view.stage.engine;
    const Engine::Snapshot before = engine.snapshot();
    const std::uint64_t hash = engine.hash();
    EXPECT_EQ(pixel_of(view.shoot(small), 15, 15), pure_red);

    engine.present(1, 0);
    EXPECT_EQ(engine.hash(), hash);
    view.step_to(300);
    engine.restore(before);
    const Picture picture = view.shoot(small);
    EXPECT_EQ(pixel_of(picture, 5, 5), pure_green);
    EXPECT_EQ(pixel_of(picture, 15, 15), black);
    EXPECT_NEAR(lit_box(picture)[2], Metrics().ink('H', 100)[2], 1);
    EXPECT_EQ(engine.hash(), hash);
}

} // namespace
} // namespace orrery::test
