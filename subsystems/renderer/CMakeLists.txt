include(Graphics)
find_package(glm CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)

orrery_add_plugin(renderer
    SOURCES batcher.cpp camera.cpp gl_objects.cpp gpu_model.cpp line_layers.cpp line_pass.cpp
            model_cache.cpp motion.cpp occlusion_pass.cpp pipeline.cpp program.cpp renderer.cpp
            scene_reader.cpp shadow_pass.cpp shapes.cpp sky_pass.cpp surface_pass.cpp
            tone_map_pass.cpp
            kept_batch.cpp kept_mesh.cpp pick_pass.cpp plugin_geometry.cpp poses.cpp rig.cpp
            drawn_boxes.cpp simplify.cpp
    LINKS orrery_glad glm::glm meshoptimizer::meshoptimizer)
target_sources(renderer_module PRIVATE
    blend_order.cpp clusters.cpp gpu_material.cpp lamp_pass.cpp lens.cpp lighting_reader.cpp
    mesh_programs.cpp model_lights.cpp shadow_maps.cpp sky_image.cpp user_shader.cpp)
orrery_embed_shaders(renderer_module shaders)

# Sprites, particles and the HUD.
find_package(Freetype REQUIRED)
find_file(ORRERY_DEFAULT_FONT
    NAMES DejaVuSans.ttf LiberationSans-Regular.ttf NotoSans-Regular.ttf
    PATHS /usr/share/fonts /usr/share/fonts/truetype
    PATH_SUFFIXES dejavu dejavu-sans-fonts liberation noto TTF
    DOC "The font that is built into the renderer" NO_DEFAULT_PATH)
if(NOT EXISTS "${ORRERY_DEFAULT_FONT}")
    message(FATAL_ERROR "The renderer needs a font to build in. Install fonts-dejavu-core, or "
                        "pass -DORRERY_DEFAULT_FONT=FILE.ttf")
endif()
if(ORRERY_DEFAULT_FONT MATCHES "DejaVu")
    orrery_install(FILES /usr/share/doc/fonts-dejavu-core/copyright OPTIONAL
                   DESTINATION share/doc/orrery RENAME copyright-of-the-font)
endif()
target_sources(renderer_module PRIVATE
    card_pass.cpp default_font.cpp font.cpp hud_pass.cpp image_cache.cpp overlay_reader.cpp
    particles.cpp quad_batch.cpp)
target_link_libraries(renderer_module PRIVATE Freetype::Freetype)
set_source_files_properties(default_font.cpp PROPERTIES
    COMPILE_DEFINITIONS ORRERY_DEFAULT_FONT="${ORRERY_DEFAULT_FONT}"
    OBJECT_DEPENDS ${ORRERY_DEFAULT_FONT})
