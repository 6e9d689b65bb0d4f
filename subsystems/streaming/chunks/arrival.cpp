#include "arrival.hpp"

#include "limits.hpp"
#include "scatter.hpp"

#include <array>
#include <cmath>
#include <map>
#include <set>

namespace orrery::streaming {
namespace {

/// The key of one of the entities that a rule, a prop or a level makes.
std::uint64_t key_of(std::uint64_t id, std::size_t index) {
    return std::max(orr_splitmix64(id, index), ground_key + 1);
}

/// A rule's id comes from its file, so that other rules can come and go without changing it. One
/// inside a chunk is passed over: what it gave would depend on the route.
template <class Rule>
std::vector<std::pair<Rule, std::uint64_t>> with_ids(const Tables& tables,
                                                     const Read<Rule>& rules) {
    const std::uint64_t kind = orr_random_state(0, schema_of<Rule>.name, 0, 0);
    std::map<orr_blob, std::uint64_t> uses;
    std::vector<std::pair<Rule, std::uint64_t>> found;
    rules.each([&](std::uint32_t slot, const Rule& rule) {
        if (tables.members.at(slot) == nullptr && tables.parts.at(slot) == nullptr) {
            const orr_str file = to_abi(tables.world.text(rule.file.name));
            found.emplace_back(rule, orr_random_state(kind, file, 0, uses[rule.file.name.blob]++));
        }
    });
    return found;
}

/// What the chunks that are made in one tick share.
struct Arrivals {
    Arrivals(const Tables& tables, std::size_t chunk_count)
        : scatters(with_ids(tables, tables.scatters)), chunks(chunk_count),
          members(tables.members.size()) {
        for (const auto& rule : with_ids(tables, tables.scenes)) {
            scenes[{rule.first.x, rule.first.z}].push_back(rule);
        }
    }

    [[nodiscard]] double tries() const {
        double sum = 0;
        for (const auto& rule : scatters) {
            sum += std::ceil(rule.first.count);
        }
        return sum;
    }

    std::vector<std::pair<Scatter, std::uint64_t>> scatters;
    std::map<Square, std::vector<std::pair<ChunkScene, std::uint64_t>>> scenes;
    std::size_t chunks;    ///< In the world, once all are made.
    std::uint64_t members; ///< In the world, with those made so far.
};

class ChunkMaker {
public:
    ChunkMaker(const Tables& tables, const SceneFiles& files, Arrivals& arrivals, Square square)
        : tables_(&tables), files_(&files), arrivals_(&arrivals), square_(square),
          centre_{.position = tables.grid().centre(square)} {}

    void make(const Resources& resources) {
        const StreamingSettings& settings = tables_->settings.get();
        bool has_ground = static_cast<bool>(settings.ground);
        bool has_props = true;
        for (const auto& [scene, id] : arrivals_->scenes[square_]) {
            has_ground = has_ground && scene.ground;
            has_props = has_props && scene.props;
            // One that has wandered off is made again here, and then found to be gone.
            adopt(place(scene.file, centre_, ORR_SCENE_KEEP_NAMES | ORR_SCENE_ALLOW_NAMESAKES), id);
        }
        if (has_ground) {
            const std::string name = name_for(*tables_, settings.ground, square_);
            const Resource heights = resources.acquire<orr_heightfield>(name);
            check_ground(arrivals_->chunks, *heights);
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
    [[nodiscard]] std::vector<Entity> place(ResourceName file, const Transform& placement,
                                            std::uint32_t flags = 0) const {
        return file ? files_->instantiate(tables_->world.text(file.name), placement, flags)
                    : std::vector<Entity>{};
    }

    void adopt(Entity entity, std::uint64_t key, bool keep) {
        check_members(++arrivals_->members);
        tables_->members.attach(entity, {.x = square_.x, .z = square_.z, .key = key, .keep = keep});
        if (keep) {
            keys_.push_back(key);
        }
    }

    void adopt(std::span<const Entity> entities, std::uint64_t id, bool keep = true) {
        for (std::size_t index = 0; index < entities.size(); ++index) {
            adopt(entities[index], key_of(id, index), keep);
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
        for (const auto& [rule, id] : arrivals_->scatters) {
            const std::uint64_t seed = orr_splitmix64(tables_->clock.get().seed, id);
            for (const Prop& prop : scatterer.scatter(rule, seed)) {
                adopt(place(rule.file, prop.placement), orr_splitmix64(id, prop.number), rule.keep);
            }
        }
    }

    const Tables* tables_;
    const SceneFiles* files_;
    Arrivals* arrivals_;
    Square square_;
    Transform centre_;
    std::vector<std::uint64_t> keys_;
};

/// The squares that an observer is near, and that have no chunk.
std::set<Square> wanted_squares(const Tables& tables) {
    const std::vector<Square> loaded = tables.loaded();
    std::set<Square> wanted;
    for (const Viewpoint& view : tables.observers.all()) {
        check_observer(tables, view);
        tables.grid().each_near(view.position, view.observer.reach, [&](Square square) {
            if (!std::ranges::binary_search(loaded, square)) {
                wanted.insert(square);
            }
        });
        check_chunks(loaded.size() + wanted.size(), 0);
    }
    return wanted;
}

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

void make_chunks(const Tables& tables, const SceneFiles& files, const Resources& resources) {
    if (!tables.has_chunks()) {
        return;
    }
    const std::set<Square> wanted = wanted_squares(tables);
    if (wanted.empty()) {
        return;
    }
    Arrivals arrivals(tables, tables.chunks.size() + wanted.size());
    check_chunks(arrivals.chunks, tables.settings.get().ground ? arrivals.tries() : 0);
    for (const Square square : wanted) {
        try {
            ChunkMaker(tables, files, arrivals, square).make(resources);
        } catch (const Error& error) {
            throw Error("the chunk (" + std::to_string(square.x) + ", " + std::to_string(square.z) +
                        "): " + error.what());
        }
    }
}

void build_chunk_levels(const Tables& tables, const BuildLevel& build) {
    if (tables.levels.size() == 0) {
        return;
    }
    const std::map<Square, std::uint32_t> arriving = tables.arriving();
    std::uint64_t members = tables.members.size();
    std::map<std::uint32_t, std::vector<std::uint64_t>> new_keys;
    tables.levels.each([&](std::uint32_t slot, const TileLevel& level) {
        const ChunkMember* owner = tables.members.at(slot);
        if (!level.map || owner == nullptr || owner->key == 0 ||
            !arriving.contains({owner->x, owner->z})) {
            return;
        }
        const ChunkMember whole = *owner;
        const std::vector boxes =
            build(tables.world.entity_at(slot), level, tables.clock.get().seed);
        check_members(members += boxes.size());
        for (std::size_t index = 0; index < boxes.size(); ++index) {
            ChunkMember box = whole;
            box.key = key_of(~whole.key, index);
            tables.members.attach(boxes[index], box);
            if (box.keep) {
                new_keys[arriving.at({box.x, box.z})].push_back(box.key);
            }
        }
    });
    for (auto& [row, keys] : new_keys) {
        Chunk& chunk = *tables.chunks.edit_at(row);
        std::ranges::copy(tables.world.elements(chunk.keys), std::back_inserter(keys));
        std::ranges::sort(keys);
        chunk.keys = tables.world.store(std::span<const std::uint64_t>(keys));
    }
}

} // namespace orrery::streaming
