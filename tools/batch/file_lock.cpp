#include "batch/file_lock.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

#include "paddock/error.hpp"

namespace paddock::tools {

FileLock::FileLock(std::string path) : path_(std::move(path)) {
  file_ = open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
  is_new_ = file_ >= 0;
  if (!is_new_ && errno == EEXIST) file_ = open(path_.c_str(), O_RDWR | O_CLOEXEC);
  if (file_ < 0)
    throw Error(path_ +
                ": error: cannot write the file: " + std::generic_category().message(errno));
  // The first byte. SQLite's own locks lie a gigabyte further on.
  struct flock lock {
    .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 0, .l_len = 1
  };
  const bool is_locked = fcntl(file_, F_OFD_SETLK, &lock) == 0;
  const int cause = errno;
  struct stat status {};
  const bool is_file = fstat(file_, &status) == 0 && S_ISREG(status.st_mode);
  const bool was_removed = status.st_nlink == 0;  // by the sweep that held the lock until now
  if (is_locked && is_file && !was_removed) return;

  close(file_);
  if (!is_file) throw Error(path_ + ": error: the results must go to a regular file");
  if (is_locked || cause == EAGAIN || cause == EACCES)
    throw Error(path_ + ": error: another sweep is writing this file");
  throw Error(path_ + ": error: cannot lock the file: " + std::generic_category().message(cause));
}

FileLock::~FileLock() {
  if (is_new_ && lseek(file_, 0, SEEK_END) == 0) unlink(path_.c_str());
  close(file_);
}

}  // namespace paddock::tools
