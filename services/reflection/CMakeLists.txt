find_package(nlohmann_json CONFIG REQUIRED)

orrery_add_library(reflection
    SOURCES editor.cpp expression.cpp expression_parser.cpp field_reader.cpp field_step.cpp
            field_writer.cpp json.cpp path.cpp tagged_value.cpp value.cpp
            world_reader.cpp
    PUBLIC fmt::fmt
    PRIVATE nlohmann_json::nlohmann_json)
