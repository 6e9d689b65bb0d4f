orrery_add_test(embed
    SOURCES embed_test.cpp from_c.c
    LINKS Orrery::embed
    NEEDS orrery embedding writes_nan_module)
