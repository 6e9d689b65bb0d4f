// Life through time: one generation a tick, each stacked on the last.
#include "generation.hpp"
#include "pattern.hpp"
#include "tower.hpp"

#include <orrery/components/overlays.hpp>
#include <orrery/plugin.hpp>

#include <array>
#include <string>

namespace life {
namespace {

using namespace orrery;

void check_fit(const Pattern& pattern, std::string_view name, std::uint32_t size) {
    const std::uint32_t needed = std::max(pattern.width, pattern.height);
    if (needed > size) {
        throw Error(
            std::string(name) + " is " + std::to_string(pattern.width) + " by " +
            std::to_string(pattern.height) + " cells, and life.size is " + std::to_string(size) +
            (needed <= largest_size ? "; raise life.size to " + std::to_string(needed) + " or more"
                                    : " and at most " + std::to_string(largest_size)));
    }
}

/// `life.rule`, else that of the pattern's file, else Conway's.
Rule chosen_rule(World world, const Life& life, const Start& start) {
    const bool is_set = life.rule != Text{};
    const std::string_view text = world.text(is_set ? life.rule : start.rule);
    if (const std::optional<Rule> rule = text.empty() ? Rule{} : parse_rule(text)) {
        return *rule;
    }
    throw Error((is_set ? "life.rule"
                        : std::string(world.text(start.pattern.name)) + ": line " +
                              std::to_string(start.rule_line)) +
                ": " + why_unsupported(text));
}

/// The key is that of the built-in scene, which is known by its crane. Another may bind none.
constexpr auto show_keys = [](World world, Write<LocalHudRow> rows) {
    if (world.find("crane")) {
        rows.put(0, {{.text = world.store("R starts again"),
                      .anchor = HudAnchor::bottom,
                      .offset = {0, -14},
                      .text_size = 24,
                      .shadow = {0, 0, 0}}});
    }
};

class Plugin {
public:
    using Needs = Interfaces<orr_input>;
    using CanUse = Interfaces<orr_geometry>;
    static constexpr std::array file_types{".rle", ".cells", ".lif", ".life"};

    explicit Plugin(Setup& setup)
        : world_(setup.world()), resources_(setup.resources()), life_(world_), start_(world_),
          cells_(world_), layers_(world_), breeder_(setup.jobs()), view_(setup, world_) {
        for (const std::string_view type : file_types) {
            resources_.add_loader<load_pattern>(type);
        }
        add_systems(setup);
        add_commands(setup);
    }

private:
    [[nodiscard]] Access access() const { return Access::of(life_, start_, cells_, layers_); }

    void add_systems(Setup& setup) {
        setup.system("start", Phase::startup, [this](const Tick& tick) { start_again(tick); },
                     {.access = access()});
        setup.system("step", Phase::logic,
                     [this, input = setup.input()](const Tick& tick) {
                         if (input.action("restart").pressed() || is_outdated()) {
                             start_again(tick);
                         } else {
                             advance();
                         }
                     },
                     {.access = access()});

        const auto ride = [](const Life& life, const Rider& rider, Transform& transform) {
            transform.position.y = top_of_tower(life) + rider.height;
        };
        setup.system("mount", Phase::startup, ride, {.after = "start"});
        setup.system("ride", Phase::logic, ride, {.after = "step"});
        setup.system("show_keys", Phase::present, show_keys);
    }

    void add_commands(Setup& setup) {
        setup.command(
            "restart", "Starts again from the pattern, or from a new soup.",
            [this](const Tick& tick) { start_again(tick); }, access());
        setup.command(
            "bounds", "Gives the box around the living cells.",
            [](const Start& start, Read<Cells> cells) { return Grid(cells, start.size).bounds(); });
    }

    [[nodiscard]] bool is_outdated() const {
        return life_.get().size != start_.get().size || life_.get().pattern != start_.get().pattern;
    }

    void start_again(const Tick& tick) const {
        Life& life = life_.edit();
        Start& start = start_.edit();
        start = {.pattern = life.pattern, .size = life.size};
        if (life.pattern) {
            const std::string_view name = world_.text(life.pattern.name);
            const Resource pattern = resources_.acquire<Pattern>(name);
            check_fit(*pattern, name, life.size);
            start.rule = world_.store(pattern->rule);
            start.rule_line = pattern->rule_line;
            life.population = lay_pattern(cells_, life.size, *pattern);
        } else {
            life.population = lay_soup(cells_, life.size, tick.random("life.soup"));
        }
        life.generation = 0;
        life.active_rule = world_.store(to_string(chosen_rule(world_, life, start)));
        stack_layer(life, cells_, layers_);
    }

    void advance() {
        Life& life = life_.edit();
        const Rule rule = chosen_rule(world_, life, start_.get());
        life.population = breeder_.advance(cells_, life.size, life.wrap, rule);
        ++life.generation;
        life.active_rule = world_.store(to_string(rule));
        stack_layer(life, cells_, layers_);
    }

    World world_;
    Resources resources_;
    Write<Life> life_;
    Write<Start> start_;
    Write<Cells> cells_;
    Write<Layer> layers_;
    Breeder breeder_;
    TowerView view_;
};

} // namespace
} // namespace life

ORRERY_PLUGIN(life::Plugin, "life", "1.0.0");
