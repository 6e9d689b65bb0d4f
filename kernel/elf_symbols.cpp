#include "elf_symbols.hpp"

#include "files.hpp"

#include <orrery/error.hpp>

#include <cxxabi.h>
#include <elf.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string_view>

namespace orrery {
namespace {

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
    if (offset > bytes.size() || size > bytes.size() - offset) {
        throw Error("the file is cut short, or is not ELF");
    }
    return bytes.substr(offset, size);
}

template <class Record> Record record_at(std::string_view records, std::uint64_t index) {
    Record record;
    const std::string_view bytes = slice(records, index * sizeof record, sizeof record);
    std::memcpy(&record, bytes.data(), bytes.size());
    return record;
}

std::string demangled(const std::string& name) {
    // Without this test, a C function named "f" would come back as "float".
    if (!name.starts_with("_Z")) {
        return name;
    }
    const std::unique_ptr<char, void (*)(void*)> text(
        abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
    return text != nullptr ? text.get() : name;
}

std::string name_at(std::string_view names, std::uint64_t offset) {
    const std::string_view rest = slice(names, offset, names.size() - offset);
    return std::string(rest.substr(0, rest.find('\0')));
}

ElfSymbols sort_out(std::string_view table, std::string_view names) {
    ElfSymbols symbols;
    for (std::uint64_t index = 1; index < table.size() / sizeof(Elf64_Sym); ++index) {
        const auto symbol = record_at<Elf64_Sym>(table, index);
        // An absolute symbol is the name of a version.
        if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL || symbol.st_shndx == SHN_ABS) {
            continue;
        }
        symbols.has_unique = symbols.has_unique || ELF64_ST_BIND(symbol.st_info) == STB_GNU_UNIQUE;
        (symbol.st_shndx == SHN_UNDEF ? symbols.imported : symbols.exported)
            .insert(demangled(name_at(names, symbol.st_name)));
    }
    return symbols;
}

/// The first section of a type, and the names that it points into.
std::pair<std::string_view, std::string_view> find_section(std::string_view bytes,
                                                           std::uint32_t type) {
    const auto header = record_at<Elf64_Ehdr>(bytes, 0);
    if (!bytes.starts_with(ELFMAG) || header.e_ident[EI_CLASS] != ELFCLASS64) {
        throw Error("the file is not 64-bit ELF");
    }

    const std::string_view sections =
        slice(bytes, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
    for (std::uint64_t index = 0; index < header.e_shnum; ++index) {
        if (const auto table = record_at<Elf64_Shdr>(sections, index); table.sh_type == type) {
            const auto names = record_at<Elf64_Shdr>(sections, table.sh_link);
            return {slice(bytes, table.sh_offset, table.sh_size),
                    slice(bytes, names.sh_offset, names.sh_size)};
        }
    }
    throw Error("the file lists no section of dynamic symbols; keep its section headers");
}

} // namespace

ElfSymbols read_elf_symbols(const std::filesystem::path& file) {
    const std::string bytes = read_file(file);
    const auto [table, names] = find_section(bytes, SHT_DYNSYM);
    return sort_out(table, names);
}

ElfNeeds read_elf_needs(const std::filesystem::path& file) {
    const std::string bytes = read_file(file);
    const auto [table, names] = find_section(bytes, SHT_DYNAMIC);
    ElfNeeds needs;
    for (std::uint64_t index = 0; index < table.size() / sizeof(Elf64_Dyn); ++index) {
        const auto entry = record_at<Elf64_Dyn>(table, index);
        if (entry.d_tag == DT_NEEDED) {
            needs.libraries.push_back(name_at(names, entry.d_un.d_val));
        } else if (entry.d_tag == DT_RUNPATH || entry.d_tag == DT_RPATH) {
            needs.run_path = name_at(names, entry.d_un.d_val);
        }
    }
    return needs;
}

} // namespace orrery
