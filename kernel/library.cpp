#include "library.hpp"

#include "float_mode.hpp"
#include "library_file.hpp"

#include <orrery/interface.hpp>
#include <orrery/text_file.hpp>

#define BOOST_DLL_USE_STD_FS
#include <boost/dll/shared_library.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace orrery {
namespace {

orr_module checked_copy(const orr_module* descriptor, const std::string& where) {
    if (descriptor == nullptr) {
        throw Error(fmt::format("{}: {} returned no descriptor", where, ORR_MODULE_ENTRY));
    }
    if (descriptor->abi_version != ORR_ABI_VERSION) {
        throw Error(
            fmt::format("{}: it was built for ABI version {}, and this engine has version {}; "
                        "rebuild it against this engine's headers",
                        where, descriptor->abi_version, ORR_ABI_VERSION));
    }

    const orr_module copy = *Widened(descriptor);
    if (copy.name.size == 0 || copy.start == nullptr || copy.stop == nullptr ||
        copy.kind > ORR_MODULE_PRESENTATION) {
        throw Error(fmt::format(
            "{}: its descriptor needs a size, a name, a known kind, start and stop", where));
    }
    if (!is_utf8(view(copy.name))) {
        throw Error(fmt::format("{}: a module's name must be UTF-8; rename it", where));
    }
    if (const orr_module_maker maker =
            copy.maker != nullptr ? *Widened(copy.maker) : orr_module_maker{};
        copy.maker != nullptr && (maker.make == nullptr || maker.discard == nullptr)) {
        throw Error(fmt::format("{}: its maker needs a size, make and discard", where));
    }
    return copy;
}

std::shared_ptr<boost::dll::shared_library> open_shared(const std::filesystem::path& file,
                                                        const std::filesystem::path& loaded) {
    try {
        return std::make_shared<boost::dll::shared_library>(std::filesystem::absolute(loaded),
                                                            boost::dll::load_mode::rtld_now);
    } catch (const std::exception& exception) {
        // Boost wraps the loader's own words, which are the useful part.
        std::string_view cause = exception.what();
        if (const std::size_t start = cause.find("dlerror: "); start != std::string_view::npos) {
            cause = cause.substr(start + 9, cause.rfind(')') - start - 9);
        }
        throw Error(
            fmt::format("{}: it cannot be loaded as a shared library ({})", file.string(), cause));
    }
}

} // namespace

Library::Library(const std::filesystem::path& file) : Library(file, file, stamp_of(file)) {}

Library Library::copy_of(const std::filesystem::path& file) {
    const FileStamp stamp = stamp_of(file);
    const std::string content = read_file(file);
    if (is_being_written(file) || stamp_of(file) != stamp) {
        throw Error(fmt::format("{}: it is still being written", file.string()));
    }
    Library library(file, LibraryCopy(file, content).path(), stamp);
    library.content_hash_ = std::hash<std::string>{}(content);
    return library;
}

Library Library::made_by(const Library& maker, const std::filesystem::path& file,
                         const std::filesystem::path& folder) {
    if (!makes_modules_of(maker.descriptor(), file)) {
        throw Error(fmt::format("{}: module \"{}\" makes no module of such a file", file.string(),
                                maker.name()));
    }
    Library made;
    made.file_ = file;
    made.folder_ = folder;
    made.sources_ = {{file, stamp_of(file)}};
    made.maker_ = std::make_shared<const Library>(maker);

    const orr_module_maker& abi = *maker.descriptor().maker;
    Cause cause;
    if (abi.make(to_abi(file.native()), to_abi(folder.native()), &made.original_, &cause) !=
        ORR_OK) {
        // A compiler's message starts with the file and the line already.
        const std::string text = message(cause);
        throw Error(text.find(file.filename().string() + ':') != std::string::npos
                        ? text
                        : fmt::format("{}: {}", file.string(), text));
    }
    made.handle_ = std::shared_ptr<const orr_module>(
        made.original_, [code = made.maker_](const orr_module* module) {
            if (module != nullptr) {
                code->descriptor().maker->discard(module);
            }
        });
    made.descriptor_ = checked_copy(made.original_, file.string());
    made.note_sources();
    return made;
}

void Library::note_sources() {
    const orr_names linked = descriptor_.linked_files;
    for (const orr_str name : std::span(linked.names, linked.count)) {
        const std::filesystem::path file = (folder_ / view(name)).lexically_normal();
        std::error_code ignored;
        if (makes_modules_of(maker_->descriptor(), file) &&
            !file.lexically_relative(folder_).native().starts_with("..") &&
            std::filesystem::is_regular_file(file, ignored)) {
            sources_.emplace(file, stamp_of(file));
        }
    }
    std::string hashes = std::to_string(maker_->content_hash_.value_or(0));
    for (const auto& [file, stamp] : sources_) {
        hashes += ' ' + std::to_string(std::hash<std::string>{}(read_file(file)));
    }
    content_hash_ = std::hash<std::string>{}(hashes);
}

bool makes_modules_of(const orr_module& module, const std::filesystem::path& file) {
    return module.maker != nullptr &&
           in_lower_case(file.extension()) == view(module.maker->file_type);
}

bool Library::is_same_as(const Library& other) const {
    return original_ == other.original_ || same_file(file_, other.file_);
}

Library::Library(const std::filesystem::path& file, const std::filesystem::path& loaded,
                 FileStamp stamp)
    : file_(file), sources_{{file, stamp}} {
    check_library_is_whole(loaded, file);
    const FloatMode mode;
    const auto library = open_shared(file, loaded);
    handle_ = library;
    mode.check(file.string());

    if (!library->has(ORR_MODULE_ENTRY)) {
        throw Error(fmt::format("{}: it is not an Orrery module, as it does not export {}; end one "
                                "of its sources with ORRERY_PLUGIN",
                                file.string(), ORR_MODULE_ENTRY));
    }
    original_ = library->get<const orr_module*()>(ORR_MODULE_ENTRY)();
    descriptor_ = checked_copy(original_, file.string());
}

Library::Library(const orr_module& descriptor)
    : original_(&descriptor), descriptor_(checked_copy(original_, "a module of this program")) {}

} // namespace orrery
