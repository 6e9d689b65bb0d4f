orrery_add_fuzzer(expression
    SOURCES fuzzer.cpp
    LINKS orrery_engine orrery_scene_document
    NEEDS state_module input_module)
