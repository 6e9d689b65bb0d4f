orrery_add_test(scene SOURCES paths_test.cpp prefab_test.cpp scene_test.cpp)
