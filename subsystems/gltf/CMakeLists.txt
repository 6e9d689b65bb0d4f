find_package(TinyGLTF CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

orrery_add_plugin(gltf
    SOURCES accessors.cpp document.cpp gltf.cpp materials.cpp meshes.cpp nodes.cpp
    LINKS TinyGLTF::TinyGLTF PkgConfig::stb glm::glm)
