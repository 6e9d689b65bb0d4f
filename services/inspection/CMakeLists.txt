# With the health service's own description compiled in, reflection can tell a client how to call it.
find_path(ORRERY_GRPC_PROTO_DIR grpc/health/v1/health.proto PATH_SUFFIXES share/grpc-proto REQUIRED)
orrery_add_protocol(health_messages ROOT ${ORRERY_GRPC_PROTO_DIR} FILES grpc/health/v1/health.proto)

orrery_add_library(inspection
    SOURCES catalogue.cpp inspector.cpp mailbox.cpp physics_queries.cpp query.cpp server.cpp
            watch.cpp
    PUBLIC orrery_session
    PRIVATE orrery_remote orrery_verification orrery_health_messages gRPC::grpc++_reflection)
