#include "resource_load.hpp"

#include "files.hpp"

#include <orrery/interface.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <deque>

namespace orrery {
namespace {

constexpr std::uint32_t most_file_mebibytes = 1024;

std::uint64_t seed_in(const std::string& parameters) {
    const std::size_t found = ('&' + parameters).find("&seed=");
    if (found == std::string::npos) {
        return 0;
    }
    const std::string text = parameters.substr(found + 5, parameters.find('&', found) - found - 5);
    std::uint64_t seed = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), seed);
    if (problem != std::errc{} || end != text.data() + text.size()) {
        throw Error(fmt::format("its seed must be a whole number, not \"{}\"", text));
    }
    return seed;
}

/// Implements `orr_load`.
class LoadContext {
public:
    LoadContext(const Roots& roots, const std::string& name, FileStamps& files)
        : roots_(&roots), files_(&files), abi_(table_for<orr_load>(*this)) {
        if (name.starts_with(recipe_prefix)) {
            const std::size_t mark = name.find('?');
            contents_.push_back(mark == std::string::npos ? "" : name.substr(mark + 1));
            abi_.seed = seed_in(contents_.back());
        } else {
            const std::filesystem::path file = roots.locate(name);
            folder_ = file.parent_path();
            take(file);
        }
        abi_.name = to_abi(name);
        abi_.content = {contents_.back().data(), contents_.back().size()};
        abi_.read_file = method<&LoadContext::read_file>;
        abi_.allocate = method<&LoadContext::allocate>;
    }

    LoadedResource run(const orr_loader& loader) {
        Cause cause;
        if (loader.load(loader.user, &abi_, &result_.data, &cause) != ORR_OK) {
            throw Error(message(cause));
        }
        return std::move(result_);
    }

    void keep(std::shared_ptr<void> object, std::size_t bytes) {
        result_.object = std::move(object);
        result_.bytes += bytes;
    }

private:
    void take(const std::filesystem::path& file) {
        (*files_)[file] = stamp_of(file);
        contents_.push_back(orrery::read_file(file, most_file_mebibytes));
    }

    void read_file(std::string_view path, orr_bytes* content) {
        const std::filesystem::path file =
            folder_.empty() ? roots_->locate(path) : (folder_ / path).lexically_normal();
        if (!roots_->contains(file)) {
            throw Error(
                fmt::format("\"{}\" is outside the folders that files may come from", path));
        }
        take(file);
        *content = {contents_.back().data(), contents_.back().size()};
    }

    void* allocate(std::uint64_t size) {
        void* block =
            result_.blocks.emplace_back(std::calloc(std::max<std::uint64_t>(size, 16), 1)).get();
        result_.bytes += block != nullptr ? size : 0;
        return block;
    }

    const Roots* roots_;
    FileStamps* files_;
    std::filesystem::path folder_;
    std::deque<std::string> contents_;
    LoadedResource result_;
    orr_load abi_;
};

} // namespace

std::string source_of(std::string_view name) {
    if (name.starts_with(recipe_prefix)) {
        name.remove_prefix(recipe_prefix.size());
        return std::string(name.substr(0, name.find('?')));
    }
    return in_lower_case(std::filesystem::path(name).extension());
}

void keep_with_resource(const orr_load& load, std::shared_ptr<void> object, std::size_t bytes) {
    static_cast<LoadContext*>(load.instance)->keep(std::move(object), bytes);
}

LoadedResource load_resource(const Roots& roots, const orr_loader& loader, const std::string& name,
                             FileStamps& files) {
    try {
        return LoadContext(roots, name, files).run(loader);
    } catch (const std::exception& error) {
        const std::string cause = error.what();
        throw Error(cause.starts_with(name + ':') ? cause : name + ": " + cause);
    }
}

} // namespace orrery
