orrery_add_plugin(animation
    SOURCES animation.cpp blends.cpp ik.cpp keys.cpp kernels.cpp layers.cpp machine.cpp
            matrix.cpp player.cpp poser.cpp prepared_clip.cpp rig.cpp root_motion.cpp tracks.cpp
    LINKS hwy::hwy)
target_include_directories(animation_module PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
orrery_compile_alone(kernels.cpp)
