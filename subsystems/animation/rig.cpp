#include "rig.hpp"

#include <algorithm>
#include <charconv>

namespace orrery::animation {
namespace {

[[noreturn]] void refuse(std::string_view kind, std::string_view name,
                         const std::vector<std::string>& known) {
    std::string text = "it has no " + std::string(kind) + " \"" + std::string(name) + "\"; ";
    text += known.empty() ? "it has none at all" : "its " + std::string(kind) + "s are ";
    for (const std::string& one : known) {
        text += (&one == known.data() ? "" : ", ") + one;
    }
    throw Error(text);
}

/// A part without a name is listed by its number.
template <class Part>
[[noreturn]] void refuse(std::string_view kind, std::string_view name,
                         std::span<const Part> parts) {
    std::vector<std::string> known;
    known.reserve(parts.size());
    for (const Part& part : parts) {
        known.push_back(part.name.size != 0 ? std::string(view(part.name))
                                            : std::to_string(known.size()));
    }
    refuse(kind, name, known);
}

template <class Part> std::uint32_t search(std::span<const Part> parts, std::string_view name) {
    for (std::uint32_t i = 0; i < parts.size() && !name.empty(); ++i) {
        if (view(parts[i].name) == name) {
            return i;
        }
    }
    std::uint32_t number = 0;
    const auto [end, failure] = std::from_chars(name.data(), name.data() + name.size(), number);
    const bool is_number = failure == std::errc() && end == name.data() + name.size();
    return is_number && number < parts.size() ? number : ORR_MODEL_NONE;
}

template <class Part, class Found>
std::uint32_t look_up(std::span<const Part> parts, Found& found, Text name, World world) {
    for (const auto& [known, index] : found) {
        if (known == name) {
            return index;
        }
    }
    const std::uint32_t index = search(parts, world.text(name));
    if (index != ORR_MODEL_NONE) {
        found.emplace_back(name, index);
    }
    return index;
}

std::span<const orr_node> nodes_of(const orr_model& model) {
    return {model.nodes, model.node_count};
}

std::span<const orr_model_clip> clips_of(const orr_model& model) {
    return {model.clips, model.clip_count};
}

} // namespace

Rig::Rig(const orr_model& model, World world)
    : model_(&model), world_(world), prepared_(model.clip_count + std::size_t{1}) {
    order_nodes();
    weight_starts_.push_back(0);
    for (const orr_node& node : nodes_of(model)) {
        weight_starts_.push_back(weight_starts_.back() + node.weight_count);
        for (std::uint32_t i = 0; i < node.weight_count; ++i) {
            rest_weights_.push_back(model.morph_weights[node.first_weight + i]);
        }
    }
}

void Rig::order_nodes() {
    if (model_->node_order == nullptr && model_->node_count != 0) {
        throw Error("its model cannot be animated, as its loader gave it no node_order");
    }
    const std::span order(model_->node_order, model_->node_count);
    subtrees_.assign(order.size(), {0, 1});
    for (std::size_t i = order.size(); i-- > 0;) {
        if (const std::uint32_t parent = model_->nodes[order[i]].parent; parent != ORR_MODEL_NONE) {
            subtrees_[parent].count += subtrees_[order[i]].count;
        }
    }

    // Each subtree takes the next free links within its parent's.
    std::vector<std::uint32_t> next_free(order.size());
    std::uint32_t next_root = 0;
    links_.resize(order.size());
    for (const std::uint32_t node : order) {
        const std::uint32_t parent = model_->nodes[node].parent;
        std::uint32_t& next = parent != ORR_MODEL_NONE ? next_free[parent] : next_root;
        links_[next] = {node, parent};
        subtrees_[node].first = next;
        next_free[node] = next + 1;
        next += subtrees_[node].count;
    }
}

bool Rig::is_within(std::uint32_t node, std::uint32_t root) const {
    return subtrees_[node].first - subtrees_[root].first < subtrees_[root].count;
}

void Rig::move_subtree(Matrix* to_model, std::uint32_t root, Quat turn, Vec3 shift) const {
    const Vec3 pivot = origin_of(to_model[root]);
    for (const Link link : links().subspan(subtrees_[root].first, subtrees_[root].count)) {
        move_rigidly(to_model[link.node], pivot, turn, shift);
    }
}

std::span<const orr_channel> Rig::channels(std::uint32_t clip) const {
    if (clip >= model_->clip_count) {
        return {};
    }
    return {model_->clips[clip].channels, model_->clips[clip].channel_count};
}

const PreparedClip& Rig::prepared(std::uint32_t clip) {
    std::unique_ptr<PreparedClip>& held = prepared_[std::min(clip, model_->clip_count)];
    if (!held) {
        held = std::make_unique<PreparedClip>(prepare_clip(*model_, channels(clip)));
    }
    return *held;
}

std::uint32_t Rig::find_clip(Text name) {
    if (name == Text{}) {
        return model_->clip_count != 0 ? 0 : ORR_MODEL_NONE;
    }
    return look_up(clips_of(*model_), found_clips_, name, world_);
}

std::uint32_t Rig::find_joint(Text name) {
    return look_up(nodes_of(*model_), found_joints_, name, world_);
}

std::uint32_t Rig::clip(Text name) {
    const std::uint32_t index = find_clip(name);
    if (index == ORR_MODEL_NONE && name != Text{}) {
        refuse("clip", world_.text(name), clips_of(*model_));
    }
    return index;
}

std::uint32_t Rig::joint(Text name) {
    const std::uint32_t index = find_joint(name);
    return index != ORR_MODEL_NONE ? index : joint(world_.text(name));
}

std::uint32_t Rig::joint(std::string_view name) const {
    const std::uint32_t index = search(nodes_of(*model_), name);
    if (index == ORR_MODEL_NONE) {
        refuse("joint", name, nodes_of(*model_));
    }
    return index;
}

Rig& Rigs::of(ResourceName file) {
    auto found = held_.find(file.name.blob);
    if (found == held_.end()) {
        Resource model = resources_.acquire<orr_model>(world_.text(file.name));
        Rig rig(*model, world_);
        found = held_.emplace(file.name.blob, Held{std::move(model), std::move(rig)}).first;
    }
    found->second.used = true;
    return found->second.rig;
}

void Rigs::release_unused() {
    std::erase_if(held_, [](const auto& entry) { return !entry.second.used; });
    for (auto& [name, held] : held_) {
        held.used = false;
    }
}

std::size_t index_among(std::span<const Text> names, Text name, std::string_view kind,
                        World world) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        std::vector<std::string> known;
        known.reserve(names.size());
        for (const Text one : names) {
            known.emplace_back(world.text(one));
        }
        refuse(kind, world.text(name), known);
    }
    return static_cast<std::size_t>(found - names.begin());
}

} // namespace orrery::animation
