#include "weave.hpp"

#include <orrery/text_file.hpp>

#include <array>
#include <locale>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace cloth {
namespace {

constexpr std::size_t largest_file = std::size_t{1} << 20U;

struct Loom {
    std::map<char, orrery::Color> yarns;
    std::vector<orrery::Color> cells;
    std::size_t width = 0;

    void read_line(const std::string& line) {
        std::istringstream words(line);
        words.imbue(std::locale::classic());
        std::string letters;
        if (!(words >> letters) || letters[0] == '#') {
            return;
        }
        char sign = 0;
        if (!(words >> sign)) {
            add_row(letters);
            return;
        }
        orrery::Color& yarn = yarns[letters[0]];
        if (letters.size() > 1 || sign != '=' || !(words >> yarn.r >> yarn.g >> yarn.b) ||
            (words >> sign && sign != '#')) {
            throw orrery::Error("a yarn is written as \"r = 0.8 0.1 0.1\"");
        }
    }

    void add_row(const std::string& letters) {
        if (width != 0 && letters.size() != width) {
            throw orrery::Error("a row must be as long as the first, " + std::to_string(width));
        }
        width = letters.size();
        for (const char letter : letters) {
            if (!yarns.contains(letter)) {
                throw orrery::Error(std::string("there is no yarn \"") + letter + '"');
            }
            cells.push_back(yarns[letter]);
        }
    }
};

} // namespace

const Weave* load_weave(const orrery::Load& load) {
    if (load.text().size() > largest_file) {
        throw orrery::Error("a weave may take 1 MiB at most");
    }
    Loom loom;
    std::istringstream text(orrery::decode_text(load.text()));
    std::string line;
    for (int number = 1; std::getline(text, line); ++number) {
        try {
            loom.read_line(line);
        } catch (const orrery::Error& error) {
            throw orrery::Error("line " + std::to_string(number) + ": " + error.what());
        }
    }
    if (loom.width == 0) {
        throw orrery::Error("it has no row of cells");
    }
    return load.keep(
        std::array{Weave{loom.width, loom.cells.size() / loom.width, load.keep(loom.cells)}});
}

} // namespace cloth
