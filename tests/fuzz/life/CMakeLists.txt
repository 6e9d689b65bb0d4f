set(life ${PROJECT_SOURCE_DIR}/examples/life)
orrery_add_fuzzer(life SOURCES fuzzer.cpp ${life}/pattern.cpp ${life}/rule.cpp)
