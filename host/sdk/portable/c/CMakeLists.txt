# The verifier of @SET@. In your project:
#
#     add_subdirectory(this/folder)
#     target_link_libraries(your_program PRIVATE @PREFIX@)
cmake_minimum_required(VERSION 3.16)
project(@PREFIX@ LANGUAGES C)

# Without a build type nothing would be optimised, which is ten times slower. This holds for this
# folder alone, and your own flags come later and win.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    string(PREPEND CMAKE_C_FLAGS "${CMAKE_C_FLAGS_RELEASE} ")
endif()

add_library(@PREFIX@ mqavr/@PREFIX@.c)
add_library(mqavr::@PREFIX@ ALIAS @PREFIX@)
set_target_properties(@PREFIX@ PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(@PREFIX@ PUBLIC c_std_99)
target_include_directories(@PREFIX@ INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
