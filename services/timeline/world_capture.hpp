#pragma once

#include "record_file.hpp"

#include "engine/engine.hpp"

#include <set>
#include <string>

namespace orrery {

struct CapturedWorld {
    stored::World world;

    /// The resources that its rows name.
    std::set<std::string> resources;
};

/// Copies every table that is hashed, with its schema and the blobs that it names.
CapturedWorld capture_world(const Engine& engine);

} // namespace orrery
