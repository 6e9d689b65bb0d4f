orrery_add_test(swarm SOURCES backends_test.cpp reference.cpp swarm_test.cpp
                LINKS orrery_graphics orrery_timeline hwy::hwy)

# The reference takes its rule from the very object that the module is made of.
target_sources(swarm_test PRIVATE
    "$<FILTER:$<TARGET_OBJECTS:swarm_module>,INCLUDE,/rule_reader>")
