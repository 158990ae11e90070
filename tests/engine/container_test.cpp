#include "engine/core/fifo.hpp"
#include "engine/core/min_tree.hpp"
#include "engine/core/random.hpp"
#include "engine/core/thin.hpp"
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
