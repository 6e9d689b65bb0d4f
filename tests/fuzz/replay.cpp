// Runs a fuzzer without libFuzzer: on its seeds, and on the files below each folder that is named.
#include "fuzz.hpp"

#include <iostream>
#include <span>

int main(int count, char** arguments) {
    using namespace orrery::fuzzing;

    std::vector<std::string> inputs = seeds();
    require(!inputs.empty(), "the fuzzer has seeds");
    for (const char* folder : std::span(arguments + 1, count - 1)) {
        const std::vector<std::string> found = files_below(std::filesystem::absolute(folder), "");
        inputs.insert(inputs.end(), found.begin(), found.end());
    }

    for (const std::string& input : inputs) {
        fuzz(input);
    }
    std::cout << inputs.size() << " inputs passed\n";
}
