// The batcher's order for what is blended.
#include "batcher.hpp"

#include <algorithm>

namespace orrery::renderer {
namespace {

struct Layer {
    float nearness;
    std::size_t batch;
    std::size_t instance;
};

} // namespace

std::span<const Batch> Batcher::sort_blended(glm::vec3 backwards) {
    std::vector<Layer> layers;
    for (std::size_t number = 0; number < batches_.size(); ++number) {
        const Batch& batch = batches_[number];
        if (!batch.blended()) {
            continue;
        }
        if (batch.crowd != nullptr) {
            const glm::vec3 centre(batch.crowd->bounds.centre - eye_);
            layers.push_back({glm::dot(centre, backwards), number, batch.first});
            continue;
        }
        for (std::size_t i = batch.first; i < batch.first + batch.count; ++i) {
            const glm::vec3 centre = glm::vec4(batch.part->centre, 1) * instances_[i].rows;
            layers.push_back({glm::dot(centre, backwards), number, i});
        }
    }
    if (layers.empty()) {
        return {};
    }
    std::ranges::stable_sort(layers, {}, &Layer::nearness);

    std::vector<Batch> batches;
    std::vector<Instance> instances;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (i > 0 && layers[i].batch == layers[i - 1].batch) {
            batches.back().count += 1;
        } else {
            Batch& batch = batches.emplace_back(batches_[layers[i].batch]);
            batch.first = instances.size();
            batch.count = batch.crowd != nullptr ? batch.count : 1;
        }
        instances.push_back(instances_[layers[i].instance]);
    }
    batches_.assign(batches.begin(), batches.end());
    instances_.assign(instances.begin(), instances.end());
    upload(*gl_, buffer_, std::span(instances_), GL_STREAM_DRAW);
    return batches_;
}

} // namespace orrery::renderer
