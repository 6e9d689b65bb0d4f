# Debian's packages serve its own Python, which need not be the first on PATH.
find_program(ORRERY_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

set(environment PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
    ORRERY_BIN=$<TARGET_FILE:orrery> ORRERY_TEST_MODULES=${ORRERY_TEST_MODULE_DIR})

foreach(name arena ci failures workers)
    add_test(NAME Sweep.${name}
             COMMAND ${ORRERY_TEST_PYTHON} -m pytest -q -p no:cacheprovider
                     ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
    set_tests_properties(Sweep.${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT ${ORRERY_TEST_SECONDS})
endforeach()
