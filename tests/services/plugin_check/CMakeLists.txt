# add_flawed_module(NAME [DEFINITION...])
function(add_flawed_module name)
    orrery_add_plugin(${name} SOURCES flawed.c LINKS m OUTPUT_DIR ${ORRERY_TEST_MODULE_DIR})
    target_compile_definitions(${name}_module PRIVATE NAME="${name}" ${ARGN})
    add_dependencies(orrery_flawed_modules ${name}_module)
endfunction()

add_custom_target(orrery_flawed_modules)
add_flawed_module(tallies)
add_flawed_module(tallies_in_doubles COUNT_TYPE=ORR_TYPE_F64)
add_flawed_module(needs_oracle NEEDS="test.oracle/1")
add_flawed_module(unversioned_need NEEDS="test.oracle")
add_flawed_module(inexact_sine IMPORTS_SIN KIND=ORR_MODULE_INEXACT)
foreach(name deaf_input exits hangs imports_sin leaks_a_file leaks_memory links_absent rounds_up
             shares_a_global)
    string(TOUPPER ${name} flaw)
    add_flawed_module(${name} ${flaw})
endforeach()
add_flawed_module(pinned)
target_link_options(pinned_module PRIVATE LINKER:-z,nodelete)

# It has no version script. It is also the library that links_absent has no way to find.
add_library(exports_more SHARED flawed.c)
target_link_libraries(exports_more PRIVATE Orrery::interfaces)
target_compile_definitions(exports_more PRIVATE NAME="exports_more" EXPORTS_MORE)
set_target_properties(exports_more PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${ORRERY_TEST_MODULE_DIR})
target_link_libraries(links_absent_module PRIVATE exports_more)
set_target_properties(links_absent_module PROPERTIES SKIP_BUILD_RPATH ON)

orrery_add_test(plugin_check SOURCES plugin_check_test.cpp
                NEEDS orrery orrery_test_modules orrery_flawed_modules)
