pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

orrery_add_protocol(storage_messages
    ROOT ${PROJECT_SOURCE_DIR}/interfaces/proto FILES orrery/storage/v1/storage.proto
    LINKS orrery_value_messages)

orrery_add_library(timeline
    SOURCES history.cpp manifest.cpp opening.cpp record_file.cpp recorder.cpp recording.cpp
            recording_size.cpp sampling.cpp save.cpp stored_command.cpp stored_schema.cpp
            table_hash_log.cpp why.cpp world_capture.cpp world_limits.cpp world_load.cpp
    PUBLIC orrery_engine orrery_protocol orrery_storage_messages
    PRIVATE PkgConfig::xxhash PkgConfig::zstd)
target_compile_definitions(orrery_timeline PRIVATE
    ORRERY_BUILD="Orrery ${PROJECT_VERSION}, ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, $<CONFIG>"
    ORRERY_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}")
