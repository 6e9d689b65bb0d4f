#include "scene_names.hpp"

namespace orrery {

const std::string& SceneFileNames::resource(const Value& typed) {
    const SceneOrigins* origins = scene_->origins.get();
    std::pair key(origins != nullptr ? origins->file_of(typed.line()) : 0,
                  *typed.as<std::string>());
    if (const auto found = known_.find(key); found != known_.end()) {
        return found->second;
    }
    std::string name =
        name_file_(key.second, origins != nullptr ? origins->files[key.first]
                                                  : SourceFile{scene_->name, scene_->folder});
    return known_.emplace(std::move(key), std::move(name)).first->second;
}

std::optional<std::uint32_t> SceneScope::index_of(const Value& name) const {
    const SceneOrigins* origins = files_->scene().origins.get();
    return origins != nullptr ? origins->find_entity(name, use_) : std::nullopt;
}

std::optional<Entity> SceneScope::entity(const Value& name) {
    const std::optional<std::uint32_t> index = index_of(name);
    return index ? std::optional(entities_[*index]) : std::nullopt;
}

} // namespace orrery
