#include "arm.hpp"
#include "stage.hpp"

#include <orrery/geometry.hpp>

#include <glad/gl.h>

#include <memory>

namespace orrery::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

constexpr Color red{0.5F, 0, 0};
constexpr std::array<std::uint32_t, 6> quad{0, 1, 3, 0, 3, 2};

/// Its front face lies in the plane z = 0.
MeshInstance tile(float x, float y) {
    return MeshInstance::at({x, y, -0.01F}, red, {}, {1, 1, 0.02F});
}

/// A red flag from x = 0 to the entity "pole", and from y = 0 to 1.
class Flag {
public:
    explicit Flag(Setup& setup)
        : places_(setup.world()), mesh_(setup), batch_(setup, 1, mesh_),
          feed_(setup, [this](float /*lag*/) { update(); }, Access::of(places_)) {
        batch_.write(0, MeshInstance::at({}, red));
        batch_.show(1);
    }

private:
    void update() const {
        const auto x = static_cast<float>(places_.find(places_.world().find("pole"))->position.x);
        const std::array<Vec3, 4> corners{{{0, 0, 0}, {x, 0, 0}, {0, 1, 0}, {x, 1, 0}}};
        mesh_.write({.positions = corners, .indices = quad});
    }

    Read<Transform> places_;
    GeneratedMesh mesh_;
    InstanceBatch batch_;
    Feed feed_;
};

class PluginGeometry : public testing::Test {
protected:
    Stage& open(const std::string& scene = camera) {
        game.descriptor().can_use = {uses_.data(), uses_.size()};
        return stage_.emplace(scene, &files, &game);
    }

    [[nodiscard]] orrery::Setup& host() const { return *setup_; }

    [[nodiscard]] std::uint64_t uploaded() const {
        const auto& geometry = host().get<orr_geometry>();
        return geometry.uploaded_bytes(&geometry);
    }

    [[nodiscard]] GladGLContext load_gl() const {
        GlContext context(host().get<orr_gl>());
        context.make_current();
        GladGLContext gl{};
        const auto find = [](void* user, const char* name) {
            return static_cast<GlContext*>(user)->find_function(name);
        };
        gladLoadGLContextUserPtr(&gl, find, &context);
        return gl;
    }

    TemporaryFolder files;
    InlineModule game{"game", [this](orrery::Setup& setup) { setup_ = &setup; }};

private:
    std::array<orr_str, 3> uses_ = Interfaces<orr_geometry, orr_gl_instances, orr_gl>::ids;
    orrery::Setup* setup_ = nullptr;
    std::optional<Stage> stage_;
};

TEST_F(PluginGeometry, AMeshFollowsTheWorldThroughARewindUntilItIsRemoved) {
    Stage& stage = open(camera + "[[entity]]\nname = 'pole'\ntransform = { position = [2, 0, 0] }");
    const std::uint64_t hash = stage.engine.hash();
    const Engine::Snapshot start = stage.engine.snapshot();
    auto flag = std::make_unique<Flag>(host());
    EXPECT_THAT(stage.shoot().red_extent(), spans(0, 2, 0, 1));
    EXPECT_EQ(stage.engine.hash(), hash);

    set(stage.engine, "pole/transform.position.x=4");
    EXPECT_THAT(stage.shoot().red_extent(), spans(0, 4, 0, 1));
    stage.engine.restore(start);
    EXPECT_THAT(stage.shoot().red_extent(), spans(0, 2, 0, 1));

    flag.reset();
    EXPECT_THAT(stage.shoot().red_extent(), IsEmpty());
}

TEST_F(PluginGeometry, ATowerUploadsOnlyItsNewestLayerAndIsOneDrawCall) {
    const Stage& stage = open();
    const InstanceBatch tower(host(), 8000);
    std::vector<std::uint64_t> calls;
    for (std::uint32_t layer = 0; layer < 4; ++layer) {
        const std::uint64_t before = uploaded();
        tower.write(1000 * layer, std::vector(1000, tile(1, static_cast<float>(layer))));
        tower.show(1000 * (layer + 1));

        EXPECT_THAT(stage.shoot().red_extent(),
                    spans(0.5F, 1.5F, -0.5F, static_cast<float>(layer) + 0.5F));
        EXPECT_EQ(uploaded() - before, 1000 * sizeof(orr_instance));
        calls.push_back(stage.renderer.draw_counts().draw_calls);
    }
    EXPECT_THAT(calls, testing::Each(calls.front()));

    tower.show(2000);
    EXPECT_THAT(stage.shoot().red_extent(), spans(0.5F, 1.5F, -0.5F, 1.5F));
}

TEST_F(PluginGeometry, ABatchIsCulledByTheInstancesThatItHasNow) {
    const Stage& stage = open();
    const InstanceBatch batch(host(), 3000);
    batch.write(0, std::vector(2048, tile(100, 0)));
    batch.show(3000);
    EXPECT_THAT(stage.shoot().red_extent(), IsEmpty());
    EXPECT_FALSE(stage.renderer.pick(40, 40, {side, side}));

    batch.write(5, tile(-2, 0));
    EXPECT_THAT(stage.shoot().red_extent(), spans(-2.5F, -1.5F, -0.5F, 0.5F));
    batch.show(3000, {0, 1000, 0});
    EXPECT_THAT(stage.shoot().red_extent(), IsEmpty());
    EXPECT_EQ(stage.renderer.draw_counts().instances, 0);
}

TEST_F(PluginGeometry, APickNamesTheBatchItsEntityAndTheInstance) {
    Stage& stage = open();
    set(stage.engine, "camera/transform.position.x=1e9");
    const Entity owner = stage.engine.world().find("camera");
    const InstanceBatch batch(host(), 3);
    batch.write(0, std::array{tile(-2, 0), tile(0, 0), tile(2, 0)});
    batch.show(3, {1e9, 0, 0}, owner);

    const PickHit hit = stage.renderer.pick(56, 40, {side, side}).value_or(PickHit{});
    EXPECT_EQ(hit.batch, batch.handle());
    EXPECT_EQ(hit.entity, owner);
    EXPECT_EQ(hit.instance, 2);
    EXPECT_NEAR(hit.point.x, 1e9 + 2.0625, 1e-3);
}

TEST_F(PluginGeometry, ABatchShowsASkinnedFileAtRest) {
    Arm{R"("skin": 0, "weights": [0.5])"}.write(files);
    const Stage& stage = open("plugins = ['gltf']" + camera);
    const InstanceBatch arms(host(), 2, "arm.gltf");
    arms.write(0, std::array{MeshInstance::at({-2, -4, 0}), MeshInstance::at({3, 0, 0})});
    arms.show(2);
    EXPECT_THAT(stage.shoot().red_extent(), spans(-3, 4, -4, 4));
}

GLuint compute_program(const GladGLContext& gl) {
    const char* source = R"(#version 450
        layout(local_size_x = 4) in;
        layout(std430, binding = 0) buffer Flock { uvec4 count; mat4 instances[]; };
        void main() {
            float x = float(gl_LocalInvocationIndex);
            instances[gl_LocalInvocationIndex] =
                mat4(1, 0, 0, x, 0, 1, 0, 0, 0, 0, 0.02, -0.01, 0.5, 0, 0, 1);
            count.y = 3u;
        })";
    return gl.CreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
}

TEST_F(PluginGeometry, ABatchDrawsWhatAComputeShaderWroteAndAsManyAsItCounted) {
    const Stage& stage = open();
    const GladGLContext gl = load_gl();
    const GLuint program = compute_program(gl);
    GLuint buffer = 0;
    gl.CreateBuffers(1, &buffer);
    gl.NamedBufferData(buffer, 16 + 4 * sizeof(orr_instance), nullptr, GL_DYNAMIC_COPY);
    const Feed feed(host(), [&](float /*lag*/) {
        gl.UseProgram(program);
        gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
        gl.DispatchCompute(1, 1, 1);
    });

    const InstanceBatch flock(host(), 0);
    orr_gl_instance_source source{
        .buffer = buffer, .offset = 16, .bounds = {{-1, -1, -1}, {4, 1, 0}}};
    flock.draw_from(source);
    flock.show(4);
    EXPECT_THAT(stage.shoot().red_extent(), spans(-0.5F, 3.5F, -0.5F, 0.5F));

    source.count_buffer = buffer;
    source.count_offset = 4;
    flock.draw_from(source);
    EXPECT_THAT(stage.shoot().red_extent(), spans(-0.5F, 2.5F, -0.5F, 0.5F));
    EXPECT_EQ(stage.renderer.pick(56, 40, {side, side}).value_or(PickHit{}).instance, 2);
    EXPECT_EQ(uploaded(), 0);

    EXPECT_THAT(error_of([&] { flock.show(5); }), HasSubstr("320 bytes from offset 16"));
    EXPECT_THAT(error_of([&] { flock.draw_from({.buffer = 9999}); }), HasSubstr("9999 is not"));
}

TEST_F(PluginGeometry, BadInputIsRefusedWithItsCauseAndChangesNothing) {
    const Stage& stage = open();
    const GeneratedMesh mesh(host());
    const InstanceBatch batch(host(), 1, mesh);
    std::array<Vec3, 4> corners{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}};
    mesh.write({.positions = corners, .indices = quad});
    batch.write(0, MeshInstance::at({}, red));
    batch.show(1);

    const auto write = [&](std::size_t vertices, std::size_t indices) {
        return error_of([&] {
            mesh.write({.positions = std::span(corners).first(vertices),
                        .indices = std::span(quad).first(indices)});
        });
    };
    EXPECT_THAT(write(3, 6), HasSubstr("3 vertices has the index 3"));
    EXPECT_THAT(write(4, 5), HasSubstr("no multiple of 3"));
    corners[2].y = NAN;
    EXPECT_THAT(write(4, 6), HasSubstr("vertex 2"));
    EXPECT_THAT(error_of([&] { batch.write(1, tile(0, 0)); }), HasSubstr("do not fit"));
    EXPECT_THAT(error_of([&] { batch.write(0, tile(NAN, 0)); }), HasSubstr("not finite"));
    EXPECT_THAT(error_of([&] { batch.show(2); }), HasSubstr("cannot show 2"));
    EXPECT_THAT(error_of([&] { InstanceBatch(host(), UINT32_MAX); }), HasSubstr("at most"));
    EXPECT_THAT(error_of([&] { InstanceBatch(host(), 1, "none.gltf"); }), HasSubstr("none.gltf"));
    EXPECT_THAT(stage.shoot().red_extent(), spans(0, 1, 0, 1));

    const Feed feed(host(), [](float /*lag*/) { throw Error("the cloth tore"); });
    EXPECT_THAT(error_of([&] { return stage.shoot(); }), HasSubstr("the cloth tore"));
}

TEST(PluginGeometryWithNoRenderer, DoesNothing) {
    const auto uses = Interfaces<orr_geometry>::ids;
    orr_geometry_handle handle = 1;
    InlineModule game("game", [&](orrery::Setup& setup) {
        const Flag flag(setup);
        handle = InstanceBatch(setup, 1).handle();
    });
    game.descriptor().can_use = {uses.data(), uses.size()};
    const Engine engine(game.in(options_for("")));
    EXPECT_EQ(handle, 0);
}

} // namespace
} // namespace orrery::test
