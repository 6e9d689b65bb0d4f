#include "line_layers.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <span>

namespace orrery::renderer {
namespace {

void append(void* segments, const orr_line* lines, std::uint32_t count) noexcept {
    for (const orr_line& line : std::span(lines, count)) {
        static_cast<std::vector<Segment>*>(segments)->push_back(
            {glm::make_vec3(line.from), glm::make_vec3(line.to), glm::make_vec4(line.color)});
    }
}

bool is_plain_name(std::string_view name) {
    return !name.empty() && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") ==
                                std::string_view::npos;
}

std::string label(std::string_view name) {
    return "the line layer \"" + std::string(name) + '"';
}

} // namespace

LineLayers::LineLayers(World world, const orr_physics* physics) : world_(world) {
    if (physics == nullptr) {
        return;
    }
    const auto add_kind = [&](const char* name, std::uint32_t kind) {
        layers_.push_back({name, [physics, kind](const orr_line_sink* sink, orr_error* error) {
                               return physics->draw_lines(physics, kind, sink, error);
                           }});
    };
    add_kind("colliders", ORR_LINES_COLLIDERS);
    add_kind("contacts", ORR_LINES_CONTACTS);
    add_kind("joints", ORR_LINES_JOINTS);
}

void LineLayers::add(const orr_line_layer& layer) {
    if (layer.draw == nullptr) {
        throw Error("a line layer needs its struct_size and a function that draws it");
    }
    const std::string name(view(layer.name));
    if (!is_plain_name(name)) {
        throw Error(label(name) + " must be named with lower-case letters, digits and \"_\"");
    }
    if (std::ranges::find(layers_, name, &Layer::name) != layers_.end()) {
        throw Error(label(name) + " exists already");
    }
    if (layer.access.write_count != 0 || (layer.access.flags & ORR_ACCESS_WRITES_ALL) != 0) {
        throw Error(label(name) + " declares a write, but a layer may only read");
    }

    const std::span reads(layer.access.reads, layer.access.read_count);
    layers_.push_back({name,
                       std::bind_front(layer.draw, layer.user),
                       {.reads = {reads.begin(), reads.end()}, .flags = layer.access.flags}});
}

void LineLayers::remove(std::string_view name) {
    std::erase_if(layers_, [name](const Layer& layer) { return layer.name == name; });
}

void LineLayers::show(std::string_view name, bool shown) {
    const auto found = std::ranges::find(layers_, name, &Layer::name);
    if (found != layers_.end()) {
        found->shown = shown;
        return;
    }

    std::string known;
    for (const Layer& layer : layers_) {
        known += (known.empty() ? "there are " : ", ") + layer.name;
    }
    throw Error(label(name) + " is unknown; " + (known.empty() ? "no module offers any" : known));
}

bool LineLayers::describe(std::uint32_t index, orr_line_layer_status& status) const {
    if (index >= layers_.size()) {
        return false;
    }
    status = {to_abi(layers_[index].name), layers_[index].shown};
    return true;
}

void LineLayers::gather(std::vector<Segment>& lines) const {
    lines.clear();
    const orr_line_sink sink{&lines, append};
    for (const Layer& layer : layers_) {
        if (layer.shown) {
            const AccessScope scope(world_, layer.access);
            if (Cause cause; layer.draw(&sink, &cause) != ORR_OK) {
                throw Error(label(layer.name) + ": " + std::string(message(cause)));
            }
        }
    }
}

} // namespace orrery::renderer
