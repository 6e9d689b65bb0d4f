// A plugin's own meshes and instance batches. The plugin lists `orr_geometry` in its `CanUse`. Each
// object here removes what it made when it is destroyed, and with no renderer it does nothing.
// <orrery/abi/geometry.h> has the contracts.
#pragma once

#include <orrery/abi/geometry.h>
#include <orrery/abi/gl_instances.h>
#include <orrery/host.hpp>
#include <orrery/world.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <utility>

ORRERY_INTERFACE(orr_geometry, ORR_GEOMETRY_ID);
ORRERY_INTERFACE(orr_gl_instances, ORR_GL_INSTANCES_ID);

namespace orrery {

/// It has the layout of `orr_instance`.
struct MeshInstance {
    std::array<std::array<float, 4>, 3> rows{};
    Color color;

    static MeshInstance at(Vec3 position, Color color = {}, Quat rotation = {},
                           Vec3 scale = {1, 1, 1}) {
        const Vec3 x = rotation * Vec3{scale.x, 0, 0};
        const Vec3 y = rotation * Vec3{0, scale.y, 0};
        const Vec3 z = rotation * Vec3{0, 0, scale.z};
        return {{{{x.x, y.x, z.x, position.x},
                  {x.y, y.y, z.y, position.y},
                  {x.z, y.z, z.z, position.z}}},
                color};
    }
};
static_assert(sizeof(MeshInstance) == sizeof(orr_instance));

/// Normals and colours may be empty.
struct MeshData {
    std::span<const Vec3> positions;
    std::span<const Vec3> normals;
    std::span<const Color> colors;
    std::span<const std::uint32_t> indices;
    std::uint32_t topology = ORR_TOPOLOGY_TRIANGLES;
};

/// What a feed, a mesh and a batch have in common.
class GeometryOwner {
public:
    GeometryOwner(const GeometryOwner&) = delete;
    GeometryOwner& operator=(const GeometryOwner&) = delete;

    /// Zero if there is no renderer.
    [[nodiscard]] orr_geometry_handle handle() const { return handle_; }

protected:
    template <class Function, class Descriptor>
    GeometryOwner(Host host, Function orr_geometry::* add, Descriptor descriptor)
        : geometry_(host.find<orr_geometry>()) {
        descriptor.struct_size = sizeof descriptor;
        if (geometry_ != nullptr) {
            call(*geometry_, add, &descriptor, &handle_);
        }
    }
    ~GeometryOwner() {
        if (geometry_ != nullptr) {
            geometry_->remove(geometry_, handle_);
        }
    }

    template <class Function, class... Arguments>
    void send(Function orr_geometry::* function, Arguments... arguments) const {
        if (geometry_ != nullptr) {
            call(*geometry_, function, handle_, arguments...);
        }
    }

private:
    const orr_geometry* geometry_;
    orr_geometry_handle handle_ = 0;
};

/// Calls `update(lag)` before each picture and each pick. `access` lists what it reads.
class Feed : public GeometryOwner {
public:
    Feed(Host host, std::function<void(float lag)> update, const Access& access = {})
        : GeometryOwner(host, &orr_geometry::add_feed, orr_feed{0, 0, access.abi(), this, run}),
          update_(std::move(update)) {}

private:
    static orr_status run(void* feed, float lag, orr_error* error) {
        return guard(error, [&] { static_cast<Feed*>(feed)->update_(lag); });
    }

    std::function<void(float)> update_;
};

/// It is seen through the batches that show it.
class GeneratedMesh : public GeometryOwner {
public:
    explicit GeneratedMesh(Host host, const orr_mesh_finish& finish = {.roughness = 0.6F})
        : GeometryOwner(host, &orr_geometry::add_mesh, finish) {}

    void write(const MeshData& mesh) const {
        const auto stream = [&](auto values) {
            if (!values.empty() && values.size() != mesh.positions.size()) {
                throw Error("a mesh's normals and colours must be as many as its positions");
            }
            return values.empty() ? nullptr : reinterpret_cast<const float*>(values.data());
        };
        const orr_mesh_data data{sizeof data,
                                 mesh.topology,
                                 stream(mesh.positions),
                                 stream(mesh.normals),
                                 stream(mesh.colors),
                                 mesh.indices.data(),
                                 static_cast<std::uint32_t>(mesh.positions.size()),
                                 static_cast<std::uint32_t>(mesh.indices.size())};
        send(&orr_geometry::write_mesh, &data);
    }
};

class InstanceBatch : public GeometryOwner {
public:
    InstanceBatch(Host host, std::uint32_t capacity, const GeneratedMesh& mesh)
        : GeometryOwner(host, &orr_geometry::add_batch, orr_batch{0, capacity, mesh.handle(), {}}),
          host_(host) {}

    /// With no file, each instance is a box of one metre.
    InstanceBatch(Host host, std::uint32_t capacity, std::string_view file = {})
        : GeometryOwner(host, &orr_geometry::add_batch, orr_batch{0, capacity, 0, to_abi(file)}),
          host_(host) {}

    void write(std::uint32_t first, std::span<const MeshInstance> instances) const {
        send(&orr_geometry::write_instances, first,
             reinterpret_cast<const orr_instance*>(instances.data()),
             static_cast<std::uint32_t>(instances.size()));
    }

    void write(std::uint32_t index, const MeshInstance& instance) const {
        write(index, std::span(&instance, 1));
    }

    /// Draws the first `count` instances from now on. A pick of one of them reports `entity`.
    void show(std::uint32_t count, DVec3 origin = {}, Entity entity = {}) const {
        const orr_batch_showing showing{
            sizeof showing, count, {origin.x, origin.y, origin.z}, to_abi(entity)};
        send(&orr_geometry::show_batch, &showing);
    }

    /// The plugin also lists `orr_gl_instances` in its `CanUse`.
    void draw_from(orr_gl_instance_source source) const {
        source.struct_size = sizeof source;
        if (handle() != 0) {
            call(host_.get<orr_gl_instances>(), &orr_gl_instances::draw_from, handle(), &source);
        }
    }

private:
    Host host_;
};

} // namespace orrery
