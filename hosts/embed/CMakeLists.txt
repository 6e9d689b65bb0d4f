add_library(orrery_embed SHARED embedded.cpp exports.cpp options.cpp)
orrery_export(orrery_embed AS embed)
add_dependencies(orrery_embed orrery_modules)
add_dependencies(orrery_product orrery_embed)

target_link_libraries(orrery_embed PUBLIC Orrery::interfaces PRIVATE orrery_netplay orrery_timeline)
target_compile_definitions(orrery_embed PRIVATE ORRERY_VERSION="${PROJECT_VERSION}")
target_compile_options(orrery_embed PRIVATE ${ORRERY_WARNINGS})

# Neither oneTBB's threads nor the registry of Protocol Buffers survive an unloading.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(orrery_embed PRIVATE
    LINKER:--version-script=${exports} LINKER:--as-needed LINKER:-z,nodelete)

# It finds the modules and the built-in scenes from where it lies, one folder below the prefix.
set_target_properties(orrery_embed PROPERTIES
    OUTPUT_NAME orrery VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib LINK_DEPENDS ${exports})
