// Highway compiles this file once for each of AVX2, SSE4, NEON and plain C++. Nothing here fuses a
// multiply with an add or sums across lanes.
#include "kernels.hpp"

// The wider sets, which are the bits below AVX2's, and the sizeless ones are left out, as no test
// here runs them.
#define HWY_DISABLED_TARGETS                                                                       \
    ((HWY_AVX2 - 1) | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::animation::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using LaneTag = hn::CappedTag<float, block_nodes>;
using Lanes = hn::Vec<LaneTag>;
constexpr std::size_t lane_count = hn::MaxLanes(LaneTag());

constexpr std::size_t translation = first_strip[ORR_PATH_TRANSLATION];
constexpr std::size_t rotation = first_strip[ORR_PATH_ROTATION];
constexpr std::size_t scale = first_strip[ORR_PATH_SCALE];

HWY_INLINE Lanes all(float value) {
    return hn::Set(LaneTag(), value);
}

HWY_INLINE Lanes load(const Strip& strip, std::size_t lane) {
    return hn::Load(LaneTag(), strip.lanes.data() + lane);
}

HWY_INLINE void store(Lanes value, Strip& strip, std::size_t lane) {
    hn::Store(value, LaneTag(), strip.lanes.data() + lane);
}

HWY_INLINE Lanes cosine_between(const Strip* a, const Strip* b, std::size_t lane) {
    return (load(a[0], lane) * load(b[0], lane) + load(a[1], lane) * load(b[1], lane)) +
           (load(a[2], lane) * load(b[2], lane) + load(a[3], lane) * load(b[3], lane));
}

template <std::size_t Count>
HWY_INLINE void weigh(const Strip* a, Lanes keep, const Strip* b, Lanes take, Strip* sum,
                      std::size_t lane) {
    for (std::size_t i = 0; i < Count; ++i) {
        store(load(a[i], lane) * keep + load(b[i], lane) * take, sum[i], lane);
    }
}

/// Term `i` of the series for `sin(t * angle) / sin(angle)` is the one before times
/// `(t * t * slope - offset) * (cos(angle) - 1)`. See David Eberly, "A Fast and Accurate Algorithm
/// for Computing SLERP".
struct SlerpTerm {
    float slope;
    float offset;
};

constexpr auto slerp_series = [] {
    std::array<SlerpTerm, most_slerp_terms> series{};
    float i = 1;
    for (SlerpTerm& term : series) {
        term = {1 / (i * (2 * i + 1)), i / (2 * i + 1)};
        i += 1;
    }
    return series;
}();

HWY_INLINE void sample_rotations(const Strip* keys, KeyCursor at, std::uint32_t terms, Strip* out) {
    const Strip* from = keys + 4 * std::size_t{at.key};
    const Strip* to = keys + 4 * std::size_t{at.next};
    const Lanes one = all(1);
    const Lanes done = all(at.fraction);
    const Lanes left = one - done;
    for (std::size_t lane = 0; lane < block_nodes; lane += lane_count) {
        const Lanes gap = cosine_between(from, to, lane) - one;
        Lanes keep = one;
        Lanes take = one;
        for (std::uint32_t i = terms; i-- > 0;) {
            const Lanes slope = all(slerp_series[i].slope);
            const Lanes offset = all(slerp_series[i].offset);
            keep = one + (left * left * slope - offset) * gap * keep;
            take = one + (done * done * slope - offset) * gap * take;
        }
        weigh<4>(from, keep * left, to, take * done, out, lane);
    }
}

HWY_INLINE void sample_vectors(const Strip* keys, KeyCursor at, Strip* out) {
    for (std::size_t lane = 0; lane < block_nodes; lane += lane_count) {
        weigh<3>(keys + 3 * std::size_t{at.key}, all(1 - at.fraction),
                 keys + 3 * std::size_t{at.next}, all(at.fraction), out, lane);
    }
}

void sample_blocks(const PreparedClip& clip, const KeyCursor* cursors, NodeBlock* blocks) {
    const Strip* keys = clip.strips.data();
    for (const auto& [moves, turns, scales] : clip.blocks) {
        Strip* out = (blocks++)->data();
        sample_vectors(keys + moves.first, cursors[moves.timeline], out + translation);
        sample_rotations(keys + turns.first, cursors[turns.timeline], turns.slerp_terms,
                         out + rotation);
        sample_vectors(keys + scales.first, cursors[scales.timeline], out + scale);
    }
}

void blend(std::span<NodeBlock> sum, float keep, const NodeBlock* more, float take) {
    for (NodeBlock& block : sum) {
        Strip* a = block.data();
        const Strip* b = (more++)->data();
        for (std::size_t lane = 0; lane < block_nodes; lane += lane_count) {
            const auto opposed = hn::Lt(cosine_between(a + rotation, b + rotation, lane), all(0));
            const Lanes turn = hn::IfThenElse(opposed, all(-take), all(take));
            weigh<3>(a + translation, all(keep), b + translation, all(take), a + translation, lane);
            weigh<4>(a + rotation, all(keep), b + rotation, turn, a + rotation, lane);
            weigh<3>(a + scale, all(keep), b + scale, all(take), a + scale, lane);
        }
    }
}

HWY_INLINE void make_matrix(const NodeBlock& block, MatrixBlock& out, std::size_t lane) {
    const Lanes x = load(block[rotation], lane);
    const Lanes y = load(block[rotation + 1], lane);
    const Lanes z = load(block[rotation + 2], lane);
    const Lanes w = load(block[rotation + 3], lane);

    // Dividing by the squared length here saves normalising after a blend.
    const Lanes twice = all(2) / ((x * x + y * y) + (z * z + w * w));
    const Lanes x2 = x * twice;
    const Lanes y2 = y * twice;
    const Lanes z2 = z * twice;
    const Lanes one = all(1);

    const Lanes scale_x = load(block[scale], lane);
    store((one - (y * y2 + z * z2)) * scale_x, out[0], lane);
    store((x * y2 + w * z2) * scale_x, out[1], lane);
    store((x * z2 - w * y2) * scale_x, out[2], lane);

    const Lanes scale_y = load(block[scale + 1], lane);
    store((x * y2 - w * z2) * scale_y, out[3], lane);
    store((one - (x * x2 + z * z2)) * scale_y, out[4], lane);
    store((y * z2 + w * x2) * scale_y, out[5], lane);

    const Lanes scale_z = load(block[scale + 2], lane);
    store((x * z2 + w * y2) * scale_z, out[6], lane);
    store((y * z2 - w * x2) * scale_z, out[7], lane);
    store((one - (x * x2 + y * y2)) * scale_z, out[8], lane);

    for (std::size_t i = 0; i < 3; ++i) {
        store(load(block[translation + i], lane), out[9 + i], lane);
    }
}

void make_matrices(std::span<const NodeBlock> blocks, MatrixBlock* to_parent) {
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        for (std::size_t lane = 0; lane < block_nodes; lane += lane_count) {
            make_matrix(blocks[block], to_parent[block], lane);
        }
    }
}

/// Here the lanes are the rows of one column.
void chain(std::span<const Link> links, const MatrixBlock* to_parent, Matrix* to_model) {
    const hn::CappedTag<float, 4> rows;
    for (const auto [node, parent] : links) {
        const float* above = (parent != ORR_MODEL_NONE ? to_model[parent] : identity_matrix).data();
        const Strip* local = to_parent[node / block_nodes].data();
        const std::size_t lane = node % block_nodes;
        for (std::size_t row = 0; row < 4; row += hn::Lanes(rows)) {
            const auto x = hn::LoadU(rows, above + row);
            const auto y = hn::LoadU(rows, above + 4 + row);
            const auto z = hn::LoadU(rows, above + 8 + row);
            const auto origin = hn::LoadU(rows, above + 12 + row);
            for (std::size_t column = 0; column < 4; ++column) {
                const auto sum = x * hn::Set(rows, local[3 * column].lanes[lane]) +
                                 y * hn::Set(rows, local[3 * column + 1].lanes[lane]) +
                                 z * hn::Set(rows, local[3 * column + 2].lanes[lane]);
                hn::StoreU(column == 3 ? sum + origin : sum, rows,
                           to_model[node].data() + 4 * column + row);
            }
        }
    }
}

Kernels compiled_kernels() {
    return {sample_blocks, blend, make_matrices, chain};
}

} // namespace
} // namespace orrery::animation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace orrery::animation {

HWY_EXPORT(compiled_kernels);

Kernels kernels() {
    return HWY_DYNAMIC_DISPATCH(compiled_kernels)();
}

} // namespace orrery::animation
#endif
