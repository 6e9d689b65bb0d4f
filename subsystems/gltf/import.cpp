#include "import.hpp"

#include "accessors.hpp"
#include "draco.hpp"

namespace orrery::gltf {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;
constexpr std::size_t least_allowance = 256 * mebibyte;
constexpr std::size_t allowance_per_byte = 64;
constexpr std::size_t most_warnings = 8;

std::size_t allowance_for(const Document& document) {
    std::size_t bytes = 0;
    for (const tinygltf::Buffer& buffer : document.buffers) {
        bytes += buffer.data.size();
    }
    return least_allowance + allowance_per_byte * bytes;
}

} // namespace

Import::Import(const Document& document, const Load& load)
    : document_(&document), load_(load), model_(load.allocate<orr_model>(1).data()),
      allowance_(allowance_for(document)) {
    model_->struct_size = sizeof *model_;
}

orr_str Import::keep(const std::string& text) {
    spend(text.size(), 1);
    return {load_.keep(text), text.size()};
}

std::span<const float> Import::floats(int accessor, std::size_t width) {
    std::span<const float>& kept = floats_[{accessor, width}];
    if (kept.empty()) {
        kept = keep(read_floats(*document_, accessor, width));
    }
    return kept;
}

void Import::warn(const std::string& warning) {
    if (++warning_count_ <= most_warnings) {
        warnings_ += (warnings_.empty() ? "" : "; ") + warning;
    }
}

const orr_model* Import::finish() {
    if (warning_count_ > most_warnings) {
        warnings_ += "; and " + std::to_string(warning_count_ - most_warnings) + " more";
    }
    model_->warnings = keep(warnings_);
    return model_;
}

void Import::spend(std::size_t count, std::size_t size) {
    if (count > (allowance_ - spent_) / size) {
        throw Error("it unpacks to more than " + std::to_string(allowance_ / mebibyte) +
                    " MiB, out of all proportion to its size");
    }
    spent_ += count * size;
}

const orr_model* import_model(const Load& load) {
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

} // namespace orrery::gltf
