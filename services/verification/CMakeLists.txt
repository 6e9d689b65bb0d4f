orrery_add_library(verification
    SOURCES checks.cpp comparison.cpp crash_report.cpp divergence.cpp filter.cpp gate_worker.cpp
            probe.cpp replay_check.cpp verify.cpp watchdog.cpp worker_link.cpp
    PUBLIC orrery_timeline)

add_library(orrery_clock_skew MODULE clock_skew.c)
target_compile_options(orrery_clock_skew PRIVATE ${ORRERY_WARNINGS})
set_target_properties(orrery_clock_skew PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_dependencies(orrery_modules orrery_clock_skew)
orrery_install(TARGETS orrery_clock_skew LIBRARY DESTINATION lib)
