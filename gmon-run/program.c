/* SPDX-License-Identifier: MIT */
#include "program.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/mapped_file.h"
#include "base/memory.h"
#include "base/text.h"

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

/* Explains a name that only a shell would understand, such as VAR=value or a quoted command. */
static void refuse_shell_syntax(const char *name)
{
	size_t length = strcspn(name, "=/ ");
	AUTO(pointer) char *first = formatted("%.*s", (int)strcspn(name, " "), name);

	if (!access(name, F_OK))
		return;
	if (length && name[length] == '=')
		errx(EXIT_NOT_FOUND, "'%s' is no program; set variables in front of gmon-run",
		     name);
	if (strchr(name, ' ') && (!strchr(first, '/') || can_run(first)))
		errx(EXIT_NOT_FOUND,
		     "'%s' is no program; leave out the quotes around a command, or put sh -c in front",
		     name);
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
	refuse_shell_syntax(name);
	errx(EXIT_NOT_FOUND, "there is no program '%s' in PATH", name);
}

/* Returns the interpreter that a script names, or NULL if the file is no script. */
static char *find_interpreter(const char *path, const struct mapped_file *file)
{
	size_t size = file->content.size < LONGEST_FIRST_LINE ? file->content.size :
								LONGEST_FIRST_LINE;
	AUTO(pointer) char *line = formatted("%.*s", (int)size, (const char *)file->content.bytes);

	if (starts_with(line, BYTE_ORDER_MARK "#!"))
		errx(EXIT_CANNOT_RUN, "%s has a byte order mark before its #!; save it without one",
		     path);
	if (!starts_with(line, "#!"))
		return NULL;

	const char *start = line + 2 + strspn(line + 2, " \t");
	size_t length = strcspn(start, " \t\n");

	if (!length)
		errx(EXIT_CANNOT_RUN, "%s names no interpreter after its #!", path);
	if (start[length - 1] == '\r')
		errx(EXIT_CANNOT_RUN,
		     "%s has a carriage return in its first line; save it with Unix line ends",
		     path);
	return formatted("%.*s", (int)length, start);
}

static _Noreturn void refuse(const char *path, const char *cause, const char *advice)
{
	errx(EXIT_CANNOT_RUN, "%s cannot be profiled this way: %s.\n  %s", path, cause, advice);
}

static _Noreturn void refuse_unread(const char *path)
{
	if (access(path, R_OK))
		refuse(path, "it can be run but not read", "Ask for the right to read it.");
	refuse(path, "it is empty, or cannot be mapped", "Build or copy it again.");
}

/* Whether a path or a soname is that of the loader that gmon-run itself has. */
static bool is_own_loader(const char *name)
{
	AUTO(mapped_file) struct mapped_file own = { 0 };
	const char *loader = mapped_file_open(&own, "/proc/self/exe") ?
				     gmon_elf_interpreter(&own.elf) :
				     NULL;

	return loader ? !strcmp(basename(name), basename(loader)) :
			starts_with(basename(name), "ld-");
}

/* What the loader is told to run, after the options that ld.so(8) lists. */
static char *find_loaded_program(char *const *command)
{
	static const char *const with_value[] = {
		"--argv0",
		"--audit",
		"--glibc-hwcaps-mask",
		"--glibc-hwcaps-prepend",
		"--inhibit-rpath",
		"--library-path",
		"--preload",
	};
	char *const *word = command + 1;

	while (*word && starts_with(*word, "--")) {
		bool has_value = false;

		for (size_t i = 0; i < sizeof(with_value) / sizeof(*with_value); i++)
			has_value |= !strcmp(*word, with_value[i]);
		if (!has_value && strcmp(*word, "--inhibit-cache") != 0)
			break;
		word += has_value && word[1] ? 2 : 1;
	}
	if (!*word || starts_with(*word, "--") || !strchr(*word, '/'))
		refuse(*command, "it is the loader, and is not given the path of a program to run",
		       "Put that path, with a slash in it, after the loader's options.");
	return formatted("%s", *word);
}

static bool has_runtime(const struct gmon_elf *elf)
{
	FOR_EACH (section, elf->sections)
		if (!strcmp(gmon_elf_section_name(elf, section), "gmon_text"))
			return true;
	return gmon_elf_dynamic_name(elf, DT_NEEDED, "libgmon.so");
}

/*
 * Set-id bits do not matter if the loader is run on the program, as the kernel then ignores them.
 */
static void check_executable(const char *path, const struct mapped_file *file,
			     bool is_run_by_loader)
{
	const char *loader = gmon_elf_interpreter(&file->elf);
	struct stat status;

	if (file->content.size < SELFMAG || memcmp(file->content.bytes, ELFMAG, SELFMAG) != 0)
		refuse(path, "it is neither a Linux executable nor a script with a #! line",
		       "If it is a script, name its interpreter first, as in: gmon-run sh script.");
	if (!file->elf.header)
		refuse(path, "it is not an executable for this CPU and word size",
		       "Run it with a gmon-run that is built for it, or build it with gmon-cc.");
	if (file->elf.header->e_type != ET_EXEC && file->elf.header->e_type != ET_DYN)
		refuse(path, "it is an object or a core file", "Name the linked program.");
	if (!loader && gmon_elf_dynamic_name(&file->elf, DT_SONAME, ""))
		refuse(path, "it is a library, or another loader", "Name a program that loads it.");
	if ((!loader || !is_own_loader(loader)) && !is_run_by_loader && has_runtime(&file->elf))
		refuse(path,
		       loader ? "it is for another C library" :
				"it is linked statically, or is a library",
		       "It has the runtime already, so it needs no gmon-run.");
	if (!loader)
		refuse(path,
		       "it is linked statically, or is a library, so no loader can add the runtime",
		       "Link it without -static, or build it with gmon-cc; for a library, name a program that loads it.");
	if (is_run_by_loader)
		return;
	if (!is_own_loader(loader))
		refuse(path, "it is for another C library",
		       "Run it with a gmon-run that is built for that, or build it with gmon-cc.");
	if ((!stat(path, &status) && (status.st_mode & (S_ISUID | S_ISGID))) ||
	    getxattr(path, "security.capability", NULL, 0) > 0)
		refuse(path,
		       "it is set-id or has capabilities, so the loader will not add the runtime",
		       "Profile a plain copy of it, from cp, as a user who has the rights that it needs.");
}

static void examine_executable(struct program *program, const struct mapped_file *file,
			       char *const *command)
{
	const char *soname = gmon_elf_dynamic_name(&file->elf, DT_SONAME, "");
	bool is_loader = program->executable == program->path && soname && is_own_loader(soname);
	AUTO(mapped_file) struct mapped_file loaded = { 0 };

	if (is_loader) {
		program->executable = find_loaded_program(command);
		if (access(program->executable, F_OK))
			err(EXIT_NOT_FOUND, "cannot run %s", program->executable);
		if (!mapped_file_open(&loaded, program->executable))
			refuse_unread(program->executable);
		file = &loaded;
	}
	check_executable(program->executable, file, is_loader);
	program->needs_asan = gmon_elf_dynamic_name(&file->elf, DT_NEEDED, "libasan");
}

struct program program_find(char *const *command)
{
	const char *name = *command;
	struct program program = { .path = strchr(name, '/') ? formatted("%s", name) :
							       search(name) };

	refuse_shell_syntax(program.path);
	program.executable = program.path;
	for (int depth = 0; depth < MOST_INTERPRETERS; depth++) {
		AUTO(mapped_file) struct mapped_file file = { 0 };

		if (!can_run(program.executable))
			err(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run %s%s%s",
			    program.executable, depth ? ", the interpreter of " : "",
			    depth ? name : "");
		if (!mapped_file_open(&file, program.executable))
			refuse_unread(program.executable);

		char *interpreter = find_interpreter(program.executable, &file);

		if (!interpreter) {
			examine_executable(&program, &file, command);
			return program;
		}
		program.executable = interpreter;
	}
	errx(EXIT_CANNOT_RUN, "cannot run %s: its interpreters are nested too deeply", name);
}
