# Debian's packages serve its own Python, which need not be the first on PATH.
find_program(ORRERY_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

set(environment
    PYTHONPATH=${PROJECT_SOURCE_DIR}/hosts/python PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
    ORRERY_BIN=$<TARGET_FILE:orrery>)

file(GLOB files CONFIGURE_DEPENDS *_test.py)
foreach(file ${files})
    string(REGEX REPLACE ".*/(.*)_test.py" "Docs.\\1" name ${file})
    add_test(NAME ${name} COMMAND ${ORRERY_TEST_PYTHON} -m pytest -q -p no:cacheprovider ${file})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endforeach()
