# Each folder here is one fuzzer: fuzzer.cpp, the inputs on which it has failed in findings/, and
# perhaps libFuzzer's dictionary words.dict.

orrery_add_library(fuzz SOURCES fuzz.cpp)
target_compile_definitions(orrery_fuzz PRIVATE ORRERY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_library(libfuzzer_entry OBJECT libfuzzer.cpp)
add_library(replay_entry OBJECT replay.cpp)

# orrery_add_fuzzer(NAME SOURCES ... [LINKS ...] [NEEDS TARGET...])
#
# The program NAME_fuzzer, which replays the seeds and the findings, and under AddressSanitizer
# NAME_libfuzzer too. NEEDS lists the modules that it loads, whose coverage libFuzzer cannot see.
function(orrery_add_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS;NEEDS")
    set(body ${name}_fuzzer_body)
    add_library(${body} OBJECT ${arg_SOURCES})
    target_link_libraries(${body} PUBLIC orrery_fuzz ${arg_LINKS})
    target_include_directories(${body} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_options(${body} PRIVATE ${ORRERY_WARNINGS})

    add_executable(${name}_fuzzer)
    target_link_libraries(${name}_fuzzer PRIVATE ${body} replay_entry)
    add_test(NAME Fuzzer.${name} COMMAND ${name}_fuzzer ${CMAKE_CURRENT_SOURCE_DIR}/findings)
    add_dependencies(${name}_fuzzer ${body} ${arg_NEEDS})

    if(ORRERY_SANITIZE STREQUAL "address")
        target_compile_options(${body} PRIVATE -fsanitize=fuzzer-no-link)
        add_executable(${name}_libfuzzer EXCLUDE_FROM_ALL)
        target_link_libraries(${name}_libfuzzer PRIVATE ${body} libfuzzer_entry)
        target_link_options(${name}_libfuzzer PRIVATE -fsanitize=fuzzer)
        add_dependencies(${name}_libfuzzer ${body} ${arg_NEEDS})
    else()
        target_compile_options(${body} PRIVATE -O0)
    endif()
endfunction()

orrery_add_subdirectories(.)
