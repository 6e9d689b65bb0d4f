include(Graphics)
find_package(glm CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)

orrery_add_plugin(renderer
    SOURCES batcher.cpp camera.cpp gl_objects.cpp gpu_model.cpp line_layers.cpp line_pass.cpp
            model_cache.cpp motion.cpp occlusion_pass.cpp pipeline.cpp program.cpp renderer.cpp
            scene_reader.cpp shadow_pass.cpp shapes.cpp sky_pass.cpp surface_pass.cpp
            tone_map_pass.cpp
            pick_pass.cpp poses.cpp rig.cpp simplify.cpp
    LINKS orrery_glad glm::glm meshoptimizer::meshoptimizer)
target_sources(renderer_module PRIVATE
    blend_order.cpp clusters.cpp gpu_material.cpp lamp_pass.cpp lens.cpp lighting_reader.cpp
    mesh_programs.cpp model_lights.cpp shadow_maps.cpp sky_image.cpp user_shader.cpp)
orrery_embed_shaders(renderer_module shaders)
