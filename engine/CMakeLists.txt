find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS context)
find_package(fmt REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
set(LUA_MATH_LIBRARY m) # The compiler finds it. CMake does not look in the sysroot of conda-forge's.
find_package(Lua 5.4 EXACT REQUIRED)
# The versions of utfcpp name their CMake targets differently, but not this header.
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
include_directories(SYSTEM ${UTFCPP_INCLUDE_DIR} ${LUA_INCLUDE_DIR})
# yaml-cpp's target has this name from 0.8.
if(NOT TARGET yaml-cpp::yaml-cpp)
    add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# A library for the folder `name`, which may use only what it links.
function(engine_part name)
    lotka_sources(sources ${name})
    add_library(lotka_${name} STATIC ${sources})
    target_link_libraries(lotka_${name} ${ARGN})
    if(name STREQUAL header_owner)
        target_precompile_headers(lotka_${name} PRIVATE precompiled.hpp)
    else()
        target_precompile_headers(lotka_${name} REUSE_FROM lotka_${header_owner})
    endif()
endfunction()

set(header_owner core)
engine_part(core PUBLIC Boost::headers Boost::context fmt::fmt Threads::Threads PRIVATE ZLIB::ZLIB LibArchive::LibArchive)
engine_part(model PUBLIC lotka_core)
engine_part(lv PUBLIC lotka_core)
engine_part(workload PUBLIC lotka_model PRIVATE yaml-cpp::yaml-cpp pugixml::pugixml nlohmann_json::nlohmann_json)
engine_part(sim PUBLIC lotka_workload)
engine_part(policies PUBLIC lotka_sim lotka_lv PRIVATE ${LUA_LIBRARIES})
set(header_owner scenario) # Clang takes a precompiled header only at the same level of optimisation.
engine_part(scenario PUBLIC lotka_policies)
engine_part(study PUBLIC lotka_scenario)
engine_part(figures PUBLIC lotka_study)
engine_part(io PUBLIC lotka_figures PRIVATE yaml-cpp::yaml-cpp)
engine_part(tune PUBLIC lotka_io)
lotka_optimise_less(1 lotka_scenario lotka_study lotka_figures lotka_io lotka_tune)

set_source_files_properties(io/version.cpp PROPERTIES COMPILE_DEFINITIONS LOTKA_VERSION="${PROJECT_VERSION}")

# One unit, so that the simulator's parts inline into its event loop.
set_target_properties(lotka_sim PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Loading two counters at once stalls just after one of them was stored.
target_compile_options(lotka_sim PRIVATE -fno-tree-slp-vectorize)
# Intel's cores from Skylake to Comet Lake do not cache a decoded jump that crosses a 32-byte boundary.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-Wa,-mbranches-within-32B-boundaries LOTKA_CAN_ALIGN_JUMPS)
if(LOTKA_CAN_ALIGN_JUMPS)
    foreach(part core workload sim)
        target_compile_options(lotka_${part} PRIVATE -Wa,-mbranches-within-32B-boundaries)
    endforeach()
endif()
