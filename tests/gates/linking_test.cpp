// What each library links and exports.
#include "engine/module_search.hpp"
#include "support/process.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <set>
#include <sstream>

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// The last word of each line of a tool's output that holds `mark`.
std::vector<std::string> last_words(const Arguments& command, std::string_view mark = "") {
    std::istringstream lines(run(command).output);
    std::vector<std::string> words;
    for (std::string line; std::getline(lines, line);) {
        if (line.find(mark) != std::string::npos) {
            words.push_back(line.substr(line.rfind(' ') + 1));
        }
    }
    return words;
}

std::vector<std::string> needed_by(const std::string& file) {
    return last_words({"objdump", "-p", file}, "NEEDED");
}

std::set<std::filesystem::path> our_modules() {
    std::set<std::filesystem::path> files{std::filesystem::directory_iterator(module_folder()), {}};
    files.erase(module_folder() / "assets");
    for (const char* name :
         {"state.so", "input.so", "physics.so", "character.so", "renderer.so", "gltf.so"}) {
        EXPECT_TRUE(files.contains(module_folder() / name)) << name;
    }
    return files;
}

TEST(Linking, EachModuleExportsOneSymbol) {
    for (const std::filesystem::path& module : our_modules()) {
        EXPECT_THAT(last_words({"nm", "--dynamic", "--defined-only", module}),
                    ElementsAre("orrery_module"))
            << module;
    }
}

TEST(Linking, NoModuleLinksTheKernelAnotherModuleOrAHostsLibraries) {
    for (const std::filesystem::path& module : our_modules()) {
        for (const std::string& needed : needed_by(module)) {
            EXPECT_THAT(needed, testing::ContainsRegex("^(lib|ld-linux)")) << module;
            EXPECT_THAT(needed, Not(testing::ContainsRegex("orrery|tbb|grpc|protobuf|glfw|GL")))
                << module;
        }
        const std::string symbols = run({"nm", "--demangle", module}).output;
        EXPECT_THAT(symbols, HasSubstr("orrery_module"));
        EXPECT_THAT(symbols,
                    Not(testing::ContainsRegex("orrery::(Engine|Module|Schedule|JobPool|Roots)::")))
            << module;
        EXPECT_THAT(run({"nm", "--demangle", "--dynamic", "--undefined-only", module}).output,
                    Not(HasSubstr("orrery::")))
            << module;
    }
}

TEST(Linking, SimulationModulesDoNotUseTheCLibrarysMaths) {
    for (const char* name : {"state.so", "input.so", "physics.so", "character.so", "animation.so",
                             "balls.so", "spinner.so", "playground.so", "figure.so"}) {
        for (const std::string& symbol :
             last_words({"nm", "--dynamic", "--undefined-only", module_folder() / name})) {
            EXPECT_THAT(symbol, Not(testing::ContainsRegex(
                                    "^(a?sin|a?cos|a?tan|atan2|sincos|exp|log|pow|rand)f?@")))
                << name;
        }
    }
}

TEST(Linking, TheHeadlessHostNeedsNoGraphicsLibrary) {
    const std::vector<std::string> needed = needed_by(program("orrery"));
    EXPECT_THAT(needed, testing::Contains(HasSubstr("libc.so")));
    EXPECT_THAT(needed, Not(testing::Contains(testing::ContainsRegex("glfw|GL|X11"))));
}

bool is_mapped(const std::filesystem::path& file) {
    std::ostringstream maps;
    maps << std::ifstream("/proc/self/maps").rdbuf();
    return maps.str().find(file.string()) != std::string::npos;
}

TEST(Linking, EachModuleUnloads) {
    for (const std::filesystem::path& module : our_modules()) {
        {
            const Library library(module);
            EXPECT_TRUE(is_mapped(module)) << module;
        }
        EXPECT_FALSE(is_mapped(module)) << module;
    }
}

} // namespace
} // namespace orrery::test
