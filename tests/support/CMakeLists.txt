orrery_add_library(support
    SOURCES files.cpp process.cpp test_engine.cpp
    PUBLIC orrery_engine GTest::gmock)
target_compile_definitions(orrery_support PRIVATE
    ORRERY_DEFAULT_SAMPLES="${PROJECT_SOURCE_DIR}/../shared/samples")
