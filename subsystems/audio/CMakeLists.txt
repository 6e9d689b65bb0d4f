orrery_add_plugin(audio
    SOURCES audio.cpp buffers.cpp clips.cpp device.cpp mixer.cpp one_shots.cpp playheads.cpp
            reverbs.cpp soundscape_reader.cpp voice.cpp walls.cpp
    LINKS OpenAL::OpenAL ${CMAKE_DL_LIBS})
