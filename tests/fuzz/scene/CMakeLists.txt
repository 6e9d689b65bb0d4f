orrery_add_fuzzer(scene
    SOURCES fuzzer.cpp
    LINKS orrery_engine orrery_scene_document
    NEEDS state_module input_module)
