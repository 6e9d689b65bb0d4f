orrery_add_test(script SOURCES entity_scripts_test.cpp faults_test.cpp limits_test.cpp
                        plugins_test.cpp present_test.cpp vars_test.cpp
                NEEDS orrery)
target_compile_definitions(script_test PRIVATE ORRERY_SCRIPT_DOCS="${PROJECT_SOURCE_DIR}/docs/guides/scripts.md")
