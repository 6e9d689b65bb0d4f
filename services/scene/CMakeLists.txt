find_package(tomlplusplus CONFIG REQUIRED)

orrery_add_library(scene
    SOURCES prefab_expansion.cpp scene.cpp scene_files.cpp scene_origins.cpp toml.cpp
            toml_source.cpp toml_survey.cpp value_merge.cpp value_shape.cpp
    PUBLIC orrery_reflection
    PRIVATE orrery_kernel tomlplusplus::tomlplusplus)

# Only an editor needs this.
orrery_add_library(scene_document
    SOURCES scene_blocks.cpp scene_document.cpp scene_document_entities.cpp scene_vocabulary.cpp
            toml_outline.cpp toml_patch.cpp toml_writer.cpp
    PUBLIC orrery_scene
    PRIVATE orrery_kernel)
