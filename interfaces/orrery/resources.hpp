#pragma once

#include <orrery/abi/resources.h>
#include <orrery/interface.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

ORRERY_INTERFACE(orr_resources, ORR_RESOURCES_ID);

namespace orrery {

/// Holds a loaded resource. Its layout `T` gets an id through ORRERY_INTERFACE.
template <class T> class Resource {
public:
    Resource(const orr_resources& resources, orr_resource held)
        : resources_(&resources), held_(held) {}
    Resource(Resource&& other) noexcept
        : resources_(other.resources_), held_(std::exchange(other.held_, {})) {}
    Resource& operator=(Resource&& other) noexcept {
        std::swap(resources_, other.resources_);
        std::swap(held_, other.held_);
        return *this;
    }
    ~Resource() { resources_->release(resources_, held_.handle); }

    const T& operator*() const { return *static_cast<const T*>(held_.data); }
    const T* operator->() const { return &**this; }

private:
    const orr_resources* resources_;
    orr_resource held_;
};

/// What a loader works with.
class Load {
public:
    explicit Load(const orr_load& load) : load_(&load) {}

    [[nodiscard]] std::string_view name() const { return view(load_->name); }
    [[nodiscard]] std::span<const std::byte> content() const { return view(load_->content); }
    [[nodiscard]] std::string_view text() const { return as_text(load_->content); }
    [[nodiscard]] std::string_view parameters() const { return as_text(load_->content); }
    [[nodiscard]] std::uint64_t seed() const { return load_->seed; }

    /// Reads another file, relative to the one being loaded.
    [[nodiscard]] std::span<const std::byte> read_file(std::string_view path) const {
        orr_bytes content{};
        call(*load_, &orr_load::read_file, to_abi(path), &content);
        return view(content);
    }

    /// Zeroed memory that lives as long as the resource.
    template <class T> [[nodiscard]] std::span<T> allocate(std::size_t count) const {
        static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 16);
        void* memory =
            count <= SIZE_MAX / sizeof(T) ? load_->allocate(load_, count * sizeof(T)) : nullptr;
        if (memory == nullptr) {
            throw Error("there is not enough memory");
        }
        return {static_cast<T*>(memory), count};
    }

    /// Copies `values` into memory that lives as long as the resource.
    template <class Range> [[nodiscard]] auto* keep(const Range& values) const {
        const auto kept = allocate<typename Range::value_type>(values.size());
        std::copy(values.begin(), values.end(), kept.begin());
        return kept.data();
    }

private:
    const orr_load* load_;
};

class Resources {
public:
    explicit Resources(const orr_resources& resources) : resources_(&resources) {}

    /// `source` is a file name ending such as ".glb", or a generator's name. `Loader` is a function
    /// `const T* (const Load&)` that throws to fail.
    template <auto Loader> void add_loader(std::string_view source) const {
        using T = std::remove_cvref_t<decltype(*Loader(std::declval<const Load&>()))>;
        orr_loader loader{};
        loader.struct_size = sizeof loader;
        loader.layout = to_abi(interface_id<T>);
        loader.source = to_abi(source);
        loader.load = [](void*, const orr_load* load, const void** result, orr_error* error) {
            return guard(error, [&] { *result = Loader(Load(*load)); });
        };
        call(*resources_, &orr_resources::add_loader, &loader);
    }

    /// Blocks until it is loaded.
    template <class T> [[nodiscard]] Resource<T> acquire(std::string_view name) const {
        orr_resource held{};
        call(*resources_, &orr_resources::acquire, to_abi(name), to_abi(interface_id<T>), &held);
        return {*resources_, held};
    }

    template <class T> void prefetch(std::string_view name) const {
        resources_->prefetch(resources_, to_abi(name), to_abi(interface_id<T>));
    }

    /// For presentation only.
    template <class T> [[nodiscard]] bool is_ready(std::string_view name) const {
        bool ready = false;
        call(*resources_, &orr_resources::is_ready, to_abi(name), to_abi(interface_id<T>), &ready);
        return ready;
    }

private:
    const orr_resources* resources_;
};

} // namespace orrery
