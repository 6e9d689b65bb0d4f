# One function for each kind of target in the tree, beside orrery_add_plugin.

# All that a program loads at run time: our modules and the built-in scenes.
add_custom_target(orrery_modules)

# All that a user runs, and no tests.
add_custom_target(orrery_product)

function(orrery_add_subdirectory folder)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endfunction()

# Adds every folder directly below the given ones that has a CMakeLists.txt.
function(orrery_add_subdirectories)
    foreach(parent ${ARGN})
        file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
        foreach(list ${lists})
            cmake_path(GET list PARENT_PATH folder)
            add_subdirectory(${folder})
        endforeach()
    endforeach()
endfunction()

# orrery_add_library(NAME SOURCES ... [PUBLIC ...] [PRIVATE ...])
#
# The static library orrery_NAME. Its headers are included as "NAME/header.hpp", and only targets
# that link it can find them, so the build enforces which layer may use which.
function(orrery_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
    set(target orrery_${name})
    set(include_root ${PROJECT_BINARY_DIR}/include/${name})
    file(MAKE_DIRECTORY ${include_root})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)

    add_library(${target} STATIC ${arg_SOURCES})
    target_include_directories(${target} PUBLIC ${include_root})
    target_link_libraries(${target} PUBLIC Orrery::interfaces ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    target_compile_options(${target} PRIVATE ${ORRERY_WARNINGS})
    # libFuzzer keeps pointers to the counters of what it covers, so it cannot cover a module.
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH layer)
    if(ORRERY_SANITIZE STREQUAL "address" AND layer STREQUAL "${PROJECT_SOURCE_DIR}/services")
        target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    endif()
endfunction()

# Keeps sources out of their target's batches. Highway's need that, as they include themselves once
# for each instruction set; so does one whose object a test links.
function(orrery_compile_alone)
    set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS ${ORRERY_VECTOR_CODE})
endfunction()

# orrery_add_program(NAME SOURCES ... LINKS ...)
#
# A program of a folder in hosts/ is part of the product, and is installed.
function(orrery_add_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LINKS})
    target_link_options(${name} PRIVATE LINKER:--as-needed)
    target_compile_options(${name} PRIVATE ${ORRERY_WARNINGS})
    add_dependencies(${name} orrery_modules)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH layer)
    if(layer STREQUAL "${PROJECT_SOURCE_DIR}/hosts")
        add_dependencies(orrery_product ${name})
        orrery_export(${name})
    endif()
endfunction()
