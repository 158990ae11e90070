// random-scenarios FOLDER COUNT writes the scenarios of the laws, for the tests in Python.
#include "tests/support/random_scenario.hpp"

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): it ends the test.
    using namespace lotka::test;
    if (argc != 3)
        return 2;
    const Folder folder;
    RandomScenario::writeFiles(folder);
    for (std::size_t seed = 0; seed < std::stoul(argv[2]); ++seed)
        folder.write(std::to_string(seed) + ".yaml", RandomScenario(seed).yaml());
    std::filesystem::copy(folder / "", argv[1]);
}
