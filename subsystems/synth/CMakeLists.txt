orrery_add_plugin(synth SOURCES layer.cpp synth.cpp)
