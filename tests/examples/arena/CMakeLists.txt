# Debian's packages serve its own Python, which need not be the first on PATH.
find_program(ORRERY_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

set(environment
    PYTHONPATH=${PROJECT_SOURCE_DIR}/hosts/python PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
    ORRERY_BIN=$<TARGET_FILE:orrery>)

foreach(name rules hosts first_game)
    add_test(NAME Arena.${name}
             COMMAND ${ORRERY_TEST_PYTHON} -m pytest -q -p orrery.pytest_plugin -p no:cacheprovider
                     ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
    set_tests_properties(Arena.${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT ${ORRERY_TEST_SECONDS})
endforeach()
