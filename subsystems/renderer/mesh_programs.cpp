#include "mesh_programs.hpp"

#include "user_shader.hpp"

#include <array>
#include <string>

namespace orrery::renderer {
namespace {

/// The uniform `to_clip` of shaders/mesh.vert.
constexpr GLint to_clip_location = 0;

std::string defines_of(Features features) {
    constexpr std::array names{"BASE_COLOR_MAP",
                               "METALLIC_ROUGHNESS_MAP",
                               "EMISSIVE_MAP",
                               "NORMAL_MAP",
                               "OCCLUSION_MAP",
                               "MASKED",
                               "SEE_THROUGH",
                               "BLENDED",
                               "UNLIT",
                               "FINISHED",
                               "USER_SHADER",
                               "BROKEN",
                               "SUN",
                               "SUN_SHADOWS",
                               "LAMPS",
                               "SPOT_SHADOWS",
                               "SKY_IMAGE",
                               "SKINNED",
                               "MORPHED",
                               "IN_CROWD"};
    std::string defines;
    for (std::size_t bit = 0; bit < names.size(); ++bit) {
        if ((features >> bit & 1U) != 0) {
            defines.append("#define ").append(names[bit]).push_back('\n');
        }
    }
    return defines;
}

} // namespace

Features features_of(const Batch& batch) {
    Features features = batch.part->material->features;
    features |= batch.style.finished ? feature::finished : Features{};
    features |= batch.style.blended ? feature::blended : Features{};
    features |= batch.style.unlit || !batch.part->lit ? feature::unlit : Features{};
    features |= batch.part->skinned ? feature::skinned : Features{};
    features |= batch.part->target_count != 0 ? feature::morphed : Features{};
    features |= batch.crowd != nullptr ? feature::in_crowd : Features{};
    return features;
}

void MeshPrograms::use(const Projection& projection, Features features, UserShader* shader) {
    gl_->UseProgram(find(features, shader));
    gl_->UniformMatrix4fv(to_clip_location, 1, GL_FALSE, &projection.to_clip[0].x);
}

const Program& MeshPrograms::find(Features features, UserShader* shader) {
    if (shader != nullptr && shader->broken()) {
        return find(features | feature::broken | feature::unlit, nullptr);
    }
    Program& program = programs_[{features, shader}];
    if (program != 0) {
        return program;
    }
    if (shader == nullptr) {
        return program = make_program(*gl_, "mesh.vert", fragment_file_, defines_of(features));
    }

    try {
        return program =
                   make_program(*gl_, "mesh.vert", fragment_file_,
                                defines_of(features | feature::user_shader), shader->source());
    } catch (const ShaderError& error) {
        shader->reject(error.log());
        return find(features, shader);
    }
}

} // namespace orrery::renderer
