#include "identity.hpp"

#include "input_digest.hpp"
#include "world_process.hpp"

#include "kernel/files.hpp"
#include "kernel/location.hpp"
#include "reflection/json.hpp"
#include "timeline/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace orrery::sweep {
namespace {

/// A path need not be UTF-8, as a string of JSON must.
Value bytes_of(const std::filesystem::path& path) {
    Value::List bytes;
    for (const char byte : path.native()) {
        bytes.emplace_back(unsigned{static_cast<unsigned char>(byte)});
    }
    return bytes;
}

constexpr std::size_t most_differences_named = 5;

std::string digest(std::string_view bytes) {
    return hash_text(std::hash<std::string_view>()(bytes));
}

/// Two seeds could agree by leaving out the one action that has changed, and sixteen hardly can.
std::string digest_of_input(const Plan& plan) {
    std::string digests;
    for (std::uint64_t seed = 0; seed < (plan.random_input ? 16 : 1); ++seed) {
        digests += hash_text(digest_of(plan.input_of(seed)));
    }
    return digest(digests);
}

Identity identity_of_options(const Plan& plan) {
    return {{"the program", digest(read_file(program_file()))},
            {"the input", digest_of_input(plan)},
            {"--seeds", fmt::format("{}..{}", plan.seeds.first, plan.seeds.last)},
            {"--seed", plan.seeds_world ? "" : "fixed"},
            {"--ticks", std::to_string(plan.ticks)},
            {"--assert", fmt::format("{}", fmt::join(plan.conditions.asserts, "\n"))},
            {"--expect", fmt::format("{}", fmt::join(plan.conditions.expects, "\n"))},
            {"--tick-limit", std::to_string(plan.tick_limit.count())},
            {"--keep", std::to_string(plan.keep)},
            {"--shrink-runs", std::to_string(plan.shrink_runs)}};
}

/// Answers as soon as the tables are filled. Their hash then stands for the scene and `--set`.
class Surveyor final : public EngineListener {
public:
    explicit Surveyor(Warden& warden) : warden_(&warden) {}

    void starting(Engine& engine) override {
        engine.check_exact("sweep");
        const stored::Manifest manifest = make_manifest(engine, {});
        Value::Table parts{{"the scene or --set", hash_text(engine.hash())}};
        Value::List libraries;
        Value::List files;
        for (const stored::Manifest::Module& module : manifest.modules()) {
            parts.emplace_back(fmt::format("module \"{}\"", module.name()),
                               hash_text(module.content_hash()));
        }
        for (const stored::Manifest::Asset& asset : manifest.assets()) {
            parts.emplace_back(asset.name(), hash_text(asset.content_hash()));
            if (asset.content_hash() != 0) {
                files.push_back(bytes_of(engine.kernel().roots.locate(asset.name())));
            }
        }
        for (const auto& module : engine.modules().all()) {
            const Library& library = module->library();
            if (library.maker() == nullptr && !library.file().empty()) {
                libraries.push_back(bytes_of(library.file()));
            }
            for (const auto& [file, stamp] : library.sources()) {
                files.push_back(bytes_of(file));
            }
        }
        warden_->answer(
            to_json(Value::Table{{"parts", parts}, {"libraries", libraries}, {"files", files}}));
    }

private:
    Warden* warden_;
};

void start_modules(const Plan& plan, Warden& warden) {
    Surveyor surveyor(warden);
    EngineOptions options = warden.watching(plan.engine_options(plan.seeds.first, {}));
    options.listeners.push_back(&surveyor);
    try {
        const Engine engine(std::move(options));
    } catch (const std::exception& error) {
        warden.answer(to_json(Value::Table{{"error", error.what()}}));
    }
}

std::vector<std::filesystem::path> paths_in(const Value& object, std::string_view key) {
    std::vector<std::filesystem::path> paths;
    for (const Value& path : *object.find(key)->as<Value::List>()) {
        std::string bytes;
        for (const Value& byte : *path.as<Value::List>()) {
            bytes += static_cast<char>(*byte.unsigned_integer());
        }
        paths.emplace_back(bytes);
    }
    return paths;
}

} // namespace

Survey survey(const Plan& plan) {
    // Every file is read and hashed here, which a short limit for ticks is not meant for.
    const std::variant<std::string, Mishap> answer =
        in_own_process(std::max(plan.tick_limit, Plan().tick_limit),
                       [&](Warden& warden) { start_modules(plan, warden); });
    if (const auto* mishap = std::get_if<Mishap>(&answer)) {
        throw Failure(Outcome::game_faulted, mishap->cause + " as its modules started");
    }
    const Value facts = parse_json(std::get<std::string>(answer));
    if (facts.find("error") != nullptr) {
        throw Error(text_in(facts, "error"));
    }
    Survey found{identity_of_options(plan), paths_in(facts, "libraries"), paths_in(facts, "files")};
    for (const auto& [part, hash] : *facts.find("parts")->as<Value::Table>()) {
        found.identity.emplace(part, *hash.as<std::string>());
    }
    return found;
}

std::string differences(const Identity& a, const Identity& b) {
    Identity apart;
    std::ranges::set_symmetric_difference(a, b, std::inserter(apart, apart.end()));
    std::vector<std::string> names;
    for (const auto& [part, value] : apart) {
        names.push_back(part);
    }
    if (names.size() > most_differences_named) {
        names.resize(most_differences_named);
        names.push_back(fmt::format("and {} more", apart.size() - most_differences_named));
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

} // namespace orrery::sweep
