orrery_add_test(scene
    SOURCES document_test.cpp limits_test.cpp paths_test.cpp prefab_test.cpp scene_test.cpp
            typed_files_test.cpp
    LINKS orrery_scene_document)
