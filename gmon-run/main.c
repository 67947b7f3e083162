/* SPDX-License-Identifier: MIT */
/* gmon-run: runs a program with the runtime in it, and collects its profiles. */
#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "common/format/record.h"
#include "ending.h"
#include "environment.h"
#include "planner.h"
#include "trace_control.h"

static struct options options;
static struct run_directory run_files;
static struct program program;

/* Fills closed standard streams, so that none of our files gets one of their numbers. */
static void hold_closed_streams(void)
{
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/", O_PATH | O_CLOEXEC);
}

/* When the program closes a pipe or a locked file, no copy of ours may keep it open. */
static void close_inherited_files(int start_event)
{
	int last_kept = start_event > run_files.lock ? start_event : run_files.lock;

	close(STDIN_FILENO);
	if (!options_run_reader(&options))
		close(STDOUT_FILENO);
	hold_closed_streams();
	for (int fd = STDERR_FILENO + 1; fd < last_kept; fd++)
		if (fd != start_event && fd != run_files.lock)
			close(fd);
	closefrom(last_kept + 1);
}

static _Noreturn void become_program(int start_event)
{
	eventfd_t unused;

	environment_prepare(&options, &program, &run_files);
	eventfd_read(start_event, &unused);
	execv(program.path, options.command);
	err(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run %s", program.path);
}

/* The child waits for the planner, which starts later so that it has none of the child's files. */
static int run_program(void)
{
	int start_event = eventfd(0, EFD_CLOEXEC);

	if (start_event < 0)
		err(EXIT_OWN_FAILURE, "cannot start a process");

	pid_t child = child_fork();

	if (!child)
		become_program(start_event);
	close_inherited_files(start_event);
	run_directory_name_profile(&run_files, &options, &program, child);
	run_directory_show(&run_files);
#if HAVE_PATCHER
	if (options.counts)
		planner_start(&options, &run_files);
#endif
	eventfd_write(start_event, 1);

	int status = child_wait(child);

	ending_write(run_files.results, child, status);
#if HAVE_PATCHER
	if (options.counts)
		planner_stop();
#endif
	return status;
}

static void summarize_patching(void)
{
#if HAVE_PATCHER
	if (!options.counts || options.is_quiet || (run_files.profile && !run_files.has_results))
		return;
	planner_summarize(&options, &run_files);
	patch_rules_warn_of_unmatched(&options.modules, "program or library of this run");
	patch_rules_warn_of_unmatched(&options.functions,
				      "symbol in the modules that are chosen for patching");
#endif
}

/* Each of these adds the reader's arguments for one of the things that it is run for. */
typedef void reader_request(struct texts *words);

static void add_records(struct texts *words)
{
	FOR_EACH (record, run_files.records)
		ARRAY_PUSH(*words) = *record;
}

static void ask_for_report(struct texts *words)
{
	FOR_EACH (word, options.reader_options)
		ARRAY_PUSH(*words) = *word;
	ARRAY_PUSH(*words) = formatted("--");
	ARRAY_PUSH(*words) = program.executable;
	add_records(words);
}

/* No program is named, so the reader puts the one that did the work first, and not its shell. */
static void ask_for_summary(struct texts *words)
{
	ARRAY_PUSH(*words) = formatted("--format=summary");
	ARRAY_PUSH(*words) = formatted("--");
	if (options.out_directory)
		ARRAY_PUSH(*words) = formatted("%s", options.out_directory);
	else
		add_records(words);
}

static _Noreturn void become_reader(reader_request *request)
{
	struct texts words = { 0 };

	ARRAY_PUSH(words) = installed_file("gprof-lite");
	request(&words);
	ARRAY_PUSH(words) = NULL;
	unsetenv("GMON_LIVE_DIR");
	execv(*words.items, words.items);
	err(EXIT_OWN_FAILURE, "the profile is written, but gprof-lite cannot be run to read it");
}

static bool run_reader(reader_request *request)
{
	pid_t reader = child_fork();

	if (!reader)
		become_reader(request);

	int status = child_wait(reader);

	/* A reader that was ended by a closed pipe, as in front of head, has not failed. */
	if (!status || (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE))
		return true;
	if (WIFSIGNALED(status))
		warnx("gprof-lite did not finish: %s", strsignal(WTERMSIG(status)));
	return false;
}

/* The summary comes last, so that it is what stays on the screen. */
static bool report(void)
{
	if (!run_files.records.length) {
		warnx("there is no profile to report on");
		return false;
	}

	bool has_reported = !options.reports || run_reader(ask_for_report);

	return (!options.summarizes || run_reader(ask_for_summary)) && has_reported;
}

/* Without this warning, the file of an earlier run might be taken for this run's. */
static void warn_of_missing_profile(void)
{
	if (run_files.has_profile || !run_files.profile || options.is_quiet)
		return;

	bool is_stale = !access(run_files.profile, F_OK);

	if (!run_files.has_results)
		warnx("%s %s, as the program ended before its profile began", run_files.profile,
		      is_stale ? "is from an earlier run" : "is not written");
	if (!run_files.records.length || options.out_directory)
		return;
	/* Under the usual name, gprof-lite needs no help to find the records. */
	if (is_stale ||
	    (strcmp(run_files.profile, GMON_USUAL_PROFILE) != 0 && !options_run_reader(&options)))
		warnx("%s %s, as the program ended by a signal, _exit or exec; this run is in %s" GMON_LIVE_PREFIX
		      "*" GMON_RECORD_SUFFIX " and any profiles with a process id",
		      run_files.profile, is_stale ? "is from an earlier run" : "is not written",
		      run_files.destination);
}

static _Noreturn void profile(void)
{
	hold_closed_streams();
	patch_rules_share(&options.modules);
	patch_rules_share(&options.functions);
	program = program_find(options.command);
	run_directory_open(&run_files, &options, &program);
	child_prepare();

	int status = run_program();
	bool has_survivors = child_has_survivors(),
	     is_collected = run_directory_collect(&run_files);

	summarize_patching();
	if (has_survivors)
		warnx("some processes still run; their files will be in %s", run_files.results);
	if (is_collected)
		warn_of_missing_profile();

	bool is_done = is_collected && (!options_run_reader(&options) || report());

	if (!has_survivors && !run_files.holds_profiles)
		run_directory_remove(&run_files);
	if (!is_done && !status)
		exit(EXIT_OWN_FAILURE);
	child_exit_as(status);
}

int main(int argc, char **argv)
{
	options_parse(&options, argc, argv);
	if (options.help)
		options_write_help(stdout);
	else if (options.version)
		puts("gmon-run " PACKAGE_VERSION);
	else if (options.paused || options.resumed)
		trace_set_paused(options.paused ? options.paused : options.resumed, options.paused);
	else
		profile();
	if (fclose(stdout))
		err(EXIT_OWN_FAILURE, "standard output");
	return EXIT_SUCCESS;
}
