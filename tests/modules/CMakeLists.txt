add_custom_target(orrery_test_modules)

function(orrery_add_test_module name source)
    orrery_add_plugin(${name} SOURCES ${source} OUTPUT_DIR ${ORRERY_TEST_MODULE_DIR})
    target_compile_definitions(${name}_module PRIVATE ${ARGN})
    add_dependencies(orrery_test_modules ${name}_module)
endfunction()

orrery_add_test_module(menu menu.cpp)
orrery_add_test_module(tally_maker tally_maker.cpp)
orrery_add_test_module(updraft updraft.c)
orrery_add_test_module(throws_at_start throws_at_start.cpp)

# Modules that the kernel must refuse.
orrery_add_test_module(future_abi refused.c NAME="future_abi" ABI_VERSION=99)
orrery_add_test_module(no_entry refused.c NAME="no_entry" orrery_module=something_else)
target_link_options(no_entry_module PRIVATE LINKER:--undefined-version)
orrery_add_test_module(hen refused.c NAME="hen" PROVIDES="test.hen/1" NEEDS="test.egg/1")
orrery_add_test_module(egg refused.c NAME="egg" PROVIDES="test.egg/1" NEEDS="test.hen/1")
orrery_add_test_module(rival_input refused.c NAME="rival_input" PROVIDES="orrery.input/1")
orrery_add_test_module(gives_up refused.c NAME="gives_up")
orrery_add_test_module(rounds_down refused.c NAME="rounds_down" ROUNDS_DOWN)
target_link_libraries(rounds_down_module PRIVATE m)

foreach(name casts_const_away crashes hidden_counter misbehaves pointer_order stale_cache thread_sum
             undeclared_write wall_clock writes_nan)
    orrery_add_test_module(${name} faulty/${name}.cpp)
endforeach()

add_subdirectory(plain_state)

# Builds of one plugin, for a test to put in each other's place.
foreach(build FIRST FASTER RESHAPED DROPS_FIELD FAILS_TO_START)
    string(TOLOWER ${build} name)
    orrery_add_test_module(hive_${name} hive.cpp ${build})
endforeach()

# As a makefile might build it, with every symbol exported.
add_library(hive_unique MODULE hive.cpp)
target_link_libraries(hive_unique PRIVATE Orrery::interfaces)
target_compile_options(hive_unique PRIVATE -O0)
set_target_properties(hive_unique PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${ORRERY_TEST_MODULE_DIR})
add_dependencies(orrery_test_modules hive_unique)
