orrery_add_protocol(value_messages
    ROOT ${PROJECT_SOURCE_DIR}/interfaces/proto FILES orrery/v1/probe.proto orrery/v1/value.proto)

orrery_add_library(protocol
    SOURCES parsed_weight.cpp wire_value.cpp
    PUBLIC orrery_reflection orrery_value_messages)
