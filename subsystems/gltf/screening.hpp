// Looks over a file's JSON before tinygltf does, which takes a member of the wrong type for an
// absent one, and refuses some things that glTF allows.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::gltf {

struct Screened {
    /// What tinygltf must read in place of the file's JSON, if that will not do.
    std::optional<std::string> json;

    /// Accessors of indices that have no buffer view. `json` lends them one, as tinygltf insists.
    std::vector<std::size_t> lent_a_view;

    /// The stated lengths of the buffers that are other files, in order.
    std::vector<std::size_t> linked_lengths;
};

/// Throws unless this is glTF 2.0 that requires only known extensions, within our limits, in which
/// every index and number has the right type.
Screened screen(std::string_view json);

} // namespace orrery::gltf
