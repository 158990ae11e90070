find_package(CLI11 REQUIRED)

add_library(lotka_terminal STATIC cli/commands.cpp cli/given_study.cpp cli/inspect.cpp cli/reference.cpp cli/terminal.cpp
            cli/tune.cpp cli/window_commands.cpp)
target_link_libraries(lotka_terminal PUBLIC lotka_io lotka_tune PRIVATE CLI11::CLI11)

add_executable(lotka-cli cli/main.cpp)
target_link_libraries(lotka-cli PRIVATE lotka_terminal)
install(TARGETS lotka-cli)
lotka_optimise_less(g lotka_terminal)

if(LOTKA_PYTHON)
    add_subdirectory(python)
endif()
if(NOT LOTKA_WINDOW)
    return()
endif()

lotka_sources(sources dialogs document pages panels run window)
add_library(lotka_app STATIC ${sources} cli/figures_command.cpp)
file(GLOB_RECURSE resources CONFIGURE_DEPENDS ../resources/*.svg ../resources/*.lua ../resources/*.yaml)
qt_add_resources(lotka_app resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})
target_link_libraries(lotka_app PUBLIC lotka_widgets lotka_terminal PRIVATE Qt6::Svg)
set_target_properties(lotka_app PROPERTIES AUTOMOC ON)

add_executable(lotka main.cpp)
target_link_libraries(lotka PRIVATE lotka_app)
install(TARGETS lotka)

foreach(target lotka_app lotka)
    target_precompile_headers(${target} REUSE_FROM lotka_widgets)
    # A precompiled header serves only under the definitions that it was made with.
    target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:lotka_widgets,COMPILE_DEFINITIONS>)
endforeach()
target_compile_options(lotka PRIVATE -fPIC) # As the header was made, where a program would get -fPIE.
lotka_optimise_less(g lotka_widgets lotka_app lotka)
