// Loads glTF 2.0 files as the layout of <orrery/abi/model.h>.
#include "import.hpp"

#include <orrery/linked_files.hpp>
#include <orrery/plugin.hpp>

#include <array>

namespace orrery::gltf {
namespace {

const orr_linked_files* load_links(const Load& load) {
    LinkedFiles files{load};
    parse_document(files);

    std::vector<orr_str> paths;
    paths.reserve(files.found.size());
    for (const auto& [path, content] : files.found) {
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
            setup.resources().add_loader<import_model>(type);
            setup.resources().add_loader<load_links>(type);
        }
    }
};

} // namespace
} // namespace orrery::gltf

ORRERY_PLUGIN(orrery::gltf::Gltf, "gltf", "1.0.0");
