#include "plugin_geometry.hpp"

#include "shapes.hpp"

namespace orrery::renderer {
namespace {

template <class Descriptor> const Descriptor& checked(const Descriptor* descriptor) {
    if (descriptor == nullptr || descriptor->struct_size == 0) {
        throw Error("a descriptor of " ORR_GEOMETRY_ID " needs its struct_size");
    }
    return *descriptor;
}

template <class Map> auto& find(Map& map, orr_geometry_handle handle, const std::string& kind) {
    const auto found = map.find(handle);
    if (found == map.end()) {
        throw Error("there is no " + kind + " with the handle " + std::to_string(handle));
    }
    return found->second;
}

GpuModel upload_metre_box(const Gl& gl) {
    ShapeMesh mesh = box_mesh();
    for (Vec3& position : mesh.positions) {
        position = position * 0.5F;
    }
    return upload_primitive(gl, mesh.primitive(), plastic(0.55F));
}

} // namespace

PluginGeometry::PluginGeometry(const Gl& gl, GlContext context, World world,
                               const ModelCache& models)
    : gl_(&gl), context_(context), world_(world), models_(&models) {
    table_.add_feed = method<&PluginGeometry::add_feed>;
    table_.add_mesh = method<&PluginGeometry::add_mesh>;
    table_.write_mesh = method<&PluginGeometry::write_mesh>;
    table_.add_batch = method<&PluginGeometry::add_batch>;
    table_.write_instances = method<&PluginGeometry::write_instances>;
    table_.show_batch = method<&PluginGeometry::show_batch>;
    table_.remove = method<&PluginGeometry::remove>;
    table_.uploaded_bytes = method<&PluginGeometry::uploaded_bytes>;
    gl_table_.draw_from = method<&PluginGeometry::draw_from>;
}

void PluginGeometry::gather(float lag, std::vector<Crowd>& crowds) {
    run_feeds(lag);
    crowds.clear();
    for (auto& [handle, entry] : batches_) {
        const GpuModel* model = model_of(entry);
        if (const auto crowd =
                model != nullptr ? entry.batch.crowd(*model, handle) : std::nullopt) {
            crowds.push_back(*crowd);
        }
    }
    if (!crowds.empty()) {
        gl_->MemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    }
}

/// A feed may remove feeds, so each is looked up after the one before has run.
void PluginGeometry::run_feeds(float lag) {
    for (auto next = feeds_.begin(); next != feeds_.end();) {
        const Handle handle = next->first;
        const FeedEntry entry = next->second;
        const AccessScope scope(world_, entry.access);
        if (Cause cause; entry.feed.update(entry.feed.user, lag, &cause) != ORR_OK) {
            throw Error("a plugin's feed of geometry: " + message(cause));
        }
        next = feeds_.upper_bound(handle);
    }
}

const GpuModel* PluginGeometry::model_of(const BatchEntry& entry) const {
    const auto mesh = meshes_.find(entry.mesh);
    return mesh != meshes_.end() ? mesh->second.model() : entry.file.get();
}

void PluginGeometry::add_feed(const orr_feed* feed, Handle* handle) {
    const orr_access& access = checked(feed).access;
    if (feed->update == nullptr) {
        throw Error("a feed needs a function");
    }
    if (access.write_count != 0 || (access.flags & ORR_ACCESS_WRITES_ALL) != 0) {
        throw Error("a feed declares a write, but may only read");
    }
    *handle = ++last_handle_;
    feeds_[*handle] = {
        *feed, {.reads = {access.reads, access.reads + access.read_count}, .flags = access.flags}};
}

void PluginGeometry::add_mesh(const orr_mesh_finish* finish, Handle* handle) {
    context_.make_current();
    meshes_.try_emplace(last_handle_ + 1, *gl_, checked(finish));
    *handle = ++last_handle_;
}

void PluginGeometry::write_mesh(Handle mesh, const orr_mesh_data* data) {
    context_.make_current();
    uploaded_bytes_ += find(meshes_, mesh, "mesh").write(checked(data));
}

void PluginGeometry::add_batch(const orr_batch* batch, Handle* handle) {
    context_.make_current();
    BatchEntry entry{KeptBatch(*gl_, checked(batch).capacity), batch->mesh, nullptr};
    if (batch->mesh != 0) {
        find(meshes_, batch->mesh, "mesh");
    } else {
        entry.file = load(std::string(view(batch->file)));
    }
    *handle = ++last_handle_;
    batches_.emplace(*handle, std::move(entry));
}

std::shared_ptr<const GpuModel> PluginGeometry::load(const std::string& file) {
    std::shared_ptr<const GpuModel> model = files_[file].lock();
    if (model == nullptr) {
        model = std::make_shared<GpuModel>(file.empty() ? upload_metre_box(*gl_)
                                                        : models_->load_model(file));
        files_[file] = model;
    }
    return model;
}

void PluginGeometry::write_instances(Handle batch, std::uint32_t first,
                                     const orr_instance* instances, std::uint32_t count) {
    context_.make_current();
    find(batches_, batch, "batch").batch.write(first, {instances, count});
    uploaded_bytes_ += count * sizeof(orr_instance);
}

void PluginGeometry::show_batch(Handle batch, const orr_batch_showing* showing) {
    context_.make_current();
    find(batches_, batch, "batch").batch.show(checked(showing));
}

void PluginGeometry::draw_from(Handle batch, const orr_gl_instance_source* source) {
    context_.make_current();
    find(batches_, batch, "batch").batch.draw_from(checked(source));
}

void PluginGeometry::remove(Handle handle) {
    Cause ignored;
    guard(&ignored, [this] { context_.make_current(); });
    feeds_.erase(handle);
    meshes_.erase(handle);
    batches_.erase(handle);
}

} // namespace orrery::renderer
