// What `orrery info` says about a model.
#pragma once

#include "reflection/value.hpp"

#include <string>
#include <vector>

namespace orrery {

/// As they were typed. Each may be empty.
struct ModelOptions {
    std::string clip;
    std::string time;
    std::vector<std::string> assets;
};

bool is_model(const std::string& file);

/// Loads the model and, if a clip is named, has the animation subsystem pose it.
Value describe_model(const std::string& file, const ModelOptions& options);

} // namespace orrery
