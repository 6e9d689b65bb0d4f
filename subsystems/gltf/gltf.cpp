// Loads glTF 2.0 files as the layout of <orrery/abi/model.h>.
#include "import.hpp"

#include <orrery/plugin.hpp>

#include <array>

namespace orrery::gltf {
namespace {

const orr_model* load_model(const Load& load) {
    const Document document = parse_document(load);

    orr_model& model = load.allocate<orr_model>(1).front();
    model.struct_size = sizeof model;
    import_materials(document, load, model);
    import_meshes(document, load, model);
    import_nodes(document, load, model);
    return &model;
}

class Gltf {
public:
    static constexpr std::array file_types{".glb", ".gltf"};

    explicit Gltf(Setup& setup) {
        for (const char* type : file_types) {
            setup.resources().add_loader<load_model>(type);
        }
    }
};

} // namespace
} // namespace orrery::gltf

ORRERY_PLUGIN(orrery::gltf::Gltf, "gltf", "1.0.0");
