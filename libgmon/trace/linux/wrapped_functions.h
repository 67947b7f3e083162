/* SPDX-License-Identifier: MIT */
/* The functions that are wrapped.  Each inclusion uses up its definitions of the two macros. */

/* clang-format off */
OPEN(open, "open", (const char *path, int flags, ...), (path, flags, mode))
OPEN(openat, "openat", (int fd, const char *path, int flags, ...), (fd, path, flags, mode))
CALL(FILE, int, close, "close", FD(fd), (int fd), (fd))
CALL(FILE, ssize_t, read, "read", FD(fd), (int fd, void *bytes, size_t size), (fd, bytes, size))
CALL(FILE, ssize_t, write, "write", FD(fd),
	(int fd, const void *bytes, size_t size), (fd, bytes, size))
CALL(FILE, ssize_t, pread, "pread", FD(fd),
	(int fd, void *bytes, size_t size, off_t offset), (fd, bytes, size, offset))
CALL(FILE, ssize_t, pwrite, "pwrite", FD(fd),
	(int fd, const void *bytes, size_t size, off_t offset), (fd, bytes, size, offset))
CALL(FILE, ssize_t, readv, "readv", FD(fd),
	(int fd, const struct iovec *parts, int count), (fd, parts, count))
CALL(FILE, ssize_t, writev, "writev", FD(fd),
	(int fd, const struct iovec *parts, int count), (fd, parts, count))
CALL(FILE, ssize_t, recv, "recv", FD(fd),
	(int fd, void *bytes, size_t size, int flags), (fd, bytes, size, flags))
CALL(FILE, ssize_t, recvmsg, "recvmsg", FD(fd),
	(int fd, struct msghdr *message, int flags), (fd, message, flags))
CALL(FILE, ssize_t, send, "send", FD(fd),
	(int fd, const void *bytes, size_t size, int flags), (fd, bytes, size, flags))
CALL(FILE, ssize_t, sendmsg, "sendmsg", FD(fd),
	(int fd, const struct msghdr *message, int flags), (fd, message, flags))
CALL(FILE, int, accept, "accept", FD(fd),
	(int fd, __SOCKADDR_ARG address, socklen_t *size), (fd, address, size))
CALL(FILE, int, connect, "connect", FD(fd),
	(int fd, __CONST_SOCKADDR_ARG address, socklen_t size), (fd, address, size))
CALL(FILE, int, fsync, "fsync", FD(fd), (int fd), (fd))
CALL(FILE, int, fdatasync, "fdatasync", FD(fd), (int fd), (fd))
CALL(FILE, int, unlink, "unlink", PATH(path), (const char *path), (path))
CALL(FILE, int, rename, "rename", PATH(from), (const char *from, const char *to), (from, to))
CALL(FILE, FILE *, fopen, "fopen", PATH(path), (const char *path, const char *mode), (path, mode))
CALL(FILE, int, fclose, "fclose", STREAM(stream), (FILE *stream), (stream))
CALL(FILE, int, fflush, "fflush", STREAM(stream), (FILE *stream), (stream))
CALL(FILE, size_t, fread, "fread", STREAM(stream),
	(void *bytes, size_t size, size_t count, FILE *stream), (bytes, size, count, stream))
CALL(FILE, size_t, fwrite, "fwrite", STREAM(stream),
	(const void *bytes, size_t size, size_t count, FILE *stream), (bytes, size, count, stream))
CALL(FILE, char *, fgets, "fgets", STREAM(stream),
	(char *line, int size, FILE *stream), (line, size, stream))

CALL(PROCESS, pid_t, fork, "fork", NOTHING, (void), ())
CALL(PROCESS, int, execve, "execve", PATH(path),
	(const char *path, char *const argv[], char *const envp[]), (path, argv, envp))
CALL(PROCESS, int, execv, "execv", PATH(path), (const char *path, char *const argv[]), (path, argv))
CALL(PROCESS, int, execvp, "execvp", PATH(path),
	(const char *path, char *const argv[]), (path, argv))
CALL(PROCESS, int, posix_spawn, "posix_spawn", PATH(path),
	(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions, const
	posix_spawnattr_t *attributes, char *const argv[], char *const envp[]),
	(pid, path, actions, attributes, argv, envp))
CALL(PROCESS, int, posix_spawnp, "posix_spawnp", PATH(path),
	(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions, const
	posix_spawnattr_t *attributes, char *const argv[], char *const envp[]),
	(pid, path, actions, attributes, argv, envp))
CALL(PROCESS, int, system, "system", PATH(command), (const char *command), (command))
CALL(PROCESS, FILE *, popen, "popen", PATH(command),
	(const char *command, const char *mode), (command, mode))
CALL(PROCESS, int, pclose, "pclose", NOTHING, (FILE *stream), (stream))
CALL(PROCESS, pid_t, wait, "wait", NOTHING, (int *status), (status))
CALL(PROCESS, pid_t, waitpid, "waitpid", NOTHING,
	(pid_t pid, int *status, int options), (pid, status, options))

CALL(SLEEP, unsigned, sleep, "sleep", NOTHING, (unsigned seconds), (seconds))
CALL(SLEEP, int, usleep, "usleep", NOTHING, (useconds_t microseconds), (microseconds))
CALL(SLEEP, int, nanosleep, "nanosleep", NOTHING,
	(const struct timespec *time, struct timespec *left), (time, left))
CALL(SLEEP, int, clock_nanosleep, "clock_nanosleep", NOTHING,
	(clockid_t clock, int flags, const struct timespec *time, struct timespec *left),
	(clock, flags, time, left))
CALL(SLEEP, int, pause, "pause", NOTHING, (void), ())
CALL(SLEEP, int, poll, "poll", NOTHING,
	(struct pollfd *fds, nfds_t count, int timeout), (fds, count, timeout))
CALL(SLEEP, int, select, "select", NOTHING,
	(int count, fd_set *in, fd_set *out, fd_set *odd, struct timeval *timeout),
	(count, in, out, odd, timeout))
CALL(SLEEP, int, epoll_wait, "epoll_wait", NOTHING,
	(int fd, struct epoll_event *events, int count, int timeout), (fd, events, count, timeout))

CALL(LOCK, int, pthread_mutex_lock, "pthread_mutex_lock", LOCK(lock),
	(pthread_mutex_t *lock), (lock))
CALL(LOCK, int, pthread_mutex_trylock, "pthread_mutex_trylock", LOCK(lock),
	(pthread_mutex_t *lock), (lock))
CALL(LOCK, int, pthread_mutex_timedlock, "pthread_mutex_timedlock", LOCK(lock),
	(pthread_mutex_t *lock, const struct timespec *time), (lock, time))
CALL(LOCK, int, pthread_mutex_unlock, "pthread_mutex_unlock", LOCK(lock),
	(pthread_mutex_t *lock), (lock))
CALL(LOCK, int, pthread_rwlock_rdlock, "pthread_rwlock_rdlock", LOCK(lock),
	(pthread_rwlock_t *lock), (lock))
CALL(LOCK, int, pthread_rwlock_wrlock, "pthread_rwlock_wrlock", LOCK(lock),
	(pthread_rwlock_t *lock), (lock))
CALL(LOCK, int, pthread_rwlock_unlock, "pthread_rwlock_unlock", LOCK(lock),
	(pthread_rwlock_t *lock), (lock))
CALL(LOCK, int, pthread_cond_wait, "pthread_cond_wait", LOCK(condition),
	(pthread_cond_t *condition, pthread_mutex_t *lock), (condition, lock))
CALL(LOCK, int, pthread_cond_timedwait, "pthread_cond_timedwait", LOCK(condition),
	(pthread_cond_t *condition, pthread_mutex_t *lock, const struct timespec *time),
	(condition, lock, time))
CALL(LOCK, int, pthread_barrier_wait, "pthread_barrier_wait", LOCK(barrier),
	(pthread_barrier_t *barrier), (barrier))
CALL(LOCK, int, pthread_join, "pthread_join", NOTHING,
	(pthread_t thread, void **value), (thread, value))
CALL(LOCK, int, sem_wait, "sem_wait", LOCK(semaphore), (sem_t *semaphore), (semaphore))
CALL(LOCK, int, sem_timedwait, "sem_timedwait", LOCK(semaphore),
	(sem_t *semaphore, const struct timespec *time), (semaphore, time))
CALL(LOCK, int, flock, "flock", FD(fd), (int fd, int operation), (fd, operation))

#ifdef __GLIBC__
OPEN(open64, "open", (const char *path, int flags, ...), (path, flags, mode))
OPEN(openat64, "openat", (int fd, const char *path, int flags, ...), (fd, path, flags, mode))
CALL(FILE, int, __open_2, "open", PATH(path), (const char *path, int flags), (path, flags))
CALL(FILE, int, __open64_2, "open", PATH(path), (const char *path, int flags), (path, flags))
CALL(FILE, int, __openat_2, "openat", PATH(path),
	(int fd, const char *path, int flags), (fd, path, flags))
CALL(FILE, int, __openat64_2, "openat", PATH(path),
	(int fd, const char *path, int flags), (fd, path, flags))
CALL(FILE, ssize_t, __read_chk, "read", FD(fd),
	(int fd, void *bytes, size_t size, size_t room), (fd, bytes, size, room))
CALL(FILE, ssize_t, pread64, "pread", FD(fd),
	(int fd, void *bytes, size_t size, off64_t offset), (fd, bytes, size, offset))
CALL(FILE, ssize_t, __pread_chk, "pread", FD(fd),
	(int fd, void *bytes, size_t size, off_t at, size_t room), (fd, bytes, size, at, room))
CALL(FILE, ssize_t, __pread64_chk, "pread", FD(fd),
	(int fd, void *bytes, size_t size, off64_t at, size_t room), (fd, bytes, size, at, room))
CALL(FILE, ssize_t, pwrite64, "pwrite", FD(fd),
	(int fd, const void *bytes, size_t size, off64_t offset), (fd, bytes, size, offset))
CALL(FILE, ssize_t, __recv_chk, "recv", FD(fd),
	(int fd, void *bytes, size_t size, size_t room, int flags), (fd, bytes, size, room, flags))
CALL(FILE, FILE *, fopen64, "fopen", PATH(path), (const char *path, const char *mode), (path, mode))
CALL(FILE, size_t, __fread_chk, "fread", STREAM(stream),
	(void *bytes, size_t room, size_t size, size_t count, FILE *stream),
	(bytes, room, size, count, stream))
CALL(FILE, char *, __fgets_chk, "fgets", STREAM(stream),
	(char *line, size_t room, int size, FILE *stream), (line, room, size, stream))
CALL(SLEEP, int, __poll_chk, "poll", NOTHING,
	(struct pollfd *fds, nfds_t count, int timeout, size_t room), (fds, count, timeout, room))
CALL(LOCK, int, pthread_cond_clockwait, "pthread_cond_clockwait", LOCK(condition),
	(pthread_cond_t *condition, pthread_mutex_t *lock, clockid_t clock, const struct timespec
	*time),
	(condition, lock, clock, time))
#endif
/* clang-format on */

#undef CALL
#undef OPEN
