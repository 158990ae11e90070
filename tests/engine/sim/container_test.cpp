#include "engine/core/containers/fifo.hpp"
#include "engine/core/containers/min_tree.hpp"
#include "engine/core/containers/thin.hpp"
#include "engine/core/random.hpp"
#include "engine/sim/meters/cloudlets/tally.hpp"
#include "engine/sim/state/waiting_line.hpp"
#include "engine/workload/column.hpp"
#include "tests/support/harness.hpp"

using namespace lotka;

/// The event loop's containers, each against a plain vector under seeded changes.
class ContainerTest : public QObject {
    Q_OBJECT

private slots:
    void fifo() {
        Random random(1, 0, "fifo");
        Fifo<int> queue;
        std::vector<int> plain;
        for (int step = 0; step < 5000; ++step) {
            if (plain.empty() || random.uniform() < (step % 1000 < 500 ? 0.7 : 0.3)) {
                queue.push(plain.emplace_back(step));
            } else {
                const std::size_t position = random.below(2) * random.below(plain.size());
                QCOMPARE(position == 0 ? queue.take() : queue.take(position), plain[position]);
                plain.erase(plain.begin() + static_cast<std::ptrdiff_t>(position));
            }
            QVERIFY(std::ranges::equal(queue.items(), plain));
        }
    }

    void aLineByWidthKeepsItsOrder() {
        Random random(1, 0, "line");
        WaitingLine line;
        std::vector<CloudletId> plain;
        const auto pesOf = [](CloudletId cloudlet) {
            return static_cast<int>(cloudlet * cloudlet % 7) + 1;
        };
        for (CloudletId step = 0; step < 5000; ++step) {
            if (plain.empty() || random.uniform() < (step % 500 < 200 ? 0.7 : 0.2)) {
                line.pushByWidth(plain.emplace_back(step), pesOf(step));
            } else if (random.below(4) == 0) {
                const CloudletId leaving = random.pick(plain);
                QVERIFY(line.remove(leaving, pesOf(leaving)));
                QVERIFY(!line.remove(leaving, pesOf(leaving)));
                std::erase(plain, leaving);
            } else {
                const auto free_pes = static_cast<int>(random.below(7));
                const auto first = std::ranges::find_if(
                    plain, [&](CloudletId cloudlet) { return pesOf(cloudlet) <= free_pes; });
                const CloudletId expected = first == plain.end() ? no_cloudlet : *first;
                QCOMPARE(line.takeFitting(free_pes).value_or(no_cloudlet), expected);
                std::erase(plain, expected);
            }
            QCOMPARE(line.size(), plain.size());
            QCOMPARE(line.empty(), plain.empty());
            QVERIFY(plain.empty() ||
                    (line.back() == plain.back() && line.front() == plain.front()));
            QVERIFY(std::ranges::equal(line.items(), plain));
        }
    }

    void minTree() {
        Random random(1, 0, "tree");
        MinTree tree;
        std::vector<double> plain(70, infinity);
        for (std::size_t step = 0; step < 5000; ++step) {
            const std::size_t index = random.below(std::min(step + 1, plain.size()));
            tree.set(index, plain[index] = random.below(3) > 0
                                               ? infinity
                                               : random.pick(std::vector{-2.5, -1.0, -0.0, 0.0,
                                                                         1e-300, 3.0, 7.0, 1e15}));
            QCOMPARE(tree.leastIndex(), std::ranges::min_element(plain) - plain.begin());
            QVERIFY(tree.least() == std::ranges::min(plain));
            QCOMPARE(tree.firstAtMost(0).value_or(plain.size()),
                     std::ranges::find_if(plain, [](double key) { return key <= 0; }) -
                         plain.begin());
        }
    }

    void aTailGivesExactPercentiles() {
        Random random(1, 0, "tail");
        for (int trial = 0; trial < 40; ++trial) {
            std::vector<double> plain(1 + random.below(trial < 20 ? 300 : 30'000));
            std::ranges::generate(
                plain, [&] { return std::floor(random.exponential(trial % 2 == 0 ? 3 : 1e9)); });
            if (trial % 5 == 0)
                std::ranges::sort(plain);
            Tail tail(plain.size());
            for (const double value : plain)
                tail.add(value);
            std::ranges::sort(plain);
            for (const std::size_t percent : {95U, 99U})
                QCOMPARE(tail.percentile(percent), plain[(plain.size() * percent + 99) / 100 - 1]);
        }
    }

    void column() {
        for (std::size_t seed = 0; seed < 200; ++seed) {
            Random random(seed, 0, "column");
            Column<std::size_t> values;
            std::vector<std::size_t> plain;
            for (int step = 0; step < 5; ++step) {
                const std::vector more(random.below(3), random.below(2));
                if (const std::size_t way = random.below(4); way == 0)
                    values.append(more);
                else
                    values.append(more.empty() ? 9 : more[0], more.size());
                plain.insert(plain.end(), more.begin(), more.end());
                if (!plain.empty() && random.below(6) == 0)
                    values.set(0, plain[0] = 5);
                QCOMPARE(values.size(), plain.size());
                for (std::size_t i = 0; i < plain.size(); ++i)
                    QCOMPARE(values[i], plain[i]);
            }
        }
    }

    void thinningKeepsEvenSteps() {
        for (const std::size_t most : {4U, 5U}) {
            Thinner thinner(most);
            std::vector<std::size_t> kept;
            for (std::size_t i = 0; i < 30; ++i)
                thinner.offer(kept, i, [&] { return i; });
            QCOMPARE(kept, (std::vector<std::size_t>{0, 8, 16, 24}));
        }
    }
};

LOTKA_TEST(ContainerTest)
#include "container_test.moc"
