#pragma once

#include "engine/core/files/output_folder.hpp"
#include "engine/figures/draw.hpp"

namespace lotka {

struct PaperOptions {
    std::string format = "pdf";
    bool all = false; ///< Adds `everyFigure` to the declared figures.
    bool two_columns = false;
    bool grey = false;
    std::stop_token stop;
    TuningFigure tuning;
};

/// All that goes into a paper. Only the pictures of the figures remain to be painted.
struct PaperFiles {
    std::vector<Figure> figures;
    std::map<std::string, std::string> texts; ///< By file name: data, tables and captions.
    std::size_t tables = 0;
    Problems missing; ///< The declared figures and tables that could not be made, and why.
    std::vector<std::string> undrawn; ///< The names of all figures that could not be made.
};

/// Makes what `tree`, the scenario at `origin`, declares.
PaperFiles makePaperFiles(const StudyData& data, const Node& tree, const Origin& origin,
                          const PaperOptions& options);

/// Adds a figure, with its data and its entry in figures.tex.
void addFigure(PaperFiles& files, Figure figure, const Node& tree, const PaperOptions& options);

/// The files that the declared figures and tables will have.
std::vector<std::string> declaredFiles(const Node& tree, const std::string& format);

/// Claims all the files in `folder`, and writes the texts, which then wait for its `commit`. A
/// picture in another format stays if its data are unchanged. If the folder holds the results of
/// the scenario `ran`, a figure that could not be drawn this time keeps its files and its caption.
void beginWriting(PaperFiles& files, const Node& ran, const std::string& format,
                  OutputFolder& folder);

} // namespace lotka
