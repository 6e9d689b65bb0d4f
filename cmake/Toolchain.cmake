# How the project compiles and where its outputs go.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# Plugins hold the hot loops and raise this to -O3; everything else compiles sooner without it.
foreach(language C CXX)
    string(REPLACE "-O3" "-O2" CMAKE_${language}_FLAGS_RELEASE "${CMAKE_${language}_FLAGS_RELEASE}")
endforeach()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Most of a source's time goes on its headers, so a target's sources are compiled in batches, in a
# third of the time. A name that is local to a file must therefore be unique within its target.
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

# A batch includes its sources by their full paths. Without those in __FILE__, a program says
# nothing of where it was built, and every clone shares one compiler cache.
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)

# Every target made from here on has this property, and no target of another project has.
if(PROJECT_IS_TOP_LEVEL)
    define_property(TARGET PROPERTY ORRERY_OWN INHERITED)
    set_property(DIRECTORY PROPERTY ORRERY_OWN ON)
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(ORRERY_MODULE_DIR ${PROJECT_BINARY_DIR}/lib/orrery)
set(ORRERY_SHARE_DIR ${PROJECT_BINARY_DIR}/share/orrery)

find_program(ORRERY_CCACHE ccache)
if(ORRERY_CCACHE)
    set(CMAKE_C_COMPILER_LAUNCHER ${ORRERY_CCACHE})
    set(CMAKE_CXX_COMPILER_LAUNCHER ${ORRERY_CCACHE})
endif()

# Every field of an aggregate has a default, so leaving some out of an initialiser is no mistake.
set(ORRERY_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # It takes a source in a batch for a header, where a file-local type would be a mistake.
    list(APPEND ORRERY_WARNINGS $<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 reports overlapping copies inside std::string's operator+ (its bug 105329).
    list(APPEND ORRERY_WARNINGS -Wno-restrict)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # libstdc++ 12 calls a function that it has itself deprecated from std::stable_sort.
    list(APPEND ORRERY_WARNINGS -Wno-deprecated-declarations)
endif()
if(ORRERY_WERROR)
    list(APPEND ORRERY_WARNINGS -Werror)
endif()
