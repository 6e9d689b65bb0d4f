#include "blob_store.hpp"

#include "block_hash.hpp"

#include <mutex>

namespace orrery::state {
namespace {

/// About what the map and the allocator add to each blob.
constexpr std::size_t overhead_bytes = 80;

} // namespace

orr_blob BlobStore::store(std::span<const std::byte> content) {
    if (content.empty()) {
        return 0;
    }
    const orr_blob blob = hash_bytes(content);
    const std::scoped_lock lock(mutex_);
    if (blobs_.try_emplace(blob, content.begin(), content.end()).second) {
        bytes_ += content.size() + overhead_bytes;
    }
    return blob;
}

std::span<const std::byte> BlobStore::read(orr_blob blob) const {
    const std::shared_lock lock(mutex_);
    const auto found = blobs_.find(blob);
    return found != blobs_.end() ? found->second : std::span<const std::byte>();
}

void BlobStore::keep_only(const std::unordered_set<orr_blob>& in_use, std::size_t work) {
    std::erase_if(blobs_, [&](const auto& entry) { return !in_use.contains(entry.first); });
    bytes_ = 0;
    for (const auto& [blob, content] : blobs_) {
        bytes_ += content.size() + overhead_bytes;
    }
    collect_above_ = 2 * bytes_ + work + least_collected;
}

} // namespace orrery::state
