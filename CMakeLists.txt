cmake_minimum_required(VERSION 3.25)
project(Lotka VERSION 0.3.0 DESCRIPTION "A workbench for cloud simulation" LANGUAGES CXX)

option(LOTKA_WINDOW "Build the workbench; with OFF only lotka-cli is built, without Qt" ON)
option(LOTKA_TESTS "Build the tests, which need Qt" ${LOTKA_WINDOW})
option(LOTKA_PYTHON "Build the Python package, in python/lotka" OFF)
option(LOTKA_BENCHMARKS "Build the benchmarks" OFF)
option(LOTKA_FUZZERS "Build the fuzzer, which needs Clang" OFF)
option(LOTKA_WERROR "Treat warnings as errors" OFF)
set(LOTKA_PACKAGES "" CACHE STRING "Where ./dev took the libraries from: apt or conda")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Most of a build goes on the same templates in file after file, so files are compiled in batches.
option(CMAKE_UNITY_BUILD "Compile files in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 32)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden) # lets the compiler inline in position-independent code
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
include(GNUInstallDirs)
if(LINUX)
    # The relocatable archive has its libraries there. Unlike the newer RUNPATH, this holds for theirs too.
    set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib/lotka")
    set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
    set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
    add_link_options(LINKER:--disable-new-dtags)
endif()

# Fused multiply-adds would make results depend on the processor.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
                    $<$<BOOL:${LOTKA_WERROR}>:-Werror>)
# GCC 12 reports these falsely inside std::string and std::vector.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-stringop-overflow;-Wno-maybe-uninitialized>")
# It collects garbage less often, which saves a tenth of its time and keeps it near 1.5 GB.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=800000>)
include_directories(${PROJECT_SOURCE_DIR})

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

# Sets `out` to the sources and headers under the given folders.
function(lotka_sources out)
    list(TRANSFORM ARGN APPEND "/*.[ch]pp")
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
    set(${out} ${found} PARENT_SCOPE)
endfunction()

# For code whose time is spent in what it calls: it compiles much sooner, and runs nearly as fast. Never
# use 0: the linker may take that copy of an inline function for the whole program.
function(lotka_optimise_less level)
    foreach(target IN LISTS ARGN)
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O${level}>)
    endforeach()
endfunction()

add_subdirectory(engine)
if(LOTKA_WINDOW)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg)
    add_subdirectory(widgets)
endif()
add_subdirectory(app)
add_subdirectory(resources)
enable_testing()
add_subdirectory(tests)
