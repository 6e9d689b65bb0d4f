// Hands a fuzzer to libFuzzer, and writes its seeds into the corpus, the program's first argument.
#include "fuzz.hpp"

#include <cstdint>
#include <fstream>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    if (*count > 1 && std::filesystem::is_directory((*arguments)[1])) {
        const std::filesystem::path corpus = (*arguments)[1];
        int number = 0;
        for (const std::string& seed : orrery::fuzzing::seeds()) {
            std::ofstream(corpus / ("seed-" + std::to_string(++number)), std::ios::binary) << seed;
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    orrery::fuzzing::fuzz({reinterpret_cast<const char*>(data), size});
    return 0;
}

// NOLINTEND(readability-identifier-naming)
