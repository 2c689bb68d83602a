#include "runtime/kernel_cache.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

#include "support/checks.hpp"

namespace sumfact::hip::detail::kernel_cache_test {
namespace {

namespace fs = std::filesystem;
using tests::Setting;

class Cache : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder_); }

  std::vector<fs::path> files() const { return {fs::directory_iterator(folder_), {}}; }

  fs::path folder_ = fs::temp_directory_path() / sumfact::detail::text("sumfact cache ", getpid());
  KernelCache cache_{folder_};
  std::string code_ = std::string(100000, '\0') + "\r\ncode";
};

TEST_F(Cache, FindsWhatWasStoredUnderThatKeyAlone) {
  EXPECT_EQ(cache_.find("key"), std::nullopt);
  cache_.store("key", code_);
  EXPECT_EQ(cache_.find("key"), code_);
  EXPECT_EQ(cache_.find("another key"), std::nullopt);
}

TEST_F(Cache, ADamagedEntryIsAMissUntilItIsStoredAgain) {
  cache_.store("key", code_);
  const fs::path entry = files().at(0);
  for (const int position : {0, 10, 5000}) {
    std::fstream(entry, std::ios::in | std::ios::out).seekp(position).put('!');
    EXPECT_EQ(cache_.find("key"), std::nullopt);
    cache_.store("key", code_);
    fs::resize_file(entry, position);
    EXPECT_EQ(cache_.find("key"), std::nullopt);
    cache_.store("key", code_);
    EXPECT_EQ(cache_.find("key"), code_);
  }
}

TEST_F(Cache, AFolderThatCannotBeWrittenOnlyMisses) {
  // Permissions do not bind root, but no one can make a folder inside a file.
  std::ofstream(folder_) << "a file";
  const KernelCache blocked(folder_ / "inside");
  blocked.store("key", code_);
  EXPECT_EQ(blocked.find("key"), std::nullopt);
}

TEST_F(Cache, SixtyFourProcessesNeverSeeAPartialEntry) {
  constexpr int processes = 64;
  for (int p = 0; p < processes; ++p) {
    if (fork() == 0) {
      bool whole = true;
      for (int round = 0; round < 5; ++round) {
        cache_.store("key", code_);
        whole &= cache_.find("key") == code_;
      }
      _exit(whole ? 0 : 1);
    }
  }
  for (int p = 0; p < processes; ++p) {
    int status = -1;
    wait(&status);
    EXPECT_EQ(status, 0);
  }
  EXPECT_THAT(files(), testing::SizeIs(1));
}

TEST_F(Cache, TheEnvironmentMovesItOrSwitchesItOff) {
  const Setting home("HOME", "home");
  const Setting no_caches("XDG_CACHE_HOME", "");
  const Setting no_folder("SUMFACT_CACHE_DIR", "");
  const Setting on("SUMFACT_CACHE", "");
  EXPECT_EQ(KernelCache::from_environment().folder(), "home/.cache/sumfact");
  const Setting caches("XDG_CACHE_HOME", "caches");
  EXPECT_EQ(KernelCache::from_environment().folder(), "caches/sumfact");
  const Setting named("SUMFACT_CACHE_DIR", folder_);
  EXPECT_EQ(KernelCache::from_environment().folder(), folder_);

  const Setting off("SUMFACT_CACHE", "off");
  KernelCache::from_environment().store("key", code_);
  EXPECT_FALSE(fs::exists(folder_));
  const Setting misspelt("SUMFACT_CACHE", "no");
  EXPECT_REFUSED(KernelCache::from_environment(), "SUMFACT_CACHE to be one of on, off");
}

}  // namespace
}  // namespace sumfact::hip::detail::kernel_cache_test
