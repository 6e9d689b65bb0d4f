#include "glyphs.hpp"

#include <initializer_list>

namespace orrery::studio {
namespace {

/// Its coordinates run from -1 to 1, with Y downwards.
struct GlyphPen {
    ImDrawList& list;
    Spot middle;
    float radius;
    ImU32 color;

    [[nodiscard]] ImVec2 at(Spot spot) const {
        return {middle.x + spot.x * radius, middle.y + spot.y * radius};
    }
    void trace(std::initializer_list<Spot> spots) const {
        for (const Spot spot : spots) {
            list.PathLineTo(at(spot));
        }
    }
    void stroke() const { list.PathStroke(color, 0, radius * 0.19F); }
    void line(std::initializer_list<Spot> spots) const {
        trace(spots);
        stroke();
    }
    void fill(std::initializer_list<Spot> spots) const {
        trace(spots);
        list.PathFillConvex(color);
    }
    void box(Spot low, Spot high) const {
        list.AddRectFilled(at(low), at(high), color, radius * 0.12F);
    }
    void disc(Spot centre, float size) const {
        list.AddCircleFilled(at(centre), size * radius, color, 12);
    }
    void arc(Spot centre, float size, float from, float to) const {
        list.PathArcTo(at(centre), size * radius, from, to, 16);
        stroke();
    }
    void arrowhead(Spot tip, Spot way) const {
        const Spot base = tip - way * 0.5F;
        const Spot side = Spot{-way.y, way.x} * 0.36F;
        fill({tip, base + side, base - side});
    }
};

void draw_light(const GlyphPen& pen) {
    pen.disc({}, 0.42F);
    for (int ray = 0; ray < 8; ++ray) {
        const float angle = static_cast<float>(ray) * pi / 4;
        const Spot way{std::cos(angle), std::sin(angle)};
        pen.line({way * 0.65F, way});
    }
}

void draw_entity_glyph(const GlyphPen& pen, Glyph glyph) {
    if (glyph == Glyph::light) {
        draw_light(pen);
    } else if (glyph == Glyph::camera) {
        pen.box({-0.9F, -0.55F}, {0.35F, 0.55F});
        pen.fill({{0.3F, 0}, {0.95F, -0.5F}, {0.95F, 0.5F}});
    } else if (glyph == Glyph::sound) {
        pen.box({-0.9F, -0.3F}, {-0.4F, 0.3F});
        pen.fill({{-0.7F, 0}, {0.05F, -0.75F}, {0.05F, 0.75F}});
        pen.arc({}, 0.45F, -0.8F, 0.8F);
        pen.arc({}, 0.85F, -0.8F, 0.8F);
    } else if (glyph == Glyph::emitter) {
        pen.disc({0, 0.6F}, 0.32F);
        for (const Spot spark :
             {Spot{-0.5F, 0}, {0.5F, 0}, {0, -0.3F}, {-0.6F, -0.65F}, {0.6F, -0.65F}}) {
            pen.disc(spark, 0.18F);
        }
    } else {
        pen.line({{0, -0.7F}, {0.7F, 0}, {0, 0.7F}, {-0.7F, 0}, {0, -0.7F}});
    }
}

void draw_tool_glyph(const GlyphPen& pen, Glyph glyph) {
    if (glyph == Glyph::move) {
        for (const Spot way : {Spot{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
            pen.line({{}, way * 0.7F});
            pen.arrowhead(way * 1.1F, way);
        }
    } else if (glyph == Glyph::rotate) {
        pen.arc({}, 0.8F, 0.35F, 1.7F * pi);
        pen.arrowhead({0.95F, -0.25F}, {0.95F, 0.95F});
    } else if (glyph == Glyph::scale) {
        pen.box({-0.9F, 0.1F}, {-0.1F, 0.9F});
        pen.line({{-0.2F, 0.2F}, {0.8F, -0.8F}});
        pen.line({{0, -0.85F}, {0.85F, -0.85F}, {0.85F, 0}});
    } else if (glyph == Glyph::snap) {
        for (const float place : {-0.4F, 0.4F}) {
            pen.line({{place, -0.95F}, {place, 0.95F}});
            pen.line({{-0.95F, place}, {0.95F, place}});
        }
    } else if (glyph == Glyph::align) {
        pen.line({{-0.8F, -1}, {-0.8F, 1}});
        pen.box({-0.5F, -0.7F}, {0.95F, -0.15F});
        pen.box({-0.5F, 0.15F}, {0.35F, 0.7F});
    } else {
        pen.line({{0, -0.95F}, {0, 0}});
        pen.arrowhead({0, 0.55F}, {0, 1.5F});
        pen.line({{-0.9F, 0.85F}, {0.9F, 0.85F}});
    }
}

} // namespace

void draw_glyph(Glyph glyph, Spot middle, float radius, ImU32 color) {
    const GlyphPen pen{*ImGui::GetWindowDrawList(), middle, radius, color};
    glyph <= Glyph::empty ? draw_entity_glyph(pen, glyph) : draw_tool_glyph(pen, glyph);
}

} // namespace orrery::studio
