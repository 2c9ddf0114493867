#include <gmock/gmock.h>
#include <zlib.h>

#include <cfenv>
#include <clocale>
#include <map>
#include <random>
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "impl/numerics/arithmetic.hpp"
#include "io/scratch.hpp"
#include "reprosparse/io.hpp"

namespace reprosparse::io {
namespace {

using impl::bits_of;
using test::error_of;
using testing::ElementsAre;
using testing::HasSubstr;
using Complex = std::complex<double>;

std::string banner(const std::string& kind) { return "%%MatrixMarket " + kind + "\n"; }
std::string general(const std::string& rest) {
  return banner("matrix coordinate real general") + rest;
}

/// Longer than several of the reader's blocks: entry k of one row is k.
std::string long_file(int entries, const std::string& line_end) {
  std::string text = general("1 " + std::to_string(entries) + " " + std::to_string(entries));
  for (int k = 1; k <= entries; ++k) {
    text += line_end + "1 " + std::to_string(k) + " " + std::to_string(k);
  }
  return text;
}

class Reading : public test::Scratch {
 protected:
  template <class Scalar = double>
  SparseMatrix<Scalar> sparse(const std::string& text) const {
    return read_sparse<Scalar>(file(text));
  }

  template <class Scalar = double>
  std::vector<Scalar> dense(const std::string& text) const {
    return read_dense<Scalar>(file(text)).values;
  }

  template <class Real = double>
  std::uint64_t bits(const std::string& word) const {
    return bits_of(sparse<Real>(general("1 1 1\n1 1 " + word)).values.at(0));
  }

  /// The error's message, after the file's name.
  std::string refusal(const std::string& text) const {
    const std::string message = error_of([&] { sparse<Complex>(text); });
    return message.rfind(path("a.mtx"), 0) == 0 ? message.substr(path("a.mtx").size()) : message;
  }

  std::string gzipped(const std::string& text) const {
    gzFile stream = gzopen(path("z").c_str(), "wb");
    gzfwrite(text.data(), 1, text.size(), stream);
    gzclose(stream);
    return contents(path("z"));
  }
};

TEST_F(Reading, SortsRowsAndKeepsStoredZeros) {
  const auto a = sparse(general("4 3 4\n3 3 5\n1 2 0\n3 1 7\n1 1 9\n"));
  EXPECT_EQ(std::pair(a.rows, a.cols), std::pair(std::int64_t{4}, std::int64_t{3}));
  EXPECT_THAT(a.offsets, ElementsAre(0, 2, 2, 4, 4));
  EXPECT_THAT(a.columns, ElementsAre(0, 1, 0, 2));
  EXPECT_THAT(a.values, ElementsAre(9, 0, 7, 5));
}

TEST_F(Reading, AddsDuplicatesInInputOrderInRowsOfAnyLength) {
  std::mt19937_64 random(1);
  for (const int entries : {20, 90, 5000}) {
    std::string text = general("2 70000 " + std::to_string(entries) + "\n");
    std::map<std::pair<std::uint64_t, std::uint64_t>, double> sums;
    for (int k = 0; k < entries; ++k) {
      const std::pair place(1 + random() % 2, 1 + random() % 7 * 11111);
      const std::uint64_t value = random() >> (random() % 20);
      sums[place] += static_cast<double>(value);
      text += std::to_string(place.first) + " " + std::to_string(place.second) + " " +
              std::to_string(value) + "\n";
    }
    const auto a = sparse(text);
    ASSERT_EQ(a.values.size(), sums.size());
    std::size_t k = 0;
    for (const auto& [place, sum] : sums) {
      EXPECT_EQ(static_cast<std::uint64_t>(a.columns[k]) + 1, place.second);
      EXPECT_EQ(bits_of(a.values[k++]), bits_of(sum));
    }
  }
}

TEST_F(Reading, KeepsALoneMinusZeroButStartsSumsFromPlusZero) {
  const auto x = dense(general("3 1 5\n1 1 -0\n2 1 -0\n2 1 -0\n3 1 inf\n3 1 -inf"));
  EXPECT_EQ(bits_of(x.at(0)), 0x8000000000000000U);
  EXPECT_EQ(bits_of(x.at(1)), 0U);
  EXPECT_EQ(bits_of(x.at(2)), 0x7ff8000000000000U);
}

TEST_F(Reading, DropsAnArraysZerosOnlyFromASparseMatrix) {
  const std::string text = banner("matrix array real general") + "2 2\n-0\n1\n2\n0\n";
  EXPECT_THAT(sparse(text).values, ElementsAre(2, 1));
  EXPECT_EQ(bits_of(dense(text).at(0)), 0x8000000000000000U);
}

TEST_F(Reading, ExpandsSymmetries) {
  const Complex z(1, 2);
  for (const auto& [symmetry, mirror] :
       {std::pair("symmetric", z), {"skew-symmetric", -z}, {"hermitian", std::conj(z)}}) {
    const std::string kind = std::string(" complex ") + symmetry;
    const char* const lower_triangle = mirror == -z ? "1 2" : "0 0\n1 2\n0 0";
    EXPECT_THAT(dense<Complex>(banner("matrix coordinate" + kind) + "2 2 1\n2 1 1 2"),
                ElementsAre(0.0, z, mirror, 0.0));
    const std::string array = banner("matrix array" + kind) + "2 2\n" + lower_triangle;
    EXPECT_THAT(dense<Complex>(array), ElementsAre(0.0, z, mirror, 0.0));
    EXPECT_THAT(sparse<Complex>(array).values, ElementsAre(mirror, z));
  }
}

TEST_F(Reading, TakesBothTrianglesOnceIfEveryEntryHasItsMirrorImage) {
  const Complex z(1, 2);
  const auto both = [](const char* symmetry, const char* mirror) {
    return banner(std::string("matrix coordinate complex ") + symmetry) + "2 2 3\n1 2 " + mirror +
           "\n2 2 5 0\n2 1 1 2";
  };
  EXPECT_THAT(dense<Complex>(both("symmetric", "1 2")), ElementsAre(0.0, z, z, 5.0));
  EXPECT_THAT(dense<Complex>(both("skew-symmetric", "-1 -2")), ElementsAre(0.0, z, -z, 5.0));
  EXPECT_THAT(dense<Complex>(both("hermitian", "1 -2")), ElementsAre(0.0, z, std::conj(z), 5.0));
  EXPECT_THAT(refusal(both("hermitian", "1 2")),
              HasSubstr("lists both (1, 2) and (2, 1), with values that break its symmetry"));

  const std::string graph = banner("matrix coordinate pattern symmetric");
  EXPECT_THAT(sparse(graph + "3 3 4\n1 2\n2 1\n3 1\n1 3").values, ElementsAre(1, 1, 1, 1));
  EXPECT_THAT(sparse(graph + "3 3 2\n1 2\n3 1").columns, ElementsAre(1, 2, 0, 0));
  EXPECT_THAT(refusal(graph + "3 3 3\n1 2\n2 1\n3 1"),
              HasSubstr("lists both (1, 2) and (2, 1), but (3, 1) without (1, 3)"));
  EXPECT_THAT(dense(banner("matrix coordinate real symmetric") + "2 2 3\n1 2 1\n2 1 3\n1 2 2"),
              ElementsAre(0, 3, 3, 0));
}

TEST_F(Reading, TakesWholeNumbersThatWerePrintedAsFloatingPoint) {
  for (const auto& [word, index] : {std::pair("1e+05", 100000),
                                    {"1.2E5", 120000},
                                    {"7.0", 7},
                                    {"+7.", 7},
                                    {"1.234567000000000000e+06", 1234567},
                                    {"3.0D+01", 30},
                                    {"50e-1", 5}}) {
    const auto a = sparse(general("1.0 2e+06 1e0\n1 ") + word + " 3");
    EXPECT_EQ(a.cols, 2000000);
    EXPECT_THAT(a.columns, ElementsAre(index - 1)) << word;
  }
  for (const auto& [word, cause] : {std::pair("1.23457e+06", "may have been rounded"),
                                    {"1.25e1", "is not a whole number"},
                                    {"1.000", "is not a whole number"},
                                    {"1e", "is not a whole number"},
                                    {"0e5", "is zero"},
                                    {"1e999", "is out of range"}}) {
    EXPECT_THAT(refusal(general("1 2000000 1\n1 ") + word + " 3"), HasSubstr(cause)) << word;
  }
}

TEST_F(Reading, TakesAComplexValueAsLanguagesPrintIt) {
  const std::string start = banner("matrix array complex general") + "1 1\n";
  for (const char* word : {"(1.5,-2)", "( 1.5D0 , -2. ) % Fortran", "(1.5-2j)", "15e-1-2i"}) {
    EXPECT_THAT(dense<Complex>(start + word), ElementsAre(Complex(1.5, -2))) << word;
  }
  EXPECT_THAT(refusal(start + "(1,5,2,5)"), HasSubstr(":3: the value '(1,5,2,5)' has a comma"));
  EXPECT_THAT(refusal(start + "(1.5 2"), HasSubstr(":3: the value '(1.5 2' is not a number"));
  EXPECT_THAT(refusal(start + "(1,2) 3"), HasSubstr(":3: unexpected '3'"));
}

TEST_F(Reading, TakesVectorsPatternsAndIntegers) {
  EXPECT_THAT(dense(banner("vector array integer general") + "2\n4\n-5"), ElementsAre(4, -5));
  EXPECT_THAT(dense(banner("vector coordinate pattern general") + "3 1\n2"), ElementsAre(0, 1, 0));
}

TEST_F(Reading, RoundsEverySpellingOfANumberCorrectly) {
  for (const auto& [word, value] : {std::pair("+1", 1.0),
                                    {"+.5", 0.5},
                                    {"-2.", -2.0},
                                    {"1.5D+01", 15.0},
                                    {"-1d-2", -0.01},
                                    {"2.5Q0", 2.5},
                                    {"0.1-100", 1e-101},
                                    {"9007199254740993", 0x1p53},
                                    {"9007199254740993.00000000000000000001", 0x1p53 + 2},
                                    {"4.9e-324", 0x1p-1074},
                                    {"-1e-400", -0.0},
                                    {"100e-99999999999999999999", 0.0},
                                    {"+Infinity", HUGE_VAL},
                                    {"-INF", -HUGE_VAL}}) {
    EXPECT_EQ(bits(word), bits_of(value)) << word;
  }
  EXPECT_EQ(bits("-NaN(7)"), 0x7ff8000000000000U);
  EXPECT_EQ(bits<float>("-nan"), 0x7fc00000U);
  // By way of a double, this would round twice and come to 1.
  EXPECT_EQ(bits<float>("1.00000005960464477539062500001"), 0x3f800001U);
  EXPECT_THAT(error_of([&] { bits<float>("1e39"); }), HasSubstr("too large for single"));
}

TEST_F(Reading, TakesFilesAsPeopleSaveThem) {
  const std::string plain = general("2 1 2\n1 1 3\n2 1 4\n");
  std::string little = "\xff\xfe";
  std::string big = "\xfe\xff";
  for (const char c : plain) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  for (const std::string& text :
       {"\xef\xbb\xbf" + plain, little, big, gzipped(plain), gzipped(plain) + std::string(9, '\0'),
        gzipped(plain.substr(0, 9)) + gzipped(plain.substr(9)), "\n  " + plain + "\n \n%end",
        general("%" + std::string(200000, 'c') + "\n2 1 2\n1 1 3\n2 1 4"),
        general("\r\n2 1 2\r1 1 3\r\n2 1 4\r"),
        std::string("%%matrixmarket\tMATRIX Coordinate REAL general \n\t+2\t1 2 %size\n"
                    "+1 01 3 % one\n% between\n\n2\t1\t4\t")}) {
    EXPECT_THAT(dense(text), ElementsAre(3, 4)) << text.substr(0, 100);
  }
}

TEST_F(Reading, CountsLinesWhereverABlockEnds) {
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    const std::string text = long_file(6000, line_end);
    EXPECT_EQ(sparse(text).values.back(), 6000);
    for (std::size_t shift = 0; shift < 14; ++shift) {
      EXPECT_THAT(refusal(std::string(shift, ' ') + text + "x"), HasSubstr(":6002: the value"));
    }
  }
}

TEST_F(Reading, RefusesWithLineAndCause) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, const char*>>{
           {"", ":1: the file is empty"},
           {"1 1 1\n", ":1: expected the banner"},
           {"BZh91AY", ":1: this is a bzip2 file"},
           {"\3757zXZ", ":1: this is a xz file"},
           {std::string(257, 'a') + "ustar" + std::string(400, '\0'), ":1: this is a tar archive"},
           {banner("matrix coordinate real"), ":1: the banner ends before the symmetry"},
           {banner("matrix sparse real general"), ":1: unknown format 'sparse'"},
           {banner("matrix array pattern general"), ":1: an 'array' file cannot"},
           {banner("matrix array real symmetric") + "2 3", ":2: a matrix with a symmetry must be"},
           {banner("matrix array real general") + "2 1\n1 2", ":3: unexpected '2'"},
           {banner("matrix array complex general") + "1 1\n1", ":3: the line ends before the imag"},
           {banner("matrix coordinate pattern general") + "1 1 1\n1 1 5", ":3: unexpected '5'"},
           {general("%\n"), ":2: the file ends before the size line"},
           {general("2 -2 1"), ":2: the column count '-2' is negative"},
           {general("2 2 1\n1 1 1,5"), ":3: the value '1,5' has a comma"},
           {general("2 2 1\n1,1,1"), ":3: the row index '1,1,1' is not a whole number"},
           {general("2 2 1\n1 1.5 1"), ":3: the column index '1.5' is not a whole number"},
           {general("2 2 1\n0 1 1"), ":3: the row index '0' is zero"},
           {general("2 2 1\n1 3 1"),
            ":3: the column index '3' is out of range: it must be at most 2"},
           {general("2 2 1\n18446744073709551617 1 1"), "617' is out of range"},
           {general("2 2 1\n1 1 1 2"), ":3: unexpected '2' after a real value"},
           {general("2 2 1\n1 1 1e999"), ":3: the value '1e999' is too large"},
           {general("2 2 2\n1 1 1\n"), ":3: the file ends after 1 of its 2 entries"},
           {general("2 2 1\n1 1 1\n2 2 2"), ":4: unexpected '2': the header announces only 1"},
           {general("9 9 1000000000000"), ":2: the header claims 1000000000000 entries"},
           {gzipped(general("9 9 1000000000")), ":2: the header claims"},
           {general("3000000000 1 0"), ":2: 3000000000 rows need 64-bit indices"},
           {general(std::string(17 << 20, '%')), ":2: the line is longer than 16 MiB"}}) {
    EXPECT_THAT(refusal(text), HasSubstr(message));
  }
  for (const char* word : {"1e", "1-2", "+-1", "++1", "0x10", "1.2.3", "-", ".", "1.#INF", "1f"}) {
    EXPECT_THAT(refusal(general("1 1 1\n1 1 ") + word), HasSubstr("is not a number")) << word;
  }
}

TEST_F(Reading, RefusesAGzipFileThatIsCutAnywhereOrDamaged) {
  std::string whole = gzipped(long_file(20, "\n"));
  for (std::size_t size = 2; size < whole.size(); ++size) {
    EXPECT_THAT(refusal(whole.substr(0, size)), HasSubstr("the gzip data is cut off")) << size;
  }
  EXPECT_THAT(refusal(whole + "garbage"), HasSubstr("the gzip data is damaged"));
  whole[whole.size() - 6] ^= 1;
  EXPECT_THAT(refusal(whole), HasSubstr("the gzip data is damaged"));
}

TEST_F(Reading, InflatesALongFileAheadOfTheParser) {
  const std::string whole = gzipped(long_file(100000, "\n"));
  EXPECT_EQ(sparse(whole).values.back(), 100000);
  EXPECT_THAT(refusal(whole.substr(0, whole.size() - 100)), HasSubstr("the gzip data is cut off"));
  EXPECT_THAT(refusal(gzipped("?" + long_file(20000, "\n"))), HasSubstr(":1: expected the banner"));
}

TEST_F(Reading, RefusesWhatMemoryCannotHold) {
  const std::string huge = file(general("100000000000000 1 0"));
  EXPECT_THAT(error_of([&] { read_sparse<double, std::int64_t>(huge); }),
              HasSubstr(":2: a matrix of 100000000000000 x 1 with 0 stored entries needs"));
  Reader limited(file(general("1000 1000 0")), {nullptr, 1000000});
  EXPECT_THAT(error_of([&] { limited.read_dense<double>(); }), HasSubstr("needs 8.0 MB"));
  EXPECT_EQ(limited.read_sparse<double>().offsets.size(), 1001U);
}

TEST_F(Reading, TakesColumnsBeyond32Bits) {
  const auto a = read_sparse<float, std::int64_t>(file(general("1 5000000000 1\n1 5000000000 2")));
  EXPECT_THAT(a.columns, ElementsAre(4999999999));
}

TEST_F(Reading, TellsTheTypeFirstAndReadsOnce) {
  Reader reader(file(banner("matrix coordinate complex hermitian") + "2 2 1\n2 1 1 1"));
  EXPECT_TRUE(reader.info().is_complex);
  EXPECT_EQ(reader.info().max_entries, 2);
  EXPECT_THAT(error_of([&] { reader.read_sparse<double>(); }), HasSubstr("holds complex values"));
  EXPECT_EQ(reader.read_sparse<Complex>().values.size(), 2U);
  EXPECT_THAT(error_of([&] { reader.read_sparse<Complex>(); }), HasSubstr("only once"));
}

TEST_F(Reading, NamesAFileThatCannotBeOpened) {
  EXPECT_THAT(error_of([&] { read_dense<float>(path("no")); }), HasSubstr("/no: cannot open"));
  EXPECT_THAT(error_of([&] { read_dense<float>(folder()); }), HasSubstr("is a directory"));
}

TEST_F(Reading, ReportsProgressUpToTheFilesSize) {
  const std::string text = long_file(20000, "\n");
  std::vector<double> shares;
  const auto note = [&](std::uint64_t done, std::uint64_t size) {
    shares.push_back(static_cast<double>(done) / static_cast<double>(size));
  };
  Reader(file(text), {note, 0}).read_sparse<double>();
  EXPECT_LT(shares.at(0), 0.5);
  EXPECT_EQ(shares.back(), 1);
}

TEST_F(Reading, IgnoresTheCallersFloatingPointModes) {
  const std::string text =
      general("4 1 6\n1 1 0.3\n2 1 1\n2 1 1e-30\n3 1 5e-324\n3 1 5e-324\n4 1 5e-324");
  std::fenv_t saved;
  std::fegetenv(&saved);
  std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
  _mm_setcsr(_mm_getcsr() | 0x8040);  // Flush to zero, denormals are zero.
#endif
  write(path("b.mtx"), sparse(text));
  const int rounding = std::fegetround();
  std::fesetenv(&saved);
  EXPECT_EQ(rounding, FE_UPWARD);
  EXPECT_EQ(contents(path("b.mtx")), general("4 1 4\n1 1 0.3\n2 1 1\n3 1 1e-323\n4 1 5e-324\n"));
}

TEST_F(Reading, IgnoresTheLocale) {
  // A locale of our own, since few machines have one with a decimal comma installed.
  file("LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n", "def");
  test::shell("localedef -c -i '" + path("def") + "' '" + path("comma") + "' 2>&1");
  setenv("LOCPATH", folder().c_str(), 1);
  const bool switched = std::setlocale(LC_NUMERIC, "comma") != nullptr;
  unsetenv("LOCPATH");
  if (!switched) {
    GTEST_SKIP() << "skipped: localedef cannot make a locale with a decimal comma";
  }
  const std::string text = general("1000 1 1\n1000 1 1234.5\n");
  write(path("b.mtx"), sparse(text));
  EXPECT_EQ(std::to_string(0.5), "0,500000");
  std::setlocale(LC_NUMERIC, "C");
  EXPECT_EQ(contents(path("b.mtx")), text);
}

}  // namespace
}  // namespace reprosparse::io
