/* SPDX-License-Identifier: MIT */
#include "planner.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "plan_request.h"

static struct {
	pid_t pid;
	int stop_pipe; /* closed to make the planner stop */
	struct plan_totals *totals;
} planner;

/* Fails once the stop pipe is closed, and the agents that were waiting have been accepted. */
static int next_client(int listener, int stop_pipe)
{
	struct pollfd events[] = { { listener, POLLIN, 0 }, { stop_pipe, POLLIN, 0 } };

	if (poll(events, 2, -1) > 0 && events[1].revents)
		shutdown(listener, SHUT_RDWR);
	return accept(listener, NULL, NULL);
}

static _Noreturn void serve(const struct plan_service *service, int listener, int stop_pipe)
{
	/* The planner must not keep the program's pipes open. */
	close(STDIN_FILENO);
	close(STDOUT_FILENO);
	signal(SIGCHLD, SIG_IGN);
	/* An agent that refuses a plan does not read the rest. */
	signal(SIGPIPE, SIG_IGN);
	for (int client; (client = next_client(listener, stop_pipe)) >= 0 || errno == ECONNABORTED;
	     close(client))
		if (client >= 0 && !child_fork_helper()) {
			close(listener);
			plan_request_answer(service, client);
			_exit(EXIT_SUCCESS);
		}
	/* This returns once all of its children have ended. */
	wait(NULL);
	_exit(EXIT_SUCCESS);
}

static void interrupt(void)
{
	planner.totals->interruptions++;
}

void planner_start(const struct options *options, const struct run_directory *run)
{
	struct sockaddr_un address = planner_address(run->run_id);
	AUTO(pointer) char *log_path = formatted("%s/" LOG_NAME, run->results);
	struct plan_service service = {
		.options = options,
		.directory = run->root,
		.totals = mmap(NULL, sizeof(*service.totals), PROT_READ | PROT_WRITE,
			       MAP_SHARED | MAP_ANONYMOUS, -1, 0),
		.log = fopen(log_path, "ae"),
	};
	int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), stop_pipe[2];

	if (service.totals == MAP_FAILED || !service.log || listener < 0 ||
	    bind(listener, (struct sockaddr *)&address, sizeof(address)) ||
	    listen(listener, SOMAXCONN) || pipe2(stop_pipe, O_CLOEXEC) ||
	    (planner.pid = child_fork_helper()) < 0)
		err(EXIT_OWN_FAILURE, "cannot start the process that plans the patches");
	if (!planner.pid) {
		close(stop_pipe[1]);
		serve(&service, listener, stop_pipe[0]);
	}
	/* With the socket open here, the program would wait for good if the planner died. */
	close(listener);
	close(stop_pipe[0]);
	fclose(service.log);
	planner.stop_pipe = stop_pipe[1];
	planner.totals = service.totals;
	child_call_when_asked_to_end(interrupt);
}

void planner_stop(void)
{
	close(planner.stop_pipe);
	child_wait_for_helper(planner.pid);
}

void planner_summarize(const struct options *options, const struct run_directory *run)
{
	const struct plan_totals *totals = planner.totals;
	unsigned long skipped = totals->functions - totals->counted, modules = totals->modules;
	bool has_log = run->destination && run->has_log;
	AUTO(pointer) char *traced = formatted(" and traced %lu", totals->traced);
	AUTO(pointer)
	char *whole = formatted(", and %lu whole module%s", totals->skipped_modules,
				totals->skipped_modules == 1 ? "" : "s");

	if (!totals->requests) {
		warnx("patched nothing: no process of this run asked for its patches");
		return;
	}
	if (!totals->planned_modules && !totals->skipped_modules && !totals->built_modules) {
		warnx("patched nothing: no module of this run is chosen for patching");
		return;
	}
	if (!totals->functions && !totals->skipped_modules) {
		if (totals->built_modules)
			warnx("patched nothing: the program was linked for profiling, so it counts calls itself, but only in code that was also compiled for that%s",
			      options->traces ?
				      "; it has a trace only if that build was by gmon-cc --trace" :
				      "");
		else
			warnx("patched nothing: the patterns choose no function; a stripped file's have no names");
		return;
	}
	warnx("counted %lu%s of %lu functions in %lu module%s; skipped %lu%s%s%s%s",
	      totals->counted, options->traces ? traced : "", totals->functions, modules,
	      modules == 1 ? "" : "s", skipped, totals->skipped_modules ? whole : "",
	      has_log ? "; see " : "", has_log ? run->destination : "", has_log ? LOG_NAME : "");
}
