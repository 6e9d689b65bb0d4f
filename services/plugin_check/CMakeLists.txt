orrery_add_library(plugin_check
    SOURCES check_plugin.cpp check_worker.cpp hash_checks.cpp library_checks.cpp
            life_checks.cpp made_scene.cpp subject.cpp
    PUBLIC orrery_verification
    PRIVATE orrery_conformance ${CMAKE_DL_LIBS})
