/* SPDX-License-Identifier: MIT */
/* gmon-run: runs a program with the runtime in it, and collects its profiles. */
#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "environment.h"
#include "live_record.h"
#include "planner.h"

static struct options options;
static struct workplace place;
static struct program program;

/* So that none of our files gets the number of a stream that the program is to find closed. */
static void hold_closed_streams(void)
{
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/", O_PATH | O_CLOEXEC);
}

/* The other end of a pipe must see it close when the program closes it. */
static void let_go_of(int fd)
{
	close(fd);
	hold_closed_streams();
}

static int run_program(void)
{
	pid_t child = child_fork();

	if (!child) {
		environment_prepare(&options, &program, place.run_id);
		execv(program.path, options.command);
		err(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run %s",
		    program.path);
	}
	let_go_of(STDIN_FILENO);
	if (!options.report)
		let_go_of(STDOUT_FILENO);
	return child_wait(child);
}

static _Noreturn void become_reader(void)
{
	struct texts words = { 0 };

	ARRAY_PUSH(words) = installed_file("gprof-lite");
	for (char *rest = formatted("%s", options.report), *word; (word = strsep(&rest, " "));)
		if (*word)
			ARRAY_PUSH(words) = word;
	ARRAY_PUSH(words) = formatted("--");
	ARRAY_PUSH(words) = program.executable;
	FOR_EACH (record, place.records)
		ARRAY_PUSH(words) = *record;
	ARRAY_PUSH(words) = NULL;
	unsetenv("GMON_LIVE_DIR");
	execv(*words.items, words.items);
	err(EXIT_OWN_FAILURE, "the profile is written, but gprof-lite cannot be run to read it");
}

static bool report(void)
{
	if (!place.records.length) {
		warnx("there is no profile to report on");
		return false;
	}

	pid_t reader = child_fork();

	if (!reader)
		become_reader();

	int status = child_wait(reader);

	/* One that a closed pipe has ended, as behind head, has not failed. */
	return !WIFEXITED(status) || !WEXITSTATUS(status);
}

static bool collect(void)
{
	bool has_survivors = child_has_survivors(), is_collected = workplace_collect(&place);

	if (has_survivors && place.destination)
		warnx("some processes still run; their profiles will be in %s", place.results);
	else if (!is_collected)
		warnx("the profiles stay in %s", place.results);
	else
		workplace_remove(&place);
	return is_collected;
}

static _Noreturn void profile(void)
{
	hold_closed_streams();
	program = program_find(*options.command);
	workplace_open(&place, &options.settings);
	child_prepare();
#if HAVE_PATCHER
	struct planner planner = options.counts ? planner_start(&options, &place) :
						  (struct planner){ 0 };
#endif

	int status = run_program();

#if HAVE_PATCHER
	if (options.counts)
		planner_stop(&planner);
	if (options.counts && !options.is_quiet)
		planner_summarize(&planner, &options, &place);
#endif

	bool is_done = collect() && (!options.report || report());

	if (!is_done && !status)
		exit(EXIT_OWN_FAILURE);
	child_end_alike(status);
}

int main(int argc, char **argv)
{
	options_parse(&options, argc, argv);
	if (options.help)
		options_write_help(stdout);
	else if (options.version)
		puts("gmon-run " PACKAGE_VERSION);
	else if (options.paused || options.resumed)
		live_record_pause(options.paused ? options.paused : options.resumed,
				  options.paused);
	else
		profile();
	if (fclose(stdout))
		err(EXIT_OWN_FAILURE, "standard output");
	return EXIT_SUCCESS;
}
