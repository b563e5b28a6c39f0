#include "batch/file_lock.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

#include "paddock/error.hpp"

namespace paddock::tools {

FileLock::FileLock(std::string path) : path_(std::move(path)) {
  file_ = open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  is_new_ = file_ >= 0;
  if (!is_new_ && errno == EEXIST) file_ = open(path_.c_str(), O_RDWR | O_CLOEXEC);
  if (file_ < 0)
    throw Error(path_ +
                ": error: cannot write the file: " + std::generic_category().message(errno));
  // SQLite's own locks lie a gigabyte further on.
  struct flock lock {
    .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 0, .l_len = 1
  };
  struct stat status {};
  const bool is_locked = fcntl(file_, F_OFD_SETLK, &lock) == 0;
  const int cause = errno;
  const bool is_file = fstat(file_, &status) == 0 && S_ISREG(status.st_mode);
  if (is_locked && is_file && status.st_nlink > 0) return;
  close(file_);
  throw Error(path_ + ": error: " +
              (!is_file ? "results need an ordinary file"
               : is_locked || cause == EAGAIN || cause == EACCES
                   ? "another sweep is writing this file"
                   : "cannot lock the file: " + std::generic_category().message(cause)));
}

FileLock::~FileLock() {
  if (is_new_ && lseek(file_, 0, SEEK_END) == 0) unlink(path_.c_str());
  close(file_);
}

}  // namespace paddock::tools
