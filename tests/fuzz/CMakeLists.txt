# Each folder here is one fuzzer: fuzzer.cpp, the inputs on which it has failed in findings/, and
# perhaps libFuzzer's dictionary words.dict.

orrery_add_library(fuzz SOURCES fuzz.cpp)
target_compile_definitions(orrery_fuzz PRIVATE ORRERY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_library(libfuzzer_entry OBJECT libfuzzer.cpp)
add_library(replay_entry OBJECT replay.cpp)

# orrery_add_fuzzer(NAME SOURCES ... [LINKS ...] [NEEDS TARGET...])
#
# The program NAME_fuzzer. NEEDS lists the modules that it loads, whose coverage libFuzzer cannot see.
function(orrery_add_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS;NEEDS")
    set(target ${name}_fuzzer)
    add_executable(${target} ${arg_SOURCES})
    target_link_libraries(${target} PRIVATE orrery_fuzz ${arg_LINKS})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_options(${target} PRIVATE ${ORRERY_WARNINGS})
    if(arg_NEEDS)
        add_dependencies(${target} ${arg_NEEDS})
    endif()

    if(ORRERY_SANITIZE STREQUAL "fuzz")
        target_link_libraries(${target} PRIVATE libfuzzer_entry)
        target_compile_options(${target} PRIVATE -fsanitize=fuzzer)
        target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    else()
        target_link_libraries(${target} PRIVATE replay_entry)
        target_compile_options(${target} PRIVATE -O0)
        add_test(NAME Fuzzer.${name} COMMAND ${target} ${CMAKE_CURRENT_SOURCE_DIR}/findings)
    endif()
endfunction()

orrery_add_subdirectories(.)
