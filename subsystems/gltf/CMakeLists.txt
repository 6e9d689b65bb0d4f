find_package(TinyGLTF CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

orrery_add_plugin(gltf
    SOURCES accessors.cpp cameras_and_lights.cpp clips.cpp document.cpp draco.cpp gltf.cpp
            images.cpp import.cpp influences.cpp materials.cpp meshes.cpp nodes.cpp placements.cpp
            screening.cpp
    LINKS TinyGLTF::TinyGLTF PkgConfig::draco PkgConfig::stb glm::glm nlohmann_json::nlohmann_json)
