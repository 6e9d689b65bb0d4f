target_sources(orrery-bench PRIVATE overlap.cpp physics_benchmark.cpp race.cpp)
target_include_directories(orrery-bench PRIVATE ${PROJECT_SOURCE_DIR})
orrery_add_test(physics_benchmark SOURCES measures_test.cpp overlap.cpp)

# A peer is a library of its own, so that its flags and headers reach no other row.
function(add_physics_peer name)
    add_library(peer_${name} STATIC ${name}.cpp)
    target_include_directories(peer_${name} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_options(peer_${name} PRIVATE ${ORRERY_WARNINGS} ${ORRERY_HOT_CODE})
    target_link_libraries(peer_${name} PRIVATE Orrery::interfaces ${ARGN})
    target_link_libraries(orrery-bench PRIVATE peer_${name})
    string(TOUPPER ORRERY_HAS_${name} flag)
    set_property(SOURCE race.cpp TARGET_DIRECTORY orrery-bench APPEND PROPERTY COMPILE_DEFINITIONS ${flag})
endfunction()

# Unlike pkg_check_modules, this looks again each time, and so finds a Bullet that came later.
find_package(Bullet QUIET)
if(BULLET_FOUND)
    add_physics_peer(bullet ${BULLET_LIBRARIES})
    target_include_directories(peer_bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
endif()

find_package(Jolt CONFIG QUIET PATHS ${ORRERY_PEERS} NO_DEFAULT_PATH)
if(Jolt_FOUND)
    # The package picks defines by our build type, but they must match its own, which has none.
    get_target_property(defines Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
    string(GENEX_STRIP "${defines}" defines)

    # A newer libstdc++ lies beside the library. Linking a copy keeps that off our search path.
    get_target_property(library Jolt::Jolt LOCATION)
    configure_file(${library} libJolt.so COPYONLY)
    set_target_properties(Jolt::Jolt PROPERTIES
        INTERFACE_COMPILE_DEFINITIONS "${defines};NDEBUG"
        IMPORTED_LOCATION_DISTRIBUTION ${CMAKE_CURRENT_BINARY_DIR}/libJolt.so)
    add_physics_peer(jolt Jolt::Jolt)
endif()
