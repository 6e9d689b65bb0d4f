orrery_add_test(gltf SOURCES corruption_test.cpp deformation_test.cpp gltf_test.cpp)
