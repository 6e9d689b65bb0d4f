orrery_add_test(studio SOURCES studio_test.cpp NEEDS orrery orrery-ctl orrery-studio)

# Debian's packages serve its own Python, which need not be the first on PATH.
find_program(ORRERY_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

set(environment
    PYTHONPATH=${PROJECT_SOURCE_DIR}/hosts/python PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
    ORRERY_BIN=$<TARGET_FILE:orrery> ORRERY_TEST_MODULES=${ORRERY_TEST_MODULE_DIR})

file(GLOB files CONFIGURE_DEPENDS *_test.py)
foreach(file ${files})
    string(REGEX REPLACE ".*/(.*)_test.py" "Desk.\\1" name ${file})
    add_test(NAME ${name}
             COMMAND ${ORRERY_TEST_PYTHON} -m pytest -q -p orrery.pytest_plugin -p no:cacheprovider ${file})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT ${ORRERY_TEST_SECONDS})
endforeach()
