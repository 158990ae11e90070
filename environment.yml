# What Lotka builds with where Debian's packages cannot be had. ./dev installs it in .conda.
name: lotka
channels: [conda-forge, nodefaults]
dependencies:
  - clangxx
  - cmake >=3.25
  - ninja
  - ccache
  - libboost-devel
  - yaml-cpp
  - fmt
  - cli11
  - libarchive
  - utfcpp
  - pugixml
  - nlohmann_json
  - zlib
  - lua 5.4.* # The language of users' scripts, so it does not move.
  - python
  - pybind11
  - numpy
  - pandas
  - pytest
  - qt6-main
  - qt6-charts
  - libgl-devel
  - font-inter
  - font-ttf-dejavu
