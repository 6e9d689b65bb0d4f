find_program(ORRERY_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

# Each file is one test here, as its cases share an installation or a build.
file(GLOB files CONFIGURE_DEPENDS *_test.py)
foreach(file ${files})
    string(REGEX REPLACE ".*/(.*)_test.py" "Sdk.\\1" name ${file})
    add_test(NAME ${name} COMMAND ${ORRERY_TEST_PYTHON} -m pytest -q -p no:cacheprovider ${file})
    set_tests_properties(${name} PROPERTIES TIMEOUT ${ORRERY_TEST_SECONDS}
        ENVIRONMENT "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1;ORRERY_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
