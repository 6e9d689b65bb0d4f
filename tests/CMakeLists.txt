find_package(GTest REQUIRED)
include(GoogleTest)

# Modules that only tests load. They lie apart from ours, so that no scene finds them by name.
set(ORRERY_TEST_MODULE_DIR ${PROJECT_BINARY_DIR}/tests/modules)

# gRPC is built without ThreadSanitizer, which takes its hand-overs for races.
add_custom_target(tests_without_grpc)

set(ORRERY_TEST_SECONDS 600)
if(ORRERY_SANITIZE)
    set(ORRERY_TEST_SECONDS 3000)
endif()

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
    set(properties TIMEOUT ${ORRERY_TEST_SECONDS})
    if(NOT "${arg_LINKS};${arg_NEEDS}" MATCHES "orrery(-ctl|-studio|_inspection|_remote)")
        list(APPEND properties LABELS without_grpc)
        add_dependencies(tests_without_grpc ${name}_test)
    endif()
    gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST PROPERTIES ${properties})
endfunction()

orrery_add_subdirectories(. subsystems services hosts examples)
