#include "physics_queries.hpp"

#include "requests.hpp"

#include "reflection/field_writer.hpp"

#include <orrery/physics.hpp>

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <utility>

namespace orrery {
namespace {

using Numbers = google::protobuf::RepeatedField<double>;
using Hits = std::vector<Hit>;

constexpr float default_cast_distance = 1000;

/// With this, a reply fits gRPC's usual 4 MiB.
constexpr std::size_t most_hit_bytes = std::size_t{3} << 20U;

DVec3 vector_of(std::string_view name, const Numbers& numbers) {
    if (numbers.size() != 3) {
        throw Error(fmt::format("the {} must be 3 numbers, not {}", name, numbers.size()));
    }
    for (const double number : numbers) {
        if (std::isnan(number) || std::abs(number) > std::numeric_limits<float>::max()) {
            throw Error(fmt::format("the {} must be finite and fit a float, not {}", name, number));
        }
    }
    return {numbers[0], numbers[1], numbers[2]};
}

Vec3 direction_of(const Numbers& numbers) {
    const Vec3 direction = narrow(vector_of("direction", numbers));
    if (direction == Vec3{}) {
        throw Error("the direction must not be zero");
    }
    return direction;
}

template <class Query> float distance_of(const Query& query, float usual) {
    const float distance = query.has_distance() ? query.distance() : usual;
    if (!std::isfinite(distance) || distance < 0) {
        throw Error(fmt::format("the distance must be finite and at least 0, not {}", distance));
    }
    return distance;
}

ColliderFilter filter_of(const Engine& engine, const api::ColliderFilter& filter) {
    return {.mask = filter.mask(),
            .flags = filter.sensors() ? std::uint32_t{ORR_FILTER_SENSORS} : 0,
            .ignore = filter.ignore().empty() ? Entity{} : engine.reader().entity(filter.ignore())};
}

/// An edit would start the file's loader, but saves list the modules that run, so a query must not.
std::string loadable_name(const Engine& engine, std::string_view typed) {
    std::string name = engine.kernel().roots.name_for(typed, engine.scene().folder);
    if (!name.empty() && !engine.kernel().resources.has_loader_for(name)) {
        throw Error(fmt::format("no running module loads \"{}\"; start the host with one that "
                                "does, such as --plugin gltf",
                                name));
    }
    return name;
}

/// Its direction and distance are left for the caller.
Probe probe_of(const Engine& engine, const api::ShapeQuery& query) {
    check_count("fields in a shape", query.fields_size());
    Probe probe{.filter = filter_of(engine, query.filter())};
    const ResourceNamer namer = [&](std::string_view typed) {
        return loadable_name(engine, typed);
    };
    FieldWriter writer(engine.reader(), namer);
    for (const api::Assignment& field : query.fields()) {
        const Path path = parse_path(field.path());
        const auto write = [&]<class Component>(Component& component) {
            writer.write(whole_row(schema_of<Component>), reinterpret_cast<std::byte*>(&component),
                         path.steps, value_of(field));
        };
        if (path.entity.empty() && path.table == "collider") {
            write(probe.collider);
        } else if (path.entity.empty() && path.table == "transform") {
            write(probe.transform);
        } else {
            throw Error(
                fmt::format("a shape has only a collider and a transform, not \"{}\"", path.text));
        }
    }
    return probe;
}

Hits none_or_one(const Hit& hit) {
    return hit ? Hits{hit} : Hits{};
}

void describe(World world, Entity entity, std::string& id, std::string& name) {
    id = to_string(entity);
    if (const std::string label = world.label(entity); label != id) {
        name = as_utf8(label);
    }
}

/// Returns the bytes that it added.
std::size_t add_result(World world, const Hits& hits, std::uint32_t limit, api::HitsReply& reply) {
    api::HitsReply::Result& result = *reply.add_results();
    result.set_count(static_cast<std::uint32_t>(hits.size()));
    const std::size_t kept = limit != 0 ? std::min<std::size_t>(limit, hits.size()) : hits.size();
    for (const Hit& hit : std::span(hits).first(kept)) {
        api::ColliderHit& wire = *result.add_hits();
        describe(world, hit.collider, *wire.mutable_collider(), *wire.mutable_collider_name());
        describe(world, hit.body, *wire.mutable_body(), *wire.mutable_body_name());
        for (const double part : {hit.point.x, hit.point.y, hit.point.z}) {
            wire.add_point(part);
        }
        for (const float part : {hit.normal.x, hit.normal.y, hit.normal.z}) {
            wire.add_normal(part);
        }
        wire.set_distance(hit.distance);
    }
    return result.ByteSizeLong();
}

/// Runs `body`. In a batch, an error says which query it is about.
template <class Body> Hits numbering_errors(int index, int count, const Body& body) {
    const auto numbered = [&](const Error& error) {
        return count == 1 ? error.what() : fmt::format("query {}: {}", index, error.what());
    };
    try {
        return body();
    } catch (const Absent& absent) {
        throw Absent(numbered(absent));
    } catch (const Error& error) {
        throw Error(numbered(error));
    }
}

/// `ask` takes the physics and one query, and returns its hits.
template <class Queries, class Ask>
api::HitsReply answer_each(const Engine& engine, const Queries& queries, std::uint32_t limit,
                           const Ask& ask) {
    if (engine.find<orr_physics>() == nullptr) {
        throw Error("no module of this host provides " ORR_PHYSICS_ID ", which queries need");
    }
    check_count("queries", queries.size());

    api::HitsReply reply;
    engine.control().in_scope(ORR_SCOPE_PRESENTATION, [&] {
        const Physics physics(*engine.find<orr_physics>());
        physics.refresh();
        std::size_t bytes = 0;
        for (int i = 0; i < queries.size(); ++i) {
            const Hits hits =
                numbering_errors(i, queries.size(), [&] { return ask(physics, queries[i]); });
            bytes += add_result(engine.world(), hits, limit, reply);
            if (bytes > most_hit_bytes) {
                throw Error(fmt::format("there are too many hits for one reply of {} MiB; set a "
                                        "limit, or ask for less",
                                        most_hit_bytes >> 20U));
            }
        }
    });
    return reply;
}

} // namespace

api::HitsReply ask_physics(const Engine& engine, const api::CastRaysRequest& request) {
    const auto cast = [&](Physics physics, const api::RayQuery& query) {
        const Ray ray{.origin = vector_of("origin", query.origin()),
                      .direction = direction_of(query.direction()),
                      .distance = distance_of(query, default_cast_distance),
                      .filter = filter_of(engine, query.filter())};
        return request.all() ? physics.cast_through(ray) : none_or_one(physics.cast(ray));
    };
    return answer_each(engine, request.rays(), request.limit(), cast);
}

api::HitsReply ask_physics(const Engine& engine, const api::CastShapesRequest& request) {
    const auto cast = [&](Physics physics, const api::ShapeQuery& query) {
        Probe probe = probe_of(engine, query);
        probe.direction = direction_of(query.direction());
        probe.distance = distance_of(query, default_cast_distance);
        return none_or_one(physics.cast(probe));
    };
    return answer_each(engine, request.shapes(), 0, cast);
}

api::HitsReply ask_physics(const Engine& engine, const api::OverlapRequest& request) {
    const auto overlap = [&](Physics physics, const api::ShapeQuery& query) {
        Probe probe = probe_of(engine, query);
        probe.distance = distance_of(query, 0);
        return physics.overlap(probe);
    };
    return answer_each(engine, request.shapes(), request.limit(), overlap);
}

} // namespace orrery
