#include "weave.hpp"

#include <array>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace cloth {

const Weave* load_weave(const orrery::Load& load) {
    std::map<char, orrery::Color> yarns;
    std::vector<orrery::Color> cells;
    std::size_t width = 0;

    const auto read_line = [&](std::istringstream words) {
        std::string letters;
        if (!(words >> letters) || letters[0] == '#') {
            return;
        }
        if (char sign = 0; words >> sign) {
            orrery::Color& yarn = yarns[letters[0]];
            if (letters.size() > 1 || sign != '=' || !(words >> yarn.r >> yarn.g >> yarn.b)) {
                throw orrery::Error("a yarn is written as \"r = 0.8 0.1 0.1\"");
            }
            return;
        }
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
    };

    std::istringstream text(std::string(load.parameters()));
    std::string line;
    for (int number = 1; std::getline(text, line); ++number) {
        try {
            read_line(std::istringstream(line));
        } catch (const orrery::Error& error) {
            throw orrery::Error("line " + std::to_string(number) + ": " + error.what());
        }
    }
    if (width == 0) {
        throw orrery::Error("it has no row of cells");
    }
    return load.keep(std::array{Weave{width, cells.size() / width, load.keep(cells)}});
}

} // namespace cloth
