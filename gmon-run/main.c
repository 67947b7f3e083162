/* SPDX-License-Identifier: MIT */
/* gmon-run: runs a program with the runtime in it, and collects its profiles. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "common/format/record.h"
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

/* The other end of a pipe must see it close when the program closes it, and so with a lock. */
static void let_go_of_files(int kept)
{
	close(STDIN_FILENO);
	if (!options.reports)
		close(STDOUT_FILENO);
	hold_closed_streams();
	for (int fd = STDERR_FILENO + 1; fd < kept; fd++)
		close(fd);
	closefrom(kept + 1);
}

static _Noreturn void become_program(int gate)
{
	eventfd_t unused;

	environment_prepare(&options, &program, &place);
	eventfd_read(gate, &unused);
	execv(program.path, options.command);
	err(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run %s", program.path);
}

/* The child waits for the planner, which starts later so that it has none of the child's files. */
static int run_program(void)
{
	int gate = eventfd(0, EFD_CLOEXEC);

	if (gate < 0)
		err(EXIT_OWN_FAILURE, "cannot start a process");

	pid_t child = child_fork();

	if (!child)
		become_program(gate);
	let_go_of_files(gate);
	workplace_name_profile(&place, &options, &program, child);
#if HAVE_PATCHER
	if (options.counts)
		planner_start(&options, &place);
#endif
	eventfd_write(gate, 1);

	int status = child_wait(child);

#if HAVE_PATCHER
	if (options.counts)
		planner_stop();
#endif
	return status;
}

static void summarize_patching(void)
{
#if HAVE_PATCHER
	if (!options.counts || options.is_quiet || (place.profile && !place.has_results))
		return;
	planner_summarize(&options, &place);
	rules_warn_of_unmatched(&options.modules, "program or library of this run");
	rules_warn_of_unmatched(&options.functions,
				"symbol in the modules that are chosen for patching");
#endif
}

static _Noreturn void become_reader(void)
{
	struct texts words = { 0 };

	ARRAY_PUSH(words) = installed_file("gprof-lite");
	FOR_EACH (word, options.reader_options)
		ARRAY_PUSH(words) = *word;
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
	if (!status || (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE))
		return true;
	if (WIFSIGNALED(status))
		warnx("gprof-lite did not finish: %s", strsignal(WTERMSIG(status)));
	return false;
}

/* Lest a file of an earlier run be taken for this one's. */
static void warn_of_missing_profile(void)
{
	if (place.has_profile || !place.profile || options.is_quiet)
		return;

	bool is_stale = !access(place.profile, F_OK);

	if (!place.has_results)
		warnx("%s %s, as the program ended before its profile began", place.profile,
		      is_stale ? "is from an earlier run" : "is not written");
	if (!place.records.length)
		return;
	/* Under the usual name, gprof-lite needs no help to find the records. */
	if (is_stale || (strcmp(place.profile, GMON_USUAL_PROFILE) != 0 && !options.reports))
		warnx("%s %s, as the program ended by a signal, _exit or exec; this run is in %s" GMON_LIVE_PREFIX
		      "*" GMON_RECORD_SUFFIX " and any profiles with a process id",
		      place.profile, is_stale ? "is from an earlier run" : "is not written",
		      place.destination);
}

static _Noreturn void profile(void)
{
	hold_closed_streams();
	rules_share(&options.modules);
	rules_share(&options.functions);
	program = program_find(options.command);
	workplace_open(&place, &options, &program);
	child_prepare();

	int status = run_program();
	bool has_survivors = child_has_survivors(), is_collected = workplace_collect(&place);

	summarize_patching();
	if (has_survivors)
		warnx("some processes still run; their files will be in %s", place.results);
	if (is_collected)
		warn_of_missing_profile();

	bool is_done = is_collected && (!options.reports || report());

	if (!has_survivors && !place.holds_profiles)
		workplace_remove(&place);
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
