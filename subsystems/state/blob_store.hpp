#pragma once

#include <orrery/abi/base.h>

#include <cstddef>
#include <cstdint>
#include <shared_mutex>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace orrery::state {

/// Immutable bytes by content hash, shared by the world and its snapshots.
class BlobStore {
public:
    /// Any thread.
    orr_blob store(std::span<const std::byte> content);

    /// Any thread. Empty if the blob is unknown.
    [[nodiscard]] std::span<const std::byte> read(orr_blob blob) const;
    [[nodiscard]] std::string_view text(orr_blob blob) const {
        const std::span<const std::byte> content = read(blob);
        return {reinterpret_cast<const char*>(content.data()), content.size()};
    }

    /// Whether enough was stored since the last `keep_only` to pay for finding what is in use.
    [[nodiscard]] bool wants_collecting() const { return bytes_ > collect_above_; }

    /// `work` is the number of rows that were read to find `in_use`.
    void keep_only(const std::unordered_set<orr_blob>& in_use, std::size_t work);

    [[nodiscard]] std::size_t count() const { return blobs_.size(); }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    static constexpr std::size_t least_collected = std::size_t{256} << 10U;

    mutable std::shared_mutex mutex_;
    std::unordered_map<orr_blob, std::vector<std::byte>> blobs_;
    std::size_t bytes_ = 0;
    std::size_t collect_above_ = least_collected;
};

} // namespace orrery::state
