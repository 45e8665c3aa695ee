# mqavr for @SET@ on the @CHIP@, compiled from the sources in mqavr/. In your project:
#
#     add_subdirectory(this/folder)
#     target_link_libraries(your_firmware PRIVATE mqavr)
#
# The target brings the header, the chip's options and the linker's checks with it.
cmake_minimum_required(VERSION 3.16)

# By itself, this folder builds the library with the avr-gcc on the PATH.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR AND NOT CMAKE_TOOLCHAIN_FILE)
    set(CMAKE_SYSTEM_NAME Generic)
    set(CMAKE_C_COMPILER avr-gcc CACHE STRING "")
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
endif()
project(mqavr LANGUAGES C ASM)

set(MQAVR_DIR ${CMAKE_CURRENT_SOURCE_DIR}/)
set(MQAVR_CHIP_FLAGS @CHIP_FLAGS@)
set(MQAVR_STARTUP @STARTUP@)
set(MQAVR_SOURCES
    @SOURCES@
)
list(TRANSFORM MQAVR_SOURCES PREPEND ${MQAVR_DIR}mqavr/)

add_library(mqavr STATIC ${MQAVR_SOURCES})
add_library(mqavr::mqavr ALIAS mqavr)
target_include_directories(mqavr INTERFACE ${MQAVR_DIR})
target_sources(mqavr INTERFACE ${MQAVR_STARTUP})
target_compile_options(mqavr PUBLIC ${MQAVR_CHIP_FLAGS} PRIVATE @CODE_FLAGS@)
target_link_options(mqavr INTERFACE ${MQAVR_CHIP_FLAGS} @LDFLAGS@)
# The checks must come after the archive.
target_link_libraries(mqavr INTERFACE ${MQAVR_DIR}mqavr.ld)
