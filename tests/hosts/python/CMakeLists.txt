# Debian's packages serve its own Python, which need not be the first on PATH.
find_program(ORRERY_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

set(environment
    PYTHONPATH=${PROJECT_SOURCE_DIR}/hosts/python PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
    ORRERY_BIN=$<TARGET_FILE:orrery> ORRERY_TEST_MODULES=${ORRERY_TEST_MODULE_DIR})

foreach(name client crowd host queries)
    add_test(NAME Python.${name}
             COMMAND ${ORRERY_TEST_PYTHON} -m pytest -q -p orrery.pytest_plugin -p no:cacheprovider
                     ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
    set_tests_properties(Python.${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT ${ORRERY_TEST_SECONDS})
endforeach()
