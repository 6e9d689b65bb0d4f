orrery_add_plugin(glsl SOURCES glsl.cpp)
