#include "test_engine.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace orrery::test {

/// A descriptor's `start` has no argument that could lead back to the test's function, so each
/// inline module borrows one of a fixed set of `start`s.
struct InlineModuleSlots {
    static constexpr std::size_t count = 16;
    static inline std::array<InlineModule*, count> owners{};
    static inline std::array<orr_module, count> descriptors{};

    template <std::size_t Slot>
    static orr_status start(const orr_host* host, void** instance, orr_error* error) {
        return guard(error, [&] {
            auto setup = std::make_unique<Setup>(*host);
            owners[Slot]->start_(*setup);
            *instance = setup.release();
        });
    }

    template <std::size_t... Slot>
    static constexpr auto starts(std::index_sequence<Slot...> /*slots*/) {
        return std::array{&start<Slot>...};
    }
};

EngineOptions options_for(std::string_view scene) {
    return {.scene = parse_scene(scene, "test.toml", "."),
            .threads = 1,
            .log = standard_error_sink(LogLevel::error)};
}

InlineModule::InlineModule(std::string name, std::function<void(Setup&)> start)
    : name_(std::move(name)), start_(std::move(start)) {
    using Slots = InlineModuleSlots;
    const auto slot =
        static_cast<std::size_t>(std::ranges::find(Slots::owners, nullptr) - Slots::owners.begin());
    Slots::owners.at(slot) = this;
    descriptor_ = &Slots::descriptors.at(slot);
    *descriptor_ = {.struct_size = sizeof(orr_module),
                    .abi_version = ORR_ABI_VERSION,
                    .name = to_abi(name_),
                    .version = to_abi("1.0.0"),
                    .behaviour = 1,
                    .needs = {Interfaces<orr_state>::ids.data(), 1},
                    .can_use = {Interfaces<orr_input>::ids.data(), 1},
                    .start = Slots::starts(std::make_index_sequence<Slots::count>{}).at(slot),
                    .stop = [](void* instance) { delete static_cast<Setup*>(instance); }};
}

InlineModule::~InlineModule() {
    *std::ranges::find(InlineModuleSlots::owners, this) = nullptr;
}

EngineOptions InlineModule::in(EngineOptions options) const {
    options.modules.push_back(descriptor_);
    return options;
}

void step(Engine& engine, std::uint64_t ticks) {
    for (std::uint64_t i = 0; i < ticks; ++i) {
        engine.step();
    }
}

double number_at(const Engine& engine, std::string_view path) {
    return engine.get(path).number().value();
}

void set(Engine& engine, std::string_view assignment) {
    engine.submit(SetValues{{parse_assignment(assignment)}});
}

void edit(const Engine& engine, const std::function<void()>& body) {
    engine.control().in_scope(ORR_SCOPE_EDIT, body);
}

std::string error_of(const std::function<void()>& body) {
    try {
        body();
    } catch (const std::exception& exception) {
        return exception.what();
    }
    return "";
}

} // namespace orrery::test
