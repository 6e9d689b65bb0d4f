#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace orrery {

/// The names in a library's dynamic symbol table, those of C++ as they are written in source.
struct ElfSymbols {
    std::set<std::string> exported;
    std::set<std::string> imported;

    /// Whether it has symbols that the loader keeps one of for the whole process.
    bool has_unique = false;
};

/// Throws unless the file is 64-bit ELF and has such a table.
ElfSymbols read_elf_symbols(const std::filesystem::path& file);

/// What the loader brings in for a program or a library.
struct ElfNeeds {
    std::vector<std::string> libraries; ///< By their sonames.
    std::string run_path;               ///< Folders, separated by colons, to look in first.
};

/// Throws unless the file is 64-bit ELF and is linked dynamically.
ElfNeeds read_elf_needs(const std::filesystem::path& file);

} // namespace orrery
