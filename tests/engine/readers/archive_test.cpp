#include "engine/core/files/archive.hpp"
#include "engine/core/files/files.hpp"
#include "tests/support/harness.hpp"
#include "tests/support/packing.hpp"

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

class ArchiveTest : public QObject {
    Q_OBJECT

    static std::string listing(const std::filesystem::path& file,
                               std::size_t most_bytes = 1 << 20) {
        try {
            std::string text;
            for (const PackedFile& packed : readFiles(file, most_bytes))
                text += packed.name + "=" + packed.text + " ";
            return text;
        } catch (const InputError& error) {
            return error.what();
        }
    }

    static void addKinds() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"a.zip", "a.tar.gz", "a.tar", "folder"})
            QTest::newRow(name) << name;
    }

private slots:
    void filesComeInOrderOfNameWithoutHiddenOnes_data() { addKinds(); }
    void filesComeInOrderOfNameWithoutHiddenOnes() {
        QFETCH(QString, name);
        const Folder folder;
        QCOMPARE(listing(pack(folder, name.toStdString(),
                              {{"day/b", "2"},
                               {"day/.DS_Store", "\xFF"},
                               {"__MACOSX/day/b", "\xFF"},
                               {"día", ""},
                               {"day/a", "\xEF\xBB\xBF!"}})),
                 "day/a=! day/b=2 día= "s);
    }

    void theLimitIsOnTheSumOfTheFiles_data() { addKinds(); }
    void theLimitIsOnTheSumOfTheFiles() {
        QFETCH(QString, name);
        const Folder folder;
        const std::string text(600'000, '1');
        VERIFY_CONTAINS(listing(pack(folder, name.toStdString(), {{"a", text}, {"b", text}})),
                        "unpacks past the limit of 1 MB");
    }

    void aTruncatedArchiveIsRefused() {
        const Folder folder;
        for (const char* name : {"a.zip", "a.tar.gz"}) {
            const std::filesystem::path file = pack(folder, name, {{"a", std::string(9000, '1')}});
            std::filesystem::resize_file(file, std::filesystem::file_size(file) / 2);
            VERIFY_CONTAINS(listing(file), "cannot be unpacked");
        }
    }

    /// 0xE9 is é in Windows-1252.
    void textThatIsNotUtf8IsRefusedWithItsPlace() {
        const Folder folder;
        VERIFY_CONTAINS(listing(pack(folder, "a.zip", {{"t.csv", "id\ncaf\xE9\n"}})),
                        "a.zip/t.csv:2:4: this is not UTF-8 text; save it as UTF-8");
        VERIFY_CONTAINS(listing(pack(folder, "f", {{"t.csv", "i\0d\0"s}})),
                        "t.csv:1:2: this is not");
    }
};

LOTKA_TEST(ArchiveTest)
#include "archive_test.moc"
