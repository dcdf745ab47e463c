/* Linked into a plain build with debug information. When a signal ends the program, it prints the source
 * lines of the failing address and of its callers. It is valid as C and as C++. */
#ifdef __linux__
#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#include <elf.h>
#include <signal.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

enum { MAX_FRAMES = 32, FIRST_ADDRESS = 4, STACK_BYTES = 1 << 16 };

/* The linker puts this at the program's ELF header. */
extern const Elf64_Ehdr __ehdr_start;

static char addresses[MAX_FRAMES][24];
/* The command `addr2line -i -e PROGRAM ADDRESS...`. */
static const char *words[FIRST_ADDRESS + MAX_FRAMES + 1] = {"addr2line", "-i", "-e"};
static int frames;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *unused) {
    (void)unused;
    int was_interrupted = 0;
    unsigned long address = _Unwind_GetIPInfo(context, &was_interrupted);

    /* The handler's own frames come before the one that the signal interrupted. */
    if (frames == 0 && !was_interrupted) return _URC_NO_REASON;

    /* A caller's address is that of the instruction after the call. */
    if (!was_interrupted) address--;
    if (__ehdr_start.e_type == ET_DYN) address -= (unsigned long)&__ehdr_start;

    snprintf(addresses[frames], sizeof addresses[frames], "%lx", address);
    words[FIRST_ADDRESS + frames] = addresses[frames];
    frames++;
    return frames == MAX_FRAMES ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static void print_trace(int number) {
    _Unwind_Backtrace(add_frame, NULL);
    if (frames > 0 && fork() == 0) {
        /* An index far past an array on the stack gives SIGBUS on x86-64. It means the same as SIGSEGV. */
        dprintf(2, "\ncrash trace: signal %d\n", number == SIGBUS ? SIGSEGV : number);
        dup2(2, 1);
        words[FIRST_ADDRESS - 1] = (const char *)getauxval(AT_EXECFN);
        execvp(words[0], (char *const *)words);
        _exit(1);
    }
    waitpid(-1, NULL, 0);
    raise(number);
}

__attribute__((constructor(101))) static void catch_signals(void) {
    static char memory[STACK_BYTES];
    static stack_t stack;
    stack.ss_sp = memory;
    stack.ss_size = sizeof memory;
    sigaltstack(&stack, NULL);

    static struct sigaction action;
    action.sa_handler = print_trace;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    sigaction(SIGFPE, &action, NULL);
    sigaction(SIGILL, &action, NULL);
    sigaction(SIGABRT, &action, NULL);
}
#endif
