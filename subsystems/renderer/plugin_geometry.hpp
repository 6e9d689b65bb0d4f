#pragma once

#include "kept_batch.hpp"
#include "kept_mesh.hpp"
#include "model_cache.hpp"

#include <orrery/geometry.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace orrery::renderer {

/// Provides <orrery/abi/geometry.h> and <orrery/abi/gl_instances.h>.
class PluginGeometry {
public:
    PluginGeometry(const Gl& gl, GlContext context, World world, const ModelCache& models);
    PluginGeometry(const PluginGeometry&) = delete;
    PluginGeometry& operator=(const PluginGeometry&) = delete;
    ~PluginGeometry() = default;

    [[nodiscard]] const orr_geometry& table() const { return table_; }
    [[nodiscard]] const orr_gl_instances& gl_table() const { return gl_table_; }

    /// Runs the feeds, and replaces `crowds` with the batches that show something.
    void gather(float lag, std::vector<Crowd>& crowds);

private:
    using Handle = orr_geometry_handle;

    struct FeedEntry {
        orr_feed feed;
        Access access;
    };

    struct BatchEntry {
        KeptBatch batch;
        Handle mesh;
        std::shared_ptr<const GpuModel> file;
    };

    void add_feed(const orr_feed* feed, Handle* handle);
    void add_mesh(const orr_mesh_finish* finish, Handle* handle);
    void write_mesh(Handle mesh, const orr_mesh_data* data);
    void add_batch(const orr_batch* batch, Handle* handle);
    void write_instances(Handle batch, std::uint32_t first, const orr_instance* instances,
                         std::uint32_t count);
    void show_batch(Handle batch, const orr_batch_showing* showing);
    void draw_from(Handle batch, const orr_gl_instance_source* source);
    void remove(Handle handle);
    [[nodiscard]] std::uint64_t uploaded_bytes() const { return uploaded_bytes_; }

    void run_feeds(float lag);
    std::shared_ptr<const GpuModel> load(const std::string& file);
    [[nodiscard]] const GpuModel* model_of(const BatchEntry& entry) const;

    const Gl* gl_;
    GlContext context_;
    World world_;
    const ModelCache* models_;

    Handle last_handle_ = 0;
    std::map<Handle, FeedEntry> feeds_;
    std::map<Handle, KeptMesh> meshes_;
    std::map<Handle, BatchEntry> batches_;
    std::map<std::string, std::weak_ptr<const GpuModel>> files_;
    std::uint64_t uploaded_bytes_ = 0;

    orr_geometry table_ = table_for<orr_geometry>(*this);
    orr_gl_instances gl_table_ = table_for<orr_gl_instances>(*this);
};

} // namespace orrery::renderer
