find_package(GTest REQUIRED)
include(GoogleTest)

# Modules that only tests load. They lie apart from ours, so that no scene finds them by name.
set(ORRERY_TEST_MODULE_DIR ${PROJECT_BINARY_DIR}/tests/modules)

# orrery_add_test(NAME SOURCES ... [LINKS ...] [NEEDS TARGET...])
#
# The GoogleTest program NAME_test. NEEDS lists the programs and test modules that it runs.
function(orrery_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS;NEEDS")
    orrery_add_program(${name}_test SOURCES ${arg_SOURCES}
                       LINKS orrery_support GTest::gmock_main ${arg_LINKS})
    # Tests spend their time in the optimised modules, and compile in half the time like this.
    target_compile_options(${name}_test PRIVATE -O0)
    target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR})
    if(arg_NEEDS)
        add_dependencies(${name}_test ${arg_NEEDS})
    endif()
    gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
endfunction()

orrery_add_subdirectories(. subsystems services hosts examples)
