// The steps from a parsed file to a model, in their order. Each throws if the file is at fault.
#pragma once

#include "document.hpp"

#include <orrery/model.hpp>

#include <map>
#include <utility>

namespace orrery::gltf {

/// What the steps share: the file, the model so far, and the memory that the model may take.
class Import {
public:
    Import(const Document& document, const Load& load);

    [[nodiscard]] const Document& document() const { return *document_; }
    [[nodiscard]] const Load& load() const { return load_; }
    [[nodiscard]] orr_model& model() const { return *model_; }

    /// Zeroed memory in the model. A small file can name the same bytes a million times over, so
    /// the total is held in proportion to the file's buffers.
    template <class T> std::span<T> allocate(std::size_t count) {
        spend(count, sizeof(T));
        return load_.allocate<T>(count);
    }

    template <class T> std::span<T> keep(const std::vector<T>& values) {
        spend(values.size(), sizeof(T));
        return {load_.keep(values), values.size()};
    }

    /// Keeps `values` as one of the model's arrays.
    template <class T>
    void keep(const std::vector<T>& values, const T*& array, std::uint32_t& count) {
        array = keep(values).data();
        count = static_cast<std::uint32_t>(values.size());
    }

    orr_str keep(const std::string& text);

    /// As `read_floats`, and kept once however often it is asked for.
    std::span<const float> floats(int accessor, std::size_t width);

    /// Counts `count` times `size` bytes against that total: here, or for what the renderer and
    /// animation make of the model.
    void spend(std::size_t count, std::size_t size);

    /// Notes something that the model has to do without.
    void warn(const std::string& warning);

    const orr_model* finish();

private:
    const Document* document_;
    Load load_;
    orr_model* model_;
    std::size_t allowance_;
    std::size_t spent_ = 0;
    std::map<std::pair<int, std::size_t>, std::span<const float>> floats_;
    std::string warnings_;
    std::size_t warning_count_ = 0;
};

/// Takes all the steps below.
const orr_model* import_model(const Load& load);

void import_images(Import& import);

/// The last material is glTF's default.
void import_materials(Import& import);

/// Returns for each mesh how many joints a skin must have to carry it.
std::vector<std::uint32_t> import_meshes(Import& import);

/// Fills in the nodes, their order and their morph weights. Returns the nodes of the default scene.
std::vector<std::uint32_t> import_nodes(Import& import);

void import_skins(Import& import);

/// Fills in the placements and the bounds.
void import_placements(Import& import, std::span<const std::uint32_t> scene,
                       std::span<const std::uint32_t> joints_needed);

void import_cameras(Import& import, std::span<const std::uint32_t> scene);
void import_lights(Import& import, std::span<const std::uint32_t> scene);
void import_clips(Import& import);

} // namespace orrery::gltf
