orrery_add_test(animation SOURCES controls_test.cpp playback_test.cpp poses_test.cpp puppet.cpp
                LINKS hwy::hwy)
