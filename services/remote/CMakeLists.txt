# What both ends of the inspection service need, and the client.
orrery_add_protocol(inspector_messages GRPC
    ROOT ${PROJECT_SOURCE_DIR}/interfaces/proto FILES orrery/inspection/v1/inspector.proto
    LINKS orrery_value_messages)

orrery_add_library(remote
    SOURCES address.cpp client.cpp credentials.cpp
    PUBLIC orrery_protocol orrery_inspector_messages
    PRIVATE orrery_kernel)
