find_package(Boost 1.74 REQUIRED)

orrery_add_test(image SOURCES image_test.cpp LINKS Boost::headers)
