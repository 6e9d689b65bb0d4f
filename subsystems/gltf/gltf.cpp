// Loads glTF 2.0 files as the layout of <orrery/abi/model.h>.
#include "draco.hpp"
#include "import.hpp"

#include <orrery/linked_files.hpp>
#include <orrery/plugin.hpp>

#include <array>

namespace orrery::gltf {
namespace {

const orr_model* load_model(const Load& load) {
    LinkedFiles files{load};
    Document document = parse_document(files);
    decompress_meshes(document);

    Import import(document, load);
    import_images(import);
    import_materials(import);
    const std::vector<std::uint32_t> joints_needed = import_meshes(import);
    const std::vector<std::uint32_t> scene = import_nodes(import);
    import_skins(import);
    import_placements(import, scene, joints_needed);
    import_cameras(import, scene);
    import_lights(import, scene);
    import_clips(import);
    return import.finish();
}

const orr_linked_files* load_links(const Load& load) {
    LinkedFiles files{load};
    parse_document(files);

    std::vector<orr_str> paths;
    paths.reserve(files.paths.size());
    for (const std::string& path : files.paths) {
        paths.push_back({load.keep(path), path.size()});
    }
    return load.keep(std::array{orr_linked_files{
        sizeof(orr_linked_files), static_cast<std::uint32_t>(paths.size()), load.keep(paths)}});
}

class Gltf {
public:
    static constexpr std::array file_types{".glb", ".gltf"};

    explicit Gltf(Setup& setup) {
        for (const char* type : file_types) {
            setup.resources().add_loader<load_model>(type);
            setup.resources().add_loader<load_links>(type);
        }
    }
};

} // namespace
} // namespace orrery::gltf

ORRERY_PLUGIN(orrery::gltf::Gltf, "gltf", "1.0.0");
