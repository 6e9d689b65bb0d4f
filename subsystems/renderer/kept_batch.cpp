#include "kept_batch.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>
#include <string>

namespace orrery::renderer {
namespace {

constexpr std::size_t run_length = 1024;

/// They fill one gibibyte.
constexpr std::uint32_t most_instances = 1U << 24U;

template <std::size_t Count> bool all_finite(std::span<const float, Count> values) {
    return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

bool is_finite(const orr_instance& instance) {
    return all_finite(std::span(instance.rows)) && all_finite(std::span(instance.color));
}

void check_buffer(const Gl& gl, GLuint buffer, std::uint64_t offset, std::uint64_t bytes) {
    if (gl.IsBuffer(buffer) == GL_FALSE) {
        throw Error(std::to_string(buffer) + " is not the name of an OpenGL buffer");
    }
    GLint64 size = 0;
    gl.GetNamedBufferParameteri64v(buffer, GL_BUFFER_SIZE, &size);
    const auto room = static_cast<std::uint64_t>(size);
    if (offset % 4 != 0) {
        throw Error("an offset in a batch's buffer must be a multiple of four");
    }
    if (offset > room || bytes > room - offset) {
        throw Error("a batch needs " + std::to_string(bytes) + " bytes from offset " +
                    std::to_string(offset) + " of a buffer that has " + std::to_string(room));
    }
}

} // namespace

KeptBatch::KeptBatch(const Gl& gl, std::uint32_t capacity)
    : gl_(&gl), capacity_(capacity), buffer_(make_buffer(gl)) {
    if (capacity > most_instances) {
        throw Error("a batch holds at most " + std::to_string(most_instances) + " instances, not " +
                    std::to_string(capacity));
    }
    gl.NamedBufferData(buffer_, static_cast<GLsizeiptr>(capacity * sizeof(orr_instance)), nullptr,
                       GL_DYNAMIC_DRAW);
    gl.ClearNamedBufferData(buffer_, GL_RGBA32F, GL_RGBA, GL_FLOAT, nullptr);
}

void KeptBatch::write(std::uint32_t first, std::span<const orr_instance> instances) {
    const std::size_t end = first + instances.size();
    if (end > capacity_) {
        throw Error("instances " + std::to_string(first) + " to " + std::to_string(end) +
                    " do not fit a batch of " + std::to_string(capacity_));
    }
    if (const auto bad = std::ranges::find_if_not(instances, is_finite); bad != instances.end()) {
        throw Error("instance " + std::to_string(first + (bad - instances.begin())) +
                    " has a number that is not finite");
    }

    copy_.resize(std::max(copy_.size(), end));
    runs_.resize((copy_.size() + run_length - 1) / run_length);
    std::ranges::copy(instances, copy_.begin() + first);
    for (std::size_t run = first / run_length; run * run_length < end; ++run) {
        runs_[run].reset();
    }
    gl_->NamedBufferSubData(buffer_, static_cast<GLintptr>(first * sizeof(orr_instance)),
                            static_cast<GLsizeiptr>(instances.size_bytes()), instances.data());
}

void KeptBatch::show(const orr_batch_showing& showing) {
    if (!std::ranges::all_of(showing.origin, [](double value) { return std::isfinite(value); })) {
        throw Error("a batch's origin must be finite");
    }
    check_room(showing.count, source_);
    showing_ = showing;
}

void KeptBatch::draw_from(const orr_gl_instance_source& source) {
    if (!all_finite(std::span(source.bounds.min)) || !all_finite(std::span(source.bounds.max))) {
        throw Error("a batch's bounds must be finite");
    }
    check_room(showing_.count, source);
    source_ = source;
}

void KeptBatch::check_room(std::uint32_t count,
                           const std::optional<orr_gl_instance_source>& source) const {
    if (source) {
        check_buffer(*gl_, source->buffer, source->offset, count * sizeof(orr_instance));
        if (source->count_buffer != 0) {
            check_buffer(*gl_, source->count_buffer, source->count_offset, sizeof(GLuint));
        }
    } else if (count > capacity_) {
        throw Error("a batch of " + std::to_string(capacity_) + " cannot show " +
                    std::to_string(count) + " instances");
    }
}

std::optional<Crowd> KeptBatch::crowd(const GpuModel& model, orr_geometry_handle handle) {
    if (showing_.count == 0) {
        return std::nullopt;
    }
    check_room(showing_.count, source_);
    const Extent extent =
        source_ ? Extent{glm::make_vec3(source_->bounds.min), glm::make_vec3(source_->bounds.max)}
                : extent_of_shown(model.bounds);
    if (extent.empty()) {
        return std::nullopt;
    }

    const glm::dvec3 origin = glm::make_vec3(showing_.origin);
    const auto source = source_.value_or(orr_gl_instance_source{.buffer = buffer_});
    return Crowd{.model = &model,
                 .handle = handle,
                 .entity = from_abi(showing_.entity),
                 .origin = origin,
                 .bounds = {origin + extent.box().centre, extent.box().half_extents},
                 .buffer = source.buffer,
                 .offset = source.offset,
                 .count = showing_.count,
                 .count_buffer = source.count_buffer,
                 .count_offset = source.count_offset};
}

Extent KeptBatch::extent_of_shown(const Box& mesh) {
    if (mesh.centre != mesh_bounds_.centre || mesh.half_extents != mesh_bounds_.half_extents) {
        mesh_bounds_ = mesh;
        std::ranges::fill(runs_, std::nullopt);
    }

    const std::size_t end = std::min<std::size_t>(showing_.count, copy_.size());
    Extent all = extent_of(end / run_length * run_length, end);
    for (std::size_t run = 0; run < end / run_length; ++run) {
        std::optional<Extent>& known = runs_[run];
        if (!known) {
            known = extent_of(run * run_length, (run + 1) * run_length);
        }
        all = {glm::min(all.low, known->low), glm::max(all.high, known->high)};
    }
    return all;
}

Extent KeptBatch::extent_of(std::size_t first, std::size_t end) const {
    Extent extent;
    for (const orr_instance& instance : std::span(copy_).subspan(first, end - first)) {
        const glm::mat4 matrix(glm::transpose(glm::make_mat3x4(instance.rows)));
        if (largest_scale(matrix) > 0) {
            extent.add_aligned(mesh_bounds_.moved(matrix));
        }
    }
    return extent;
}

} // namespace orrery::renderer
