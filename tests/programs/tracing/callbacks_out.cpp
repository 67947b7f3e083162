/* SPDX-License-Identifier: MIT */
/* Functions that libraries call and that end in a jump to libc, and calls that never return. */
#include <csetjmp>
#include <cstdlib>
#include <fcntl.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

#include "../work.h"

enum { NAP_US = 30000 };

static jmp_buf landing;
static volatile bool has_cleaned_up;
static volatile int count;

struct cleanup {
	~cleanup()
	{
		has_cleaned_up = true;
	}
};

extern "C" {
FN void once()
{
	count = 0;
	usleep(NAP_US);
}

FN void at_exit()
{
	count = 1;
	usleep(NAP_US);
}

FN void brief()
{
	count = 2;
	close(-1);
}

FN void wait_for_ever()
{
	count = 3;
	pause();
}

FN void *cancelled(void *)
{
	static void (*volatile pointer)() = wait_for_ever;
	const cleanup guard;

	pointer();
	return nullptr;
}

FN void *by_number(void *)
{
	static const timespec nap = { 0, NAP_US * 1000L };

	return reinterpret_cast<void *>(syscall(SYS_nanosleep, &nap, nullptr));
}

FN ssize_t fill(int fd)
{
	static char bytes[1 << 20];

	return read(fd, bytes, sizeof(bytes));
}

FN void jump()
{
	longjmp(landing, 1); /* NOLINT(cert-err52-cpp) */
}

FN void lands()
{
	if (!setjmp(landing)) /* NOLINT(cert-err52-cpp) */
		jump();
	usleep(NAP_US);
	count = 4;
}

FN void throws()
{
	if (count)
		throw 1;
	count = 6;
}

FN void catches()
{
	try {
		throws();
	} catch (int) {
		usleep(NAP_US);
	}
	count = 5;
}
}

static void known()
{
	static pthread_once_t control = PTHREAD_ONCE_INIT;
	pthread_t thread;

	std::thread([] { usleep(NAP_US); }).join();
	pthread_once(&control, once);
	EXPECT(!pthread_create(&thread, nullptr, cancelled, nullptr));
	EXPECT(!pthread_cancel(thread) && !pthread_join(thread, nullptr) && has_cleaned_up);
	EXPECT(!atexit(at_exit) && !atexit(brief));
}

static void unknown()
{
	pthread_t thread;

	EXPECT(!pthread_create(&thread, nullptr, by_number, nullptr));
	EXPECT(!pthread_join(thread, nullptr));
}

static void busy()
{
	const int zeros = open("/dev/zero", O_RDONLY);

	FOR_MS(200)
	EXPECT(fill(zeros) > 0);
}

static void jumps()
{
	lands();
	catches();
}

int main(int argc, char **argv)
{
	SCENARIO(known);
	SCENARIO(unknown);
	SCENARIO(busy);
	SCENARIO(jumps);
	return 2;
}
