#include "art.hpp"

#include <orrery/math.hpp>
#include <orrery/random.hpp>

#include <array>
#include <string_view>

namespace meadow {
namespace {

using orrery::NewImage;
using orrery::pi;
using orrery::Random;

constexpr orr_pixel rgb(std::uint32_t code) {
    return {static_cast<std::uint8_t>(code >> 16U), static_cast<std::uint8_t>(code >> 8U),
            static_cast<std::uint8_t>(code), 255};
}

/// Black, orange, dark orange, white, yellow, gold, two greens, three browns and pink.
orr_pixel paint_named(char letter) {
    constexpr std::string_view letters = "kodwyYgGtbBp";
    constexpr std::array codes{0x2B1B2EU, 0xF58431U, 0xC4541FU, 0xFFF4E0U, 0xFFDC4AU, 0xD99A1EU,
                               0x7CC653U, 0x3F9148U, 0xC08F58U, 0x7D5239U, 0x573830U, 0xF28CB8U};
    return rgb(codes.at(letters.find(letter)));
}

/// Draws into one cell of the atlas.
class Brush {
public:
    Brush(const NewImage& atlas, std::uint32_t cell)
        : atlas_(&atlas), left_(static_cast<int>(cell % 8) * cell_side),
          top_(static_cast<int>(cell / 8) * cell_side) {}

    /// Paints the letter that `letter_at(x, y)` gives for each pixel. A dot is none.
    template <class Pattern> void fill(const Pattern& letter_at) const {
        for (int y = 0; y < cell_side; ++y) {
            for (int x = 0; x < cell_side; ++x) {
                put(x, y, letter_at(x, y));
            }
        }
    }

    /// The rows of `picture` are separated by spaces.
    void stamp(int left, int y, std::string_view picture) const {
        int x = left;
        for (const char letter : picture) {
            if (letter == ' ') {
                x = left;
                ++y;
            } else {
                put(x++, y, letter);
            }
        }
    }

private:
    void put(int x, int y, char letter) const {
        if (letter != '.') {
            atlas_->set(left_ + x, top_ + y, paint_named(letter));
        }
    }

    const NewImage* atlas_;
    int left_;
    int top_;
};

struct FoxPose {
    int bob;
    int tail;
    std::string_view legs;
};

void draw_fox(const Brush& brush, const FoxPose& pose) {
    brush.stamp(2, 13, pose.legs);
    brush.stamp(0, pose.tail, "ww.. www. owo. ooo. dooo .doo ..dd");
    brush.stamp(3, 3 + pose.bob,
                ".....k.....k. "
                ".....ok...ko. "
                ".....owooowo. "
                ".....ooooooo. "
                ".....ookooko. "
                ".oooowokookow "
                "ooooowwwookww "
                "oooooowwwwww. "
                "oooooowwww... "
                "dddddddww....");
}

void draw_foxes(const NewImage& atlas) {
    constexpr std::string_view standing = "..d.d..d.d ..d.d..d.d ..k.k..k.k";
    constexpr std::string_view stretched = ".dd.....dd. kd.......dk";
    constexpr std::array<FoxPose, 7> poses{{{0, 4, standing},
                                            {1, 6, standing},
                                            {0, 5, stretched},
                                            {0, 4, "..dd...dd. .dd.....d. .k......k."},
                                            {1, 5, "...dd.dd.. ....ddd... ....k.k..."},
                                            {1, 6, "..dd...dd. ..d.....dk ..k......."},
                                            {0, 7, stretched}}};
    for (std::uint32_t number = 0; number < poses.size(); ++number) {
        draw_fox(Brush(atlas, cell::idle + number), poses[number]);
    }
}

/// Four frames of a quarter turn, from the face to the edge.
void draw_coins(const NewImage& atlas) {
    constexpr std::array half_widths{5.0F, 4.0F, 2.6F, 1.1F};
    for (std::uint32_t frame = 0; frame < half_widths.size(); ++frame) {
        Brush(atlas, cell::coin + frame).fill([&](int x, int y) {
            const float u = (static_cast<float>(x) - 7.5F) / half_widths[frame];
            const float v = (static_cast<float>(y) - 7.5F) / 5.5F;
            const float reach = u * u + v * v;
            if (reach > 0.6F) {
                return reach > 1 ? '.' : 'Y';
            }
            return u < -0.15F && v < 0 && reach > 0.15F ? 'w' : 'y';
        });
    }
}

void draw_scenery(const NewImage& atlas, Random& random) {
    const auto soil = [&](int /*x*/, int /*y*/) { return random.below(9) == 0 ? 'B' : 'b'; };
    Brush(atlas, cell::soil).fill(soil);
    Brush(atlas, cell::grass).fill([&](int x, int y) {
        const int depth = y - x * 7 % 16 % 3;
        return depth < 5 ? std::string_view("ggGGB")[std::max(depth, 0)] : soil(x, y);
    });
    Brush(atlas, cell::crate).fill([](int x, int y) {
        const int inward = std::min({x, y, 15 - x, 15 - y});
        if (inward == 0 || inward == 3) {
            return 'B';
        }
        return inward < 3 || std::abs(x + y - 15) < 2 ? 't' : 'b';
    });
    Brush(atlas, cell::logs).stamp(2, 12, "..tb....bt.. ..bbbBBbbb.. tbbbBbbBbbbt tBBBB..BBBBt");
    Brush(atlas, cell::flowers)
        .stamp(1, 9,
               ".p............ "
               "pyp.......w... "
               ".p.......wyw.. "
               ".G....g...w... "
               ".Gg...g...G..g "
               "gG..g.G..gG..G "
               ".G..G.Gg..G.gG");
}

constexpr int backdrop_width = 320;
constexpr int backdrop_height = 180;

/// Bands of colour, which meet in a chequer.
void draw_sky(const NewImage& image, Random& random) {
    constexpr std::array bands{0x1D1F4AU, 0x272A5CU, 0x37346EU, 0x4F3F7EU, 0x6F4A88U,
                               0x98588BU, 0xC56C86U, 0xE98C7CU, 0xF8B27EU};
    for (int y = 0; y < backdrop_height; ++y) {
        for (int x = 0; x < backdrop_width; ++x) {
            const int band = std::min<int>((y + (x + y) % 2 * 3) / 15, bands.size() - 1);
            const int moon = (x - 62) * (x - 62) + (y - 48) * (y - 48);
            const int bite = (x - 68) * (x - 68) + (y - 44) * (y - 44);
            const bool star = random.below(static_cast<std::uint32_t>(160 + y * y / 4)) == 0;
            const bool lit = (moon < 150 && bite > 115) || (star && y < 75 && moon > 200);
            image.set(x, y, lit ? paint_named('w') : rgb(bands[band]));
        }
    }
}

/// `pines` is the height of the trees along its top.
void draw_ridge(const NewImage& image, int top, float waves, int pines, orr_pixel color) {
    for (int x = 0; x < backdrop_width; ++x) {
        const float turn = 2 * pi * static_cast<float>(x) / backdrop_width;
        const float swell = 9 * orrery::sin(turn * waves + static_cast<float>(top)) +
                            4 * orrery::sin(turn * (2 * waves + 1));
        const int tree = std::max(pines - x / 8 * 7 % 5 * 2 - 3 * std::abs(x % 8 - 4), 0);
        for (int y = top + static_cast<int>(swell) - tree; y < backdrop_height; ++y) {
            image.set(x, y, color);
        }
    }
}

} // namespace

const orr_rgba_image* make_atlas(const orrery::Load& load) {
    const NewImage atlas(load, 8 * cell_side, 3 * cell_side);
    Random random(load.seed(), "atlas", 0, 0);
    draw_foxes(atlas);
    draw_coins(atlas);
    draw_scenery(atlas, random);
    return atlas.result();
}

const orr_rgba_image* make_backdrop(const orrery::Load& load) {
    const NewImage image(load, backdrop_width, backdrop_height);
    Random random(load.seed(), "backdrop", 0, 0);
    draw_sky(image, random);
    draw_ridge(image, 116, 3, 0, rgb(0x74508A));
    draw_ridge(image, 131, 2, 11, rgb(0x493C72));
    draw_ridge(image, 148, 1, 16, rgb(0x2B2D55));
    return image.result();
}

} // namespace meadow
