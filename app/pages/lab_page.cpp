#include "app/pages/page.hpp"
#include "engine/figures/lab_figures.hpp"
#include "engine/policies/lv_choice.hpp"
#include "widgets/controls.hpp"
#include "widgets/figure/figure_view.hpp"
#include "widgets/form/form.hpp"
#include "widgets/qt_text.hpp"

#include <QGridLayout>

#include <fmt/format.h>

namespace lotka {
namespace {

/// The Lotka-Volterra model alone. It opens on the scenario's rates, and can send its own back.
class LabPage : public Page {
public:
    explicit LabPage(Workbench& bench)
        : Page(bench, {tr("LV lab"), "lab", "policies.md"}), session_(bench.session) {
        facts_->setObjectName("lab facts");
        form_->setObjectName("lab form");
        QLabel* title = headingLabel(tr("The system"));
        title->setContentsMargins(12, 10, 12, 0);
        column({title, form_}, side_);
        auto* grid = new QGridLayout;
        grid->addWidget(plane_, 0, 0, 2, 1);
        grid->addWidget(series_, 0, 1);
        grid->addWidget(predictor_, 1, 1);
        QBoxLayout* layout = column({facts_}, this);
        QBoxLayout* above = row({labelled(tr("Start from"), source_), nullptr, send_});
        above->setAlignment(send_, Qt::AlignBottom);
        layout->insertLayout(0, above);
        layout->insertLayout(1, layOutEquations());
        layout->insertLayout(2, grid, 1);
        layout->setContentsMargins(10, 8, 10, 8);
        layout->setSpacing(8);

        connect(source_, &QComboBox::activated, this,
                [this](int index) { take(sources_.at(static_cast<std::size_t>(index))); });
        connect(form_, &Form::edited, this, [this](const Path& path, const Node& value) {
            settings_.set(path, value);
            is_changed_ = true;
            solve();
        });
        connect(plane_, &FigureView::dragged, this, &LabPage::moveStart);
        connect(plane_, &FigureView::dropped, this, [this] {
            held_.reset();
            solve();
        });
        connect(&session_, &Session::runChanged, this, [this] {
            decision_.reset();
            listSources();
        });
        connect(&bench, &Workbench::decisionChosen, this, [this](std::size_t decision) {
            decision_ = decision;
            is_changed_ = false;
            listSources();
        });
        connect(&bench.document, &Document::replaced, this, [this] { is_changed_ = false; });
        connect(&job_, &LatestJob::failed, this, [this](const QString& message) {
            facts_->setText(tr("Not solved: %1.").arg(message));
        });
    }

    std::optional<QWidget*> rightPanel() override { return side_; }
    bool isBusy() const override { return job_.isBusy(); }

protected:
    void showEvent(QShowEvent* /*event*/) override { listSources(); }

private:
    QGridLayout* layOutEquations() {
        auto* lines = new QGridLayout;
        for (int line = 0;
             const QString& words :
             {tr("VMs, P, are the prey: they grow at α, and cloudlets use them up at β."),
              tr("Cloudlets, Q, are the predators: VMs feed them at δ, and they end at γ.")}) {
            QLabel* equation = equations_.at(static_cast<std::size_t>(line)) = plainLabel();
            equation->setObjectName(line == 0 ? "equation of P" : "equation of Q");
            equation->setFont(scaledFont(font(), 1.05, true));
            equation->setWordWrap(false);
            equation->setMinimumWidth(36 * fontMetrics().averageCharWidth());
            lines->addWidget(equation, line, 0);
            lines->addWidget(hintLabel(words), line++, 1);
        }
        lines->setColumnStretch(1, 1);
        lines->setVerticalSpacing(2);
        return lines;
    }

    void showEquations(const Node& rates) {
        const auto rate = [&](const char* key) { return qs(roundedText(rates.number(key))); };
        equations_[0]->setText(
            QString("dP/dt = αP − βPQ = %1 P − %2 PQ").arg(rate("alpha"), rate("beta")));
        equations_[1]->setText(
            QString("dQ/dt = δPQ − γQ = %1 PQ − %2 Q").arg(rate("delta"), rate("gamma")));
    }

    struct StatedPolicy {
        Path path;
        Node settings;
    };

    /// The chosen case's first policy that has rates; empty if none has.
    StatedPolicy policyWithRates() const {
        StatedPolicy found;
        if (session_.run())
            forEachPolicy(*session_.run()->scenario,
                          [&](const Path& path, const PolicyChoice& choice) {
                              if (found.path.empty() && choice.settings.has("alpha") &&
                                  choice.settings.has("gamma"))
                                  found = {path, choice.settings};
                          });
        return found;
    }

    static Node systemOf(const LvChoice& of) {
        Node system = Node::map();
        for (const auto& [key, value] : {std::pair{"alpha", of.alpha},
                                         {"gamma", of.gamma},
                                         {"beta", of.beta},
                                         {"delta", of.delta},
                                         {"p0", of.p},
                                         {"q0", of.q},
                                         {"predict", of.q}})
            system.set({key}, Node::scalar(fmt::format("{:.5g}", std::max(value, 0.001))));
        return system;
    }

    void listSources() {
        if (!isVisible())
            return;
        std::vector<std::string> titles;
        sources_.clear();
        const auto add = [&](std::string title, const LvChoice& system) {
            titles.push_back(std::move(title));
            sources_.push_back(systemOf(system));
        };
        const auto [policy, rates] = policyWithRates();
        if (!policy.empty()) {
            const std::vector<Decision>& decisions = session_.run()->results.decisions;
            if (decision_ && *decision_ < decisions.size() && lvOf(decisions[*decision_]))
                add("The decision at " + roundedText(decisions[*decision_].time_s) + " s",
                    *lvOf(decisions[*decision_]));
            const auto first = std::ranges::find_if(
                decisions, [](const Decision& made) { return lvOf(made) != nullptr; });
            add("The scenario's rates",
                {rates.number("alpha"), rates.numberOr("beta", 1), rates.number("gamma"),
                 rates.numberOr("delta", 1), first == decisions.end() ? 30 : lvOf(*first)->p,
                 first == decisions.end() ? 50 : lvOf(*first)->q});
        }
        add("The paper's case 1: VMs grow", {30, 1, 50, 1, 30, 50});
        add("The paper's case 2: stable", {150, 1, 80, 1, 80, 150});
        add("The paper's case 3: VMs shrink", {120, 1, 30, 1, 60, 80});
        send_->setVisible(!policy.empty());
        setItems(source_, titles,
                 is_changed_ ? static_cast<std::size_t>(std::max(source_->currentIndex(), 0)) : 0);
        if (!is_changed_)
            take(sources_[0]);
    }

    void take(const Node& system) {
        for (const Node& entry : system.children)
            settings_.set({entry.key}, entry);
        solve();
    }

    void send() {
        const auto [policy, before] = policyWithRates();
        const Node rates = withDefaults(labParameter().fields, settings_);
        bench().document.undoStack().beginMacro(tr("Use the lab's rates"));
        for (const char* key : {"alpha", "gamma", "beta", "delta"})
            if (before.numberOr(key, 1) != rates.numberOr(key, 1))
                session_.edit(policy + key, rates[key]);
        bench().document.undoStack().endMacro();
        is_changed_ = false;
        emit bench().pageWanted(tr("Live"));
    }

    void moveStart(Point at) {
        if (!held_)
            held_ = {plane_->frame().x().range, plane_->frame().y().range};
        const auto inside = [](double value, Range range) {
            return Node::scalar(
                fmt::format("{:.4g}", std::clamp(value, 0.01 * range.to, range.to)));
        };
        settings_.set({"p0"}, inside(at.x, held_->first));
        settings_.set({"q0"}, inside(at.y, held_->second));
        is_changed_ = true;
        solve();
    }

    void solve() {
        static const Parameter declaration = labParameter();
        Problems problems;
        Reporter reporter(settings_, "", problems);
        const Node settings = validate(declaration, settings_, {}, reporter);
        form_->show(declaration, settings_, {});
        form_->annotate(problems, {});
        send_->setEnabled(!hasErrors(problems));
        if (hasErrors(problems))
            return;
        showEquations(settings);
        job_.start([this, settings, given = settings_, held = held_](const std::stop_token& stop,
                                                                     const LatestJob::Post& post) {
            LabView view = labView(settings, held, stop);
            for (Figure* figure : {&view.series, &view.plane, &view.predictor})
                figure->declaration =
                    Node::map({{"kind", Node::scalar(figure->name)}, {"lab", given}});
            view.plane.title += ": drag the start";
            post([this, view] {
                series_->setFigure(view.series);
                plane_->setFigure(view.plane);
                predictor_->setFigure(view.predictor);
                facts_->setText(qs(view.facts));
            });
        });
    }

    Session& session_;
    Node settings_ = Node::map();
    bool is_changed_ = false; ///< By the user, so that the scenario's rates no longer replace them.
    Target decision_;
    std::vector<Node> sources_;
    /// The plane's axes, which hold still during a drag.
    std::optional<std::pair<Range, Range>> held_;
    QComboBox* source_ = comboBox("lab source", tr("The system to start from"), 26);
    QPushButton* send_ =
        button(tr("Use these rates in the scenario"), "send rates", [this] { send(); });
    QWidget* side_ = new QWidget;
    Form* form_ = new Form;
    std::array<QLabel*, 2> equations_{};
    QLabel* facts_ = hintLabel();
    FigureView* series_ = new FigureView("lab series");
    FigureView* plane_ = new FigureView("lab plane");
    FigureView* predictor_ = new FigureView("lab predictor");
    LatestJob job_;
};

} // namespace

namespace pages {
Page* labPage(Workbench& bench) {
    return new LabPage(bench);
}
} // namespace pages
} // namespace lotka
