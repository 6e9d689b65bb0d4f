orrery_add_test(ctl SOURCES access_test.cpp physics_verbs_test.cpp prompt_test.cpp terminal.cpp
                swarm_verbs_test.cpp verbs_test.cpp
                NEEDS orrery orrery-ctl)
target_compile_definitions(ctl_test PRIVATE DROP_SCENE="${CMAKE_CURRENT_SOURCE_DIR}/../drop.toml"
                                            TARGETS_SCENE="${CMAKE_CURRENT_SOURCE_DIR}/../targets.toml")
