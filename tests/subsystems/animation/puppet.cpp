#include "puppet.hpp"

#include <orrery/model.hpp>

#include <cmath>

namespace orrery::test {
namespace {

void add_arc(ModelBuilder& model) {
    std::vector<float> times;
    std::vector<float> places;
    std::vector<float> turns;
    for (int key = 0; key <= 100; ++key) {
        times.push_back(static_cast<float>(key) / 100);
        const float angle = times.back() * pi / 2;
        places.insert(places.end(), {1 - std::cos(angle), 0, std::sin(angle)});
        turns.insert(turns.end(), {0, std::sin(angle / 2), 0, std::cos(angle / 2)});
    }
    model.add_channel(root, ORR_PATH_TRANSLATION, times, places);
    model.add_channel(root, ORR_PATH_ROTATION, times, turns);
}

void add_clips(ModelBuilder& model) {
    model.add_clip("Slide"); // Along X at 1 m/s, for two seconds.
    model.add_channel(root, ORR_PATH_TRANSLATION, {0, 2}, {0, 0, 0, 2, 0, 0});

    model.add_clip("Rise"); // Along Y at 1 m/s, for one second.
    model.add_channel(root, ORR_PATH_TRANSLATION, {0, 1}, {0, 0, 0, 0, 1, 0});

    model.add_clip("Away"); // It takes no time.
    model.add_channel(root, ORR_PATH_TRANSLATION, {0}, {0, 0, 3});

    model.add_clip("Swing"); // The arm turns 3 radians around Z, and the head goes from Z 1 to 2.
    model.add_channel(shoulder, ORR_PATH_ROTATION, {0, 1},
                      {0, 0, 0, 1, 0, 0, -std::sin(1.5F), -std::cos(1.5F)});
    model.add_channel(head, ORR_PATH_TRANSLATION, {0, 1}, {0, 3, 1, 0, 3, 2});

    model.add_clip("Curves"); // X is the cube of the time; the head steps up; its morphs cross.
    model.add_channel(root, ORR_PATH_TRANSLATION, {0, 2},
                      {9, 9, 9, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 0, 0, 9, 9, 9}, ORR_KEYS_CUBIC);
    model.add_channel(head, ORR_PATH_TRANSLATION, {0.5F, 1}, {0, 4, 0, 0, 5, 0}, ORR_KEYS_STEP);
    model.add_channel(head, ORR_PATH_WEIGHTS, {0, 2}, {0, 1, 1, 0});

    model.add_clip("Arc"); // A quarter of a circle around (1, 0, 0), in one second.
    add_arc(model);

    model.add_clip(""); // Number 6 moves nothing.
}

const orr_model* load_puppet(const Load& /*load*/) {
    return &puppet_model();
}

} // namespace

void ModelBuilder::add_node(std::uint32_t number, std::string name, std::uint32_t parent,
                            Vec3 place) {
    nodes_.resize(std::max(nodes_.size(), number + std::size_t{1}));
    const Vec3 above = parent == ORR_MODEL_NONE
                           ? Vec3{}
                           : Vec3{nodes_[parent].to_model[12], nodes_[parent].to_model[13],
                                  nodes_[parent].to_model[14]};
    const Vec3 at = above + place;
    nodes_[number] = {.name = to_abi(names_.emplace_back(std::move(name))),
                      .parent = parent,
                      .to_model = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, at.x, at.y, at.z, 1},
                      .translation = {place.x, place.y, place.z},
                      .rotation = {0, 0, 0, 1},
                      .scale = {1, 1, 1}};
    order_.push_back(number);
}

void ModelBuilder::add_morph_weights(std::uint32_t node, const std::vector<float>& at_rest) {
    nodes_[node].first_weight = static_cast<std::uint32_t>(weights_.size());
    nodes_[node].weight_count = static_cast<std::uint32_t>(at_rest.size());
    weights_.insert(weights_.end(), at_rest.begin(), at_rest.end());
}

void ModelBuilder::add_clip(std::string name) {
    clips_.push_back({.name = to_abi(names_.emplace_back(std::move(name)))});
    channels_.emplace_back();
}

void ModelBuilder::add_channel(std::uint32_t node, std::uint8_t path, std::vector<float> times,
                               std::vector<float> values, std::uint8_t interpolation) {
    const auto keys = static_cast<std::uint32_t>(times.size());
    const auto width = static_cast<std::uint32_t>(values.size()) / keys /
                       (interpolation == ORR_KEYS_CUBIC ? 3 : 1);
    orr_model_clip& clip = clips_.back();
    clip.duration = std::max(clip.duration, times.back());
    channels_.back().push_back({numbers_.emplace_back(std::move(times)).data(),
                                numbers_.emplace_back(std::move(values)).data(), keys, width, node,
                                path, interpolation});
    clip.channels = channels_.back().data();
    ++clip.channel_count;
}

const orr_model& ModelBuilder::finish() {
    model_ = {.struct_size = sizeof(orr_model),
              .node_count = static_cast<std::uint32_t>(nodes_.size()),
              .nodes = nodes_.data(),
              .clip_count = static_cast<std::uint32_t>(clips_.size()),
              .morph_weight_count = static_cast<std::uint32_t>(weights_.size()),
              .node_order = order_.data(),
              .clips = clips_.data(),
              .morph_weights = weights_.data()};
    return model_;
}

const orr_model& puppet_model() {
    static ModelBuilder builder;
    static const orr_model& model = []() -> const orr_model& {
        builder.add_node(root, "Root", ORR_MODEL_NONE, {});
        builder.add_node(shoulder, "Shoulder", root, {0, 2, 0});
        builder.add_node(head, "Head", root, {0, 3, 0});
        builder.add_node(elbow, "Elbow", shoulder, {0.5F, 0, 0});
        builder.add_node(hand, "Hand", elbow, {0.4F, 0, 0});
        builder.add_morph_weights(head, {0.25F, 0.5F});
        add_clips(builder);
        return builder.finish();
    }();
    return model;
}

Puppet::Puppet(std::string_view components)
    : module("puppeteer",
             [this](Setup& setup) {
                 setup.resources().add_loader<load_puppet>("puppet");
                 setup.system("listen", Phase::react,
                              [this](const Tick& tick, World world, Read<ClipEvent> seen) {
                                  seen.each([&](std::uint32_t /*row*/, const ClipEvent& event) {
                                      events.push_back(std::to_string(tick.number) + ' ' +
                                                       std::string(world.text(event.name)));
                                  });
                              });
             }),
      engine(module.in(options_for("tick_rate = 100\n[[entity]]\nname = 'puppet'\n"
                                   "model = { file = 'recipe:puppet' }\n" +
                                   std::string(components)))),
      entity(engine.world().find("puppet")) {}

std::vector<std::uint32_t> Puppet::bits(float lag) const {
    return bits_of(pose(lag));
}

std::vector<std::uint32_t> bits_of(const ModelPose& pose) {
    std::vector<std::uint32_t> bits;
    for (const std::span numbers : {std::span(pose.to_model, std::size_t{16} * pose.node_count),
                                    std::span(pose.weights, pose.weight_count)}) {
        for (const float number : numbers) {
            bits.push_back(std::bit_cast<std::uint32_t>(number));
        }
    }
    return bits;
}

} // namespace orrery::test
