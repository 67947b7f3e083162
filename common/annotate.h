/* SPDX-License-Identifier: MIT */
/*
 * Marks for the runtime's functions.  There are three classes, and a function
 * calls only its own class or a stricter one:
 *
 *   hook path    runs between a call and its callee, with every argument
 *                register live: raw system calls only, never libc
 *   signal-safe  may call libc, but neither malloc nor stdio streams
 *   ordinary     runs only where the host could call anything
 *
 * Whatever is not marked as hook path or described as ordinary is signal-safe,
 * because programs call exit() from their signal handlers.
 */
#ifndef GMON_ANNOTATE_H
#define GMON_ANNOTATE_H

/* Samples in this section are the profiler's own cost. */
#ifdef __ELF__
#define GMON_HOOK_PATH __attribute__((section("gmon_text")))
#else
#define GMON_HOOK_PATH /* only the reader is built there */
#endif

/*
 * A function that is always inlined, so that it becomes part of the hook path wherever that uses
 * it.
 */
#define GMON_INLINE static inline __attribute__((always_inline))

/* Whether the code starts with the bytes of a string literal. */
#define gmon_code_is(code, literal) (!__builtin_memcmp(code, literal, sizeof(literal) - 1))

#define GMON_HIDDEN __attribute__((visibility("hidden")))

/* Any other model of thread-local storage may allocate or lock at a thread's first access. */
#define GMON_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

/* Weak, so that a program's own function of that name wins a static link. */
#define GMON_EXPORT __attribute__((visibility("default"), weak))

/*
 * Run before every constructor, or after every destructor, of the module.
 * The constructor attribute does not allow priority 0.
 */
#define GMON_RUN_FIRST(function)                                                                   \
	static void (*function##_entry)(void)                                                      \
		__attribute__((used, section(".init_array.00000"))) = function
#define GMON_RUN_LAST(function)                                                                    \
	static void (*function##_entry)(void)                                                      \
		__attribute__((used, section(".fini_array.00000"))) = function

#endif
