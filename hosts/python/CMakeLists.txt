# With the prefix /usr, this is where Debian's Python looks.
orrery_install(DIRECTORY orrery DESTINATION lib/python3/dist-packages PATTERN __pycache__ EXCLUDE)
