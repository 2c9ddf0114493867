#include "impl/runtime/arch.hpp"

#include <gmock/gmock.h>

#include <sstream>
#include <string>
#include <tuple>

#include "io/scratch.hpp"
#include "reprosparse_hip_compiler.h"

namespace reprosparse::impl::arch {
namespace {

using testing::HasSubstr;

auto version_of(const char* name) {
  const Architecture a = parse(name);
  return std::tuple(a.major, a.minor, a.stepping);
}

TEST(Architecture, KeepsTheStepping) {
  EXPECT_EQ(version_of("gfx802"), std::tuple(8, 0, 2));
  EXPECT_EQ(version_of("gfx803"), std::tuple(8, 0, 3));
  EXPECT_EQ(version_of("gfx90a"), std::tuple(9, 0, 10));
  EXPECT_EQ(version_of("gfx90c"), std::tuple(9, 0, 12));
  EXPECT_EQ(version_of("gfx1030"), std::tuple(10, 3, 0));
  EXPECT_EQ(version_of("gfx9-4-generic"), std::tuple(9, 4, 0));
  EXPECT_EQ(version_of("sm_121a"), std::tuple(12, 1, 0));
}

TEST(Architecture, KnowsFamiliesLanesAndScheduling) {
  for (const auto& [name, family, lanes, independent] :
       {std::tuple("gfx803", "GCN", 64, false),
        {"gfx908", "CDNA 1", 64, false},
        {"gfx90a:sramecc+:xnack-", "CDNA 2", 64, false},
        {"gfx90c", "GCN", 64, false},
        {"gfx942", "CDNA 3", 64, false},
        {"gfx9-4-generic:xnack+", "CDNA 3", 64, false},
        {"gfx9-generic", "GCN", 64, false},
        {"gfx950", "CDNA 4", 64, false},
        {"gfx10-3-generic", "RDNA 2", 32, false},
        {"gfx1030", "RDNA 2", 32, false},
        {"gfx1100", "RDNA 3", 32, false},
        {"gfx12-generic", "RDNA 4", 32, false},
        {"gfx990", "unknown", 64, false},
        {"gfx1500", "unknown", 32, false},
        {"sm_61", "Pascal", 32, false},
        {"sm_70", "Volta", 32, true},
        {"sm_89", "Ada", 32, true},
        {"sm_90a", "Hopper", 32, true},
        {"sm_100f", "Blackwell", 32, true},
        {"sm_990", "unknown", 32, true}}) {
    SCOPED_TRACE(name);
    const Architecture a = parse(name);
    EXPECT_STREQ(name_of(a.family), family);
    EXPECT_STREQ(name_of(a.vendor), name[0] == 'g' ? "AMD" : "NVIDIA");
    EXPECT_EQ(a.lanes, lanes);
    EXPECT_EQ(a.independent_threads, independent);
  }
}

TEST(Architecture, ReadsFeatures) {
  const Architecture a = parse("gfx90a:sramecc+:future+:xnack-");
  EXPECT_EQ(a.processor, "gfx90a");
  EXPECT_EQ(a.sramecc, true);
  EXPECT_EQ(a.xnack, false);
  EXPECT_EQ(parse("gfx90a").xnack, std::nullopt);
}

TEST(Architecture, RefusesMalformedNames) {
  std::istringstream names(
      "gfx gfx9 gfx90 gfx90g gfx090a gfx12345 gfx-90a gfx9x00 gfx90a: gfx90a:xnack gfx90a:+ "
      "gfx90a::xnack- gfx90a:xnack-+ gfx90a:xnack+:xnack- gfx-generic gfx9-4 gfx9--generic "
      "gfx9-4-2-generic sm_ sm_9 sm_a sm_90x sm_090 sm_-90 sm_90:xnack- sm90 H100");
  for (std::string name; names >> name;) {
    EXPECT_THAT(test::error_of([&] { parse(name); }), HasSubstr("name '" + name + "'"));
  }
  EXPECT_FALSE(try_parse(""));
}

TEST(Architecture, AgreesWithTheHipCompilerOnAllItsProcessors) {
  if (std::string(REPROSPARSE_HIP_COMPILER).empty()) {
    GTEST_SKIP() << "skipped: CMake found no HIP compiler";
  }
  // hipcc is a driver for a clang, which it names. That clang lists processors and their widths.
  std::istringstream banner(test::shell("'" REPROSPARSE_HIP_COMPILER "' --version 2>&1").output);
  std::string folder;
  while (banner >> folder && folder != "InstalledDir:") {
  }
  ASSERT_TRUE(banner >> folder) << banner.str();
  const std::string clang = "'" + folder + "/clang' --target=amdgcn-amd-amdhsa -nogpulib ";

  std::istringstream list(test::shell(clang + "--print-supported-cpus 2>&1").output);
  int processors = 0;
  for (std::string name; list >> name;) {
    if (name.rfind("gfx", 0) == 0) {
      ++processors;
      const Architecture a = parse(name + ":xnack-");
      EXPECT_EQ(a.processor, name);
      const std::string command = "echo 'kernel void k() {}' | " + clang + "-x cl -S -o - - -mcpu=";
      EXPECT_THAT(test::shell(command + name).output,
                  HasSubstr(".wavefront_size: " + std::to_string(a.lanes)))
          << name;
      const bool newer_than_table = std::tuple(a.major, a.minor) > std::tuple(11, 5);
      EXPECT_TRUE(a.family != Family::unknown || newer_than_table) << name;
    }
  }
  EXPECT_GE(processors, 30) << list.str();
}

TEST(Tuning, FollowsTheFamily) {
  EXPECT_EQ(tuning_for(parse("sm_90")).resident_threads, 2048);
  EXPECT_EQ(tuning_for(parse("sm_75")).resident_threads, 1024);
  EXPECT_EQ(tuning_for(parse("gfx90a:xnack-")).scratch_bytes, 64U * 1024);
  EXPECT_EQ(tuning_for(parse("gfx950")).scratch_bytes, 160U * 1024);
}

TEST(Tuning, IsCautiousForUnknownNames) {
  EXPECT_EQ(tuning_for(parse("gfx1500")).resident_threads, 1024);
}

TEST(LaneWidth, MustBeThatOfTheBuild) {
  EXPECT_NO_THROW(require_lane_width("gfx942", 64, 64));
  EXPECT_THAT(test::error_of([] { require_lane_width("gfx1100", 32, 64); }),
              HasSubstr("(gfx1100) has 32 lanes, but ReproSparse was built for 64: rebuild"));
}

}  // namespace
}  // namespace reprosparse::impl::arch
