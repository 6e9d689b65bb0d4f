// Runs a loader with no engine and no disk.
#pragma once

#include <orrery/resources.hpp>

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::test {

/// What a loader makes lives as long as this. Each block is apart, for a sanitizer to watch.
class MemoryLoad {
public:
    using Files = std::map<std::string, std::string, std::less<>>;

    /// The arguments must outlive it. `others` are the files that the loader may read.
    MemoryLoad(std::string_view name, std::string_view content, const Files* others = nullptr)
        : others_(others), abi_(table_for<orr_load>(*this)) {
        abi_.name = to_abi(name);
        abi_.content = {content.data(), content.size()};
        abi_.read_file = method<&MemoryLoad::read_file>;
        abi_.allocate = method<&MemoryLoad::allocate>;
    }
    MemoryLoad(const MemoryLoad&) = delete;
    MemoryLoad& operator=(const MemoryLoad&) = delete;
    ~MemoryLoad() = default;

    [[nodiscard]] Load load() const { return Load(abi_); }

private:
    void read_file(std::string_view path, orr_bytes* content) const {
        if (others_ == nullptr || !others_->contains(path)) {
            throw Error("there is no file " + std::string(path));
        }
        const std::string& file = others_->find(path)->second;
        *content = {file.data(), file.size()};
    }

    void* allocate(std::uint64_t size) {
        return blocks_.emplace_back(std::max<std::uint64_t>(size, 1), '\0').data();
    }

    const Files* others_;
    std::deque<std::vector<char>> blocks_;
    orr_load abi_;
};

} // namespace orrery::test
