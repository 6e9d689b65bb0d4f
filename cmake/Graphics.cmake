# What a target needs to draw with OpenGL.
include_guard(GLOBAL)

# orrery_glad holds OpenGL's functions in a struct for each context, and has no globals.
find_program(ORRERY_GLAD glad REQUIRED)
set(glad_dir ${PROJECT_BINARY_DIR}/generated/glad)
add_custom_command(
    OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/include/glad/gl.h
    COMMAND ${ORRERY_GLAD} --quiet --reproducible --api gl:core=4.5
            --extensions GL_EXT_texture_filter_anisotropic --out-path ${glad_dir} c --mx
    COMMENT "Generating the OpenGL loader")
add_library(orrery_glad STATIC ${glad_dir}/src/gl.c)
target_include_directories(orrery_glad SYSTEM PUBLIC ${glad_dir}/include)
set_target_properties(orrery_glad PROPERTIES C_VISIBILITY_PRESET hidden)

# orrery_embed_shaders(TARGET FOLDER)
#
# Writes "generated/shaders.inc" for the target: `ShaderFile{"NAME", "TEXT"},` for each file.
function(orrery_embed_shaders target folder)
    file(GLOB shaders CONFIGURE_DEPENDS ${folder}/*)
    set(entries "")
    foreach(shader ${shaders})
        cmake_path(GET shader FILENAME name)
        file(READ ${shader} text)
        string(APPEND entries "ShaderFile{\"${name}\", R\"glsl(${text})glsl\"},\n")
    endforeach()
    file(CONFIGURE OUTPUT generated/shaders.inc CONTENT "@entries@" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
