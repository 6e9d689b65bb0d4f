// Every case of every suite, on each of our modules that provides its interface.
#include "conformance/suite.hpp"
#include "graphics/offscreen_context.hpp"
#include "plugin_check/subject.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cctype>
#include <set>

namespace orrery::test {
namespace {

struct Trial {
    std::filesystem::path module;
    std::string_view interface;
    conformance::Case each;

    friend std::ostream& operator<<(std::ostream& stream, const Trial& trial) {
        return stream << trial.interface;
    }
};

std::vector<Trial> trials() {
    std::vector<Trial> found;
    const std::set<std::filesystem::path> files{
        std::filesystem::directory_iterator(module_folder()), {}};
    for (const std::filesystem::path& file : files) {
        if (file.extension() != ".so") {
            continue;
        }
        const Library library(file);
        const bool inexact = library.descriptor().kind == ORR_MODULE_INEXACT;
        for (const conformance::Suite& suite : conformance::suites()) {
            for (const conformance::Case& each : suite.cases) {
                if (lists(library.descriptor().provides, suite.interface) &&
                    !(inexact && each.needs_exact)) {
                    found.push_back({file, suite.interface, each});
                }
            }
        }
    }
    return found;
}

std::string name_of(const testing::TestParamInfo<Trial>& trial) {
    std::string name =
        trial.param.module.stem().string() + ' ' + std::string(trial.param.each.name);
    std::ranges::replace_if(
        name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    return name;
}

class Conformance : public testing::TestWithParam<Trial> {};

TEST_P(Conformance, Holds) {
    OffscreenContext context;
    const plugin_check::Request request{.plugin = GetParam().module,
                                        .lay_over = [](EngineOptions options) { return options; },
                                        .context = &context.abi()};
    plugin_check::Progress unheard;
    const plugin_check::Subject subject(request, unheard);
    EXPECT_NO_THROW(GetParam().each.run([&](std::string_view scene) {
        return subject.options_for(parse_scene(scene, "test.toml", "."));
    }));
}

INSTANTIATE_TEST_SUITE_P(Ours, Conformance, testing::ValuesIn(trials()), name_of);

TEST(Suites, EachHasOneOfOurModulesToRunOn) {
    const std::vector<Trial> all = trials();
    EXPECT_GE(conformance::suites().size(), 5);
    for (const conformance::Suite& suite : conformance::suites()) {
        EXPECT_THAT(all, testing::Contains(testing::Field(&Trial::interface, suite.interface)));
    }
}

} // namespace
} // namespace orrery::test
