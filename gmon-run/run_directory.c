/* SPDX-License-Identifier: MIT */
#include "run_directory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file_copy.h"
#include "common/format/liveness.h"
#include "common/run_files.h"
#include "kept_binaries.h"

static void choose_destination(struct run_directory *run, const char *directory, size_t length)
{
	run->destination = formatted("%.*s", (int)length, directory);
	if (strlen(run->destination) < length || strchr(run->destination, *PROGRAM_MARK))
		errx(EXIT_OWN_FAILURE,
		     "--out may have %%p and %%e in its file name, but not in its directory");
	if (access(length ? run->destination : ".", W_OK | X_OK))
		errx(EXIT_OWN_FAILURE,
		     "cannot write the profile in %s: %s; choose a path with --out",
		     length ? run->destination : "the current directory", strerror(errno));
}

static void make_directories(struct run_directory *run, const char *wanted)
{
	const char *temporary = getenv("TMPDIR");
	const char *parent = *wanted ? wanted : temporary && *temporary ? temporary : P_tmpdir;
	AUTO(pointer) char *template = formatted("%s/" GMON_PRIVATE_PREFIX "XXXXXX", parent);

	if (!mkdtemp(template) || !(run->root = realpath(template, NULL)) ||
	    mkdir(run->results = formatted("%s/" GMON_PRIVATE_RESULTS, run->root), S_IRWXU))
		errx(EXIT_OWN_FAILURE,
		     "cannot make a directory in %s: %s; choose another with --live-dir", parent,
		     strerror(errno));
}

void run_directory_name_profile(struct run_directory *run, const struct options *options,
				const struct program *program, pid_t pid)
{
	char path[PATH_MAX], *rest = path;

	if (!run->destination || !gmon_pattern_expand(&options->settings.out, pid, false, path))
		return;
	free(run->profile);
	run->profile = formatted("%s", strsep(&rest, PROGRAM_MARK));
	while (rest) {
		AUTO(pointer) char *start = run->profile;

		run->profile = formatted("%s%s%s", start, basename(program->executable),
					 strsep(&rest, PROGRAM_MARK));
	}
}

void run_directory_show(const struct run_directory *run)
{
	AUTO(pointer) char *path = formatted("%s/" GMON_PRIVATE_ORIGIN, run->root);
	AUTO(pointer) char *start = realpath(".", NULL);
	AUTO(pointer)
	char *destination = run->profile ?
				    realpath(*run->destination ? run->destination : ".", NULL) :
				    NULL;
	int root = open(run->root, O_PATH | O_CLOEXEC);
	FILE *origin = fopen(path, "wx");

	if (root >= 0) {
		dup3(root, STDIN_FILENO, O_CLOEXEC);
		close(root);
	}
	if (!origin)
		return;
	fprintf(origin, "%s%c", start ? start : "", '\0');
	if (destination)
		fprintf(origin, "%s/%s%c", destination, basename(run->profile), '\0');
	fclose(origin);
}

static bool is_file_at(const struct stat *file, const char *path)
{
	struct stat other;

	return !stat(path, &other) && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

/* Refuses a path that no profile can replace, before a long run rather than after it. */
static void check_replaceable(const char *path, const struct program *program)
{
	struct stat status;

	if (!path || lstat(path, &status))
		return;
	if (S_ISDIR(status.st_mode))
		errx(EXIT_OWN_FAILURE, "%s is a directory; name a file, as in --out=%s/gmon.out",
		     path, path);
	if (!S_ISREG(status.st_mode))
		errx(EXIT_OWN_FAILURE,
		     "%s is a link, pipe or device, which a profile does not replace; choose a path with --out",
		     path);
	if (is_file_at(&status, program->path) || is_file_at(&status, program->executable))
		errx(EXIT_OWN_FAILURE,
		     "the profile would replace the program, %s; choose a path with --out", path);
}

void run_directory_open(struct run_directory *run, const struct options *options,
			const struct program *program)
{
	const struct gmon_settings *settings = &options->settings;
	const struct gmon_pattern *out = &settings->out;
	const char *slash = memrchr(out->text, '/', out->length);
	size_t start = slash ? (size_t)(slash + 1 - out->text) : 0;

	if (getentropy(&run->run_id, sizeof(run->run_id)))
		err(EXIT_OWN_FAILURE, "cannot draw a random number");
	run->lock = options->out_directory ? out_directory_claim(options->out_directory) : -1;
	if (strcmp(out->text, "/dev/null") != 0)
		choose_destination(run, out->text, start);
	run_directory_name_profile(run, options, program, 0);
	check_replaceable(run->profile, program);
	make_directories(run, settings->live_directory);

	AUTO(pointer) char *directory = options_as_pattern(run->results, strlen(run->results));
	AUTO(pointer) char *name = options_as_pattern(out->text + start, out->length - start);
	AUTO(pointer) char *path = formatted("%s/%s", directory, name);

	setenv("GMON_OUT", run->destination || options_run_reader(options) ? path : "/dev/null",
	       true);
	setenv("GMON_LIVE_DIR", run->results, true);
}

static bool move(const char *from, const char *to)
{
	struct stat status;

	/* As the runtime does, it replaces no link, device or directory. */
	if (!lstat(to, &status) && !S_ISREG(status.st_mode)) {
		errno = EEXIST;
		return false;
	}
	return !rename(from, to) || (errno == EXDEV && file_copy(from, to) && !unlink(from));
}

/* A file of events is named after its live record. */
static bool is_in_use(const char *path)
{
	const char *name = basename(path);
	AUTO(pointer)
	char *record = formatted("%.*s" GMON_RECORD_SUFFIX,
				 (int)(name - path) + (int)strcspn(name, "."), path);
	int fd = starts_with(name, GMON_LIVE_PREFIX) ? open(record, O_RDONLY) : -1;
	bool is_running = fd >= 0 && live_record_is_in_use(fd);

	if (fd >= 0)
		close(fd);
	return is_running;
}

static bool collect(struct run_directory *run, const char *name)
{
	AUTO(pointer) char *from = formatted("%s/%s", run->results, name);
	AUTO(pointer)
	char *to = run->destination ? formatted("%s%s", run->destination, name) :
				      formatted("%s", from);
	const char *suffix = strrchr(name, '.');

	/* A log alone would be taken for that of an earlier profile. */
	if (is_in_use(from) || !run->has_results)
		return true;
	if (run->destination && !move(from, to)) {
		warn("cannot write %s", to);
		warnx("the profiles stay in %s", run->results);
		run->holds_profiles = true;
		return false;
	}
	run->has_profile |= run->profile && !strcmp(to, run->profile);
	run->has_log |= !strcmp(name, LOG_NAME);
	if (suffix && !strcmp(suffix, GMON_RECORD_SUFFIX))
		ARRAY_PUSH(run->records) = formatted("%s", to);
	return true;
}

static int is_result(const struct dirent *entry)
{
	return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
	       !starts_with(entry->d_name, GMON_TEMPORARY_PREFIX);
}

bool run_directory_collect(struct run_directory *run)
{
	struct dirent **entries = NULL;
	int count = scandir(run->results, &entries, is_result, alphasort);
	bool is_done = count >= 0;

	if (!is_done)
		warnx("the profile is lost: %s: %s; choose a place that the program leaves alone with --live-dir",
		      run->results, strerror(errno));
	if (is_done && run->lock >= 0 && !out_directory_clear(run->destination)) {
		warnx("the profiles stay in %s", run->results);
		run->holds_profiles = true;
		is_done = false;
	}
	for (int i = 0; i < count; i++)
		run->has_results |= strcmp(entries[i]->d_name, LOG_NAME) != 0;
	for (int i = 0; i < count; i++) {
		is_done = is_done && collect(run, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	if (is_done && run->lock >= 0)
		binaries_keep(run->destination, &run->records);
	return is_done;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
	(void)status;
	(void)kind;
	(void)walk;
	return remove(path);
}

void run_directory_remove(const struct run_directory *run)
{
	nftw(run->root, remove_entry, 2, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
