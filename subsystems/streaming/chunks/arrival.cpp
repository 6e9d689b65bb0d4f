#include "arrival.hpp"

#include "scatter.hpp"

#include <array>
#include <charconv>
#include <set>

namespace orrery::streaming {
namespace {

constexpr int most_chunks_in_reach = 64;

std::string digits(float number) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

class ChunkMaker {
public:
    ChunkMaker(const Tables& tables, const SceneFiles& files, Square square)
        : tables_(&tables), files_(&files), square_(square),
          centre_{.position = tables.grid().centre(square)} {}

    void make(const Resources& resources) {
        const StreamingSettings& settings = tables_->settings.get();
        bool has_ground = static_cast<bool>(settings.ground);
        bool has_props = true;
        for (const auto& [scene, id] : with_ids(tables_->scenes)) {
            if (Square{scene.x, scene.z} == square_) {
                has_ground = has_ground && scene.ground;
                has_props = has_props && scene.props;
                // One that has wandered off is made again here, and then found to be gone.
                adopt(place(scene.file, centre_, ORR_SCENE_KEEP_NAMES | ORR_SCENE_ALLOW_NAMESAKES),
                      id);
            }
        }
        if (has_ground) {
            const std::string name = name_for(*tables_, settings.ground, square_);
            const Resource heights = resources.acquire<orr_heightfield>(name);
            lay_ground(settings, name);
            if (has_props) {
                scatter_props(*heights);
            }
        }

        std::ranges::sort(keys_);
        tables_->chunks.insert({.x = square_.x,
                                .z = square_.z,
                                .keys = tables_->world.store(std::span<const std::uint64_t>(keys_)),
                                .size = settings.chunk_size,
                                .arriving = true});
    }

private:
    /// A rule's id comes from its file, so that other rules can come and go without changing it.
    /// One inside a chunk is passed over: what it gave would depend on the route.
    template <class Rule>
    [[nodiscard]] std::vector<std::pair<Rule, std::uint64_t>>
    with_ids(const Read<Rule>& rules) const {
        const std::uint64_t kind = orr_random_state(0, schema_of<Rule>.name, 0, 0);
        std::vector<std::pair<Rule, std::uint64_t>> found;
        rules.each([&](std::uint32_t slot, const Rule& rule) {
            if (tables_->members.at(slot) == nullptr && tables_->parts.at(slot) == nullptr) {
                const auto uses = std::ranges::count_if(
                    found, [&](const auto& earlier) { return earlier.first.file == rule.file; });
                const orr_str file = to_abi(tables_->world.text(rule.file.name));
                found.emplace_back(rule, orr_random_state(kind, file, 0, uses));
            }
        });
        return found;
    }

    [[nodiscard]] std::vector<Entity> place(ResourceName file, const Transform& placement,
                                            std::uint32_t flags = 0) const {
        return file ? files_->instantiate(tables_->world.text(file.name), placement, flags)
                    : std::vector<Entity>{};
    }

    void adopt(Entity entity, std::uint64_t key, bool keep) {
        tables_->members.attach(entity, {.x = square_.x, .z = square_.z, .key = key, .keep = keep});
        if (keep) {
            keys_.push_back(key);
        }
    }

    void adopt(std::span<const Entity> entities, std::uint64_t id, bool keep = true) {
        for (std::size_t index = 0; index < entities.size(); ++index) {
            adopt(entities[index], std::max(orr_splitmix64(id, index), ground_key + 1), keep);
        }
    }

    void lay_ground(const StreamingSettings& settings, const std::string& heights) {
        std::vector<Entity> entities = place(settings.ground_scene, centre_);
        if (entities.empty()) {
            entities.push_back(tables_->world.spawn());
        }
        const Entity ground = entities.front();
        const float half = settings.chunk_size / 2;
        const std::string model = name_for(*tables_, settings.ground_model, square_);
        tables_->transforms.attach(ground, centre_);
        tables_->colliders.attach(ground, {.shape = Shape::heightfield,
                                           .half_extents = {half, 1, half},
                                           .file = {tables_->world.store(heights)},
                                           .friction = settings.ground_friction});
        tables_->models.attach(ground, {{tables_->world.store(model)}, settings.ground_color});
        adopt(ground, ground_key, true);
        adopt(std::span(entities).subspan(1), ground_key);
    }

    void scatter_props(const orr_heightfield& heights) {
        Scatterer scatterer(tables_->grid(), square_, heights);
        for (const auto& [rule, id] : with_ids(tables_->scatters)) {
            const std::uint64_t seed = orr_splitmix64(tables_->clock.get().seed, id);
            for (const Prop& prop : scatterer.scatter(rule, seed)) {
                adopt(place(rule.file, prop.placement), orr_splitmix64(id, prop.number), rule.keep);
            }
        }
    }

    const Tables* tables_;
    const SceneFiles* files_;
    Square square_;
    Transform centre_;
    std::vector<std::uint64_t> keys_;
};

} // namespace

std::string name_for(const Tables& tables, ResourceName pattern, Square square) {
    const std::array<std::pair<std::string_view, std::string>, 4> values{
        {{"{x}", std::to_string(square.x)},
         {"{z}", std::to_string(square.z)},
         {"{size}", digits(tables.settings.get().chunk_size)},
         {"{seed}", std::to_string(tables.clock.get().seed)}}};
    std::string name(tables.world.text(pattern.name));
    for (const auto& [mark, value] : values) {
        for (std::size_t at = name.find(mark); at != std::string::npos; at = name.find(mark, at)) {
            name.replace(at, mark.size(), value);
        }
    }
    return name;
}

void check_reach(const Tables& tables, const Viewpoint& view) {
    const float size = tables.settings.get().chunk_size;
    if (const bool fits = size >= 1 && view.observer.reach <= most_chunks_in_reach * size; !fits) {
        throw Error("entity \"" + tables.world.label(view.entity) + "\": an observer's reach of " +
                    digits(view.observer.reach) + " m is more than " +
                    std::to_string(most_chunks_in_reach) + " chunks of " + digits(size) +
                    " m; lower it, or raise streaming.chunk_size");
    }
}

void make_chunks(const Tables& tables, const SceneFiles& files, const Resources& resources) {
    if (!tables.has_chunks()) {
        return;
    }
    const std::vector<Square> loaded = tables.loaded();
    std::set<Square> wanted;
    for (const Viewpoint& view : tables.observers.all()) {
        check_reach(tables, view);
        tables.grid().each_near(view.position, view.observer.reach, [&](Square square) {
            if (!std::ranges::binary_search(loaded, square)) {
                wanted.insert(square);
            }
        });
    }
    for (const Square square : wanted) {
        try {
            ChunkMaker(tables, files, square).make(resources);
        } catch (const Error& error) {
            throw Error("the chunk (" + std::to_string(square.x) + ", " + std::to_string(square.z) +
                        "): " + error.what());
        }
    }
}

} // namespace orrery::streaming
