/* SPDX-License-Identifier: MIT */
#include "program.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "elf_file.h"

/* The kernel's limits. */
enum { MOST_INTERPRETERS = 5, LONGEST_FIRST_LINE = 256 };

static bool can_run(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return false;
	errno = S_ISDIR(status.st_mode) ? EISDIR : EACCES;
	return S_ISREG(status.st_mode) && !access(path, X_OK);
}

static char *search(const char *name)
{
	const char *list = getenv("PATH");
	AUTO(pointer) char *directories = formatted("%s", list ? list : "/bin:/usr/bin");

	for (char *rest = directories; rest;) {
		const char *directory = strsep(&rest, ":");
		char *path = formatted("%s/%s", *directory ? directory : ".", name);

		if (can_run(path))
			return path;
		free(path);
	}
	if (can_run(name))
		errx(EXIT_NOT_FOUND, "%s is not in PATH; write ./%s", name, name);
	errx(EXIT_NOT_FOUND, "%s: there is no such program in PATH", name);
}

/* NULL unless it is a script. */
static char *find_interpreter(const struct elf_file *file)
{
	size_t size = file->size < LONGEST_FIRST_LINE ? file->size : LONGEST_FIRST_LINE;
	AUTO(pointer) char *line = formatted("%.*s", (int)size, (const char *)file->bytes);

	if (!starts_with(line, "#!"))
		return NULL;

	const char *start = line + 2 + strspn(line + 2, " \t");
	size_t length = strcspn(start, " \t\n");

	if (length && start[length - 1] == '\r')
		errx(EXIT_CANNOT_RUN,
		     "the script's first line has a carriage return; save it with Unix line ends");
	return formatted("%.*s", (int)length, start);
}

static _Noreturn void refuse(const char *path, const char *cause, const char *advice)
{
	errx(EXIT_CANNOT_RUN, "%s cannot be profiled this way: %s.\n  %s", path, cause, advice);
}

static void check_executable(const char *path, const struct elf_file *file)
{
	AUTO(elf_file) struct elf_file own = { 0 };
	const char *loader = elf_interpreter(file);
	const char *own_loader = elf_file_open(&own, "/proc/self/exe") ? elf_interpreter(&own) :
									 NULL;
	struct stat status;

	if (!file->header)
		refuse(path, "it is not an executable for this CPU and word size",
		       "Run it with a gmon-run that is built for it, or build it with gmon-cc.  A script needs a #! line.");
	if (file->header->e_type != ET_EXEC && file->header->e_type != ET_DYN)
		refuse(path, "it is an object or a core file", "Name the linked program.");
	if (!loader)
		refuse(path,
		       "it is linked statically, or is a library, so no loader can add the runtime",
		       "Link it without -static, or build it with gmon-cc; for a library, name a program that loads it.");
	if (own_loader && strcmp(basename(loader), basename(own_loader)) != 0)
		refuse(path, "it is for another C library",
		       "Run it with a gmon-run that is built for that, or build it with gmon-cc.");
	if ((!stat(path, &status) && (status.st_mode & (S_ISUID | S_ISGID))) ||
	    getxattr(path, "security.capability", NULL, 0) > 0)
		refuse(path,
		       "it is set-id or has capabilities, so the loader will not add the runtime",
		       "Profile a plain copy of it, from cp, as a user who has the rights that it needs.");
}

struct program program_find(const char *name)
{
	struct program program = { .path = strchr(name, '/') ? formatted("%s", name) :
							       search(name) };

	program.executable = program.path;
	for (int depth = 0; depth < MOST_INTERPRETERS; depth++) {
		AUTO(elf_file) struct elf_file file = { 0 };

		if (!can_run(program.executable))
			err(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run %s",
			    program.executable);
		if (!elf_file_open(&file, program.executable))
			refuse(program.executable, "it is empty, or cannot be read",
			       "Ask for the right to read it.");

		char *interpreter = find_interpreter(&file);

		if (!interpreter) {
			check_executable(program.executable, &file);
			program.needs_asan = elf_has_dynamic_name(&file, DT_NEEDED, "libasan");
			return program;
		}
		program.executable = interpreter;
	}
	errx(EXIT_CANNOT_RUN, "cannot run %s: its interpreters are nested too deeply", name);
}
