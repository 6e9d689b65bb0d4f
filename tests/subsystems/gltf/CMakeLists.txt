orrery_add_test(gltf SOURCES gltf_test.cpp)
