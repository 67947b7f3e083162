/* SPDX-License-Identifier: MIT */
/*
 * libgmon-calls: stands in front of libc in a traced program, and tells the
 * runtime of each call.  It is a library of its own so that no other program
 * pays for it.  The headers check every prototype.
 */
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE
#undef _TIME_BITS

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "common/annotate.h"
#include "system_names.h"
#include "trace/libc_calls.h"
#include "trace/stacks/entry_sp.h"

#ifdef __GLIBC__
/* Programs built with _FORTIFY_SOURCE call these, and the headers declare them only then. */
int __open_2(const char *path, int flags);
int __open64_2(const char *path, int flags);
int __openat_2(int fd, const char *path, int flags);
int __openat64_2(int fd, const char *path, int flags);
int __poll_chk(struct pollfd *fds, nfds_t count, int timeout, size_t room);
ssize_t __pread_chk(int fd, void *bytes, size_t size, off_t at, size_t room);
ssize_t __pread64_chk(int fd, void *bytes, size_t size, off64_t at, size_t room);
ssize_t __recv_chk(int fd, void *bytes, size_t size, size_t room, int flags);
ssize_t __read_chk(int fd, void *bytes, size_t size, size_t room);
size_t __fread_chk(void *bytes, size_t room, size_t size, size_t count, FILE *stream);
char *__fgets_chk(char *line, size_t room, int size, FILE *stream);

/* Before glibc 2.36, dlsym gives the oldest of a function's versions. */
static const char *version_of(const char *name)
{
	if (!strcmp(name, "pthread_cond_wait") || !strcmp(name, "pthread_cond_timedwait"))
		return GMON_GLIBC_CONDITIONS;
	return strncmp(name, "posix_spawn", strlen("posix_spawn")) ? NULL : GMON_GLIBC_SPAWN;
}

static const char *module_of(void *address)
{
	struct dl_find_object object;

	return _dl_find_object(address, &object) ? "" : object.dlfo_link_map->l_name;
}

/* dlvsym passes over the wrappers that have no version, such as ThreadSanitizer's. */
static void *look_up(const char *name)
{
	void *any = dlsym(RTLD_NEXT, name);
	void *exact = version_of(name) ? dlvsym(RTLD_NEXT, name, version_of(name)) : any;

	return module_of(any) == module_of(exact) ? exact : any;
}

static bool is_in_another_copy(void *address)
{
	return strstr(module_of(address), "/libgmon-calls");
}
#else
#define __SOCKADDR_ARG struct sockaddr *
#define __CONST_SOCKADDR_ARG const struct sockaddr *
#define look_up(name) dlsym(RTLD_NEXT, name)
#define is_in_another_copy(address) false
#endif

struct next_function {
	void *_Atomic address;
	_Atomic bool is_traced; /* it is a wrapper in another copy of this library */
};

static struct {
#define CALL(group, type, name, ...) struct next_function name;
#define OPEN(name, ...) struct next_function name;
#include "trace/linux/wrapped_functions.h"
} next;

/* No search may fail: that calls malloc, which may be the host's and take a lock. */
static void find(struct next_function *function, const char *name)
{
	if (function->address)
		return;

	int error_before = errno;
	void *address = look_up(name);

	function->is_traced = is_in_another_copy(address);
	function->address = address;
	errno = error_before;
}

#define NEXT(name) (__extension__(__typeof__(&(name))) next.name.address)

/* All are found ahead of time, since dlsym is not safe in a signal handler. */
static void find_all(void)
{
#define CALL(group, type, name, ...) find(&next.name, #name);
#define OPEN(name, ...) find(&next.name, #name);
#include "trace/linux/wrapped_functions.h"
	if (dlsym(RTLD_DEFAULT, "pthread_barrier_wait") != next.pthread_barrier_wait.address)
		gmon_libc_attach();
}
GMON_RUN_FIRST(find_all);

static int descriptor_of(FILE *stream)
{
	int error_before = errno, fd = stream ? fileno_unlocked(stream) : -1;

	errno = error_before;
	return fd;
}

#define PATH(text) .path = (text)
#define FD(fd) .fd_plus_one = (int)((unsigned)(fd) + 1)
#define STREAM(stream) FD(descriptor_of(stream))
#define LOCK(address) .lock = (const void *)(address)
#define NOTHING .path = NULL

/* A wrapper finds its function too, since another library's constructor may run before ours. */
#define FORWARD(kind, type, function, shown, subject, arguments)                                   \
	find(&next.function, #function);                                                           \
                                                                                                   \
	const struct gmon_libc_call call = {                                                       \
		.name = (shown), .group = GMON_LIBC_##kind, .entry_sp = gmon_entry_sp(), subject   \
	};                                                                                         \
	bool is_traced = !next.function.is_traced && gmon_libc_enter(&call);                       \
	type result = NEXT(function) arguments; /* NOLINT(bugprone-macro-parentheses) */           \
                                                                                                   \
	if (is_traced)                                                                             \
		gmon_libc_leave(&call);                                                            \
	return result

#define CALL(group, type, name, shown, subject, parameters, arguments)                             \
	GMON_EXPORT type name parameters                                                           \
	{                                                                                          \
		FORWARD(group, type, name, shown, subject, arguments);                             \
	}

#define OPEN(name, shown, parameters, arguments)                                                   \
	GMON_EXPORT int name parameters                                                            \
	{                                                                                          \
		va_list rest;                                                                      \
                                                                                                   \
		va_start(rest, flags);                                                             \
                                                                                                   \
		mode_t mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ?              \
				      va_arg(rest, mode_t) :                                       \
				      0;                                                           \
                                                                                                   \
		va_end(rest);                                                                      \
		FORWARD(FILE, int, name, shown, PATH(path), arguments);                            \
	}

#include "trace/linux/wrapped_functions.h"
