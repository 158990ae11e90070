find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

# The module uses no header of NumPy's, so one build serves every version of that.
lotka_sources(sources .)
Python_add_library(lotka_python MODULE WITH_SOABI ${sources})
target_link_libraries(lotka_python PRIVATE lotka_tune pybind11::headers)
set(package ${PROJECT_BINARY_DIR}/python/lotka)
set_target_properties(lotka_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                                              VISIBILITY_INLINES_HIDDEN ON)

# Links, so that an edit of the package needs no build.
file(GLOB files CONFIGURE_DEPENDS lotka/*.py lotka/*.pyi lotka/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

# pyproject.toml asks for this component alone, and brings the files above itself.
install(TARGETS lotka_python DESTINATION lotka COMPONENT python EXCLUDE_FROM_ALL)
