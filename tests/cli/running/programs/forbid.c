/* forbid FEATURES COMMAND...: runs a command as on a host that lacks those features. */
#define _GNU_SOURCE
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Fails a call if its first argument has all of `bits`. */
static void refuse(int call, unsigned bits, int error) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, bits),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, bits, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program)) _exit(99);
}

int main(int count, char **words) {
    if (count < 3) return 99;
    if (strstr(words[1], "namespaces")) {
        refuse(SYS_clone, CLONE_NEWUSER, EPERM);
        refuse(SYS_unshare, CLONE_NEWUSER, EPERM);
        refuse(SYS_clone3, 0, ENOSYS);
    }
    /* As under AppArmor, where the namespace is granted but is of no use. */
    if (strstr(words[1], "mounts")) refuse(SYS_mount, 0, EACCES);
    if (strstr(words[1], "landlock")) refuse(SYS_landlock_create_ruleset, 0, ENOSYS);
    if (strstr(words[1], "openat2")) refuse(SYS_openat2, 0, ENOSYS);
    /* PR_GET_AUXV, which came with Linux 6.4. */
    if (strstr(words[1], "auxv")) refuse(SYS_prctl, 0x41555856, EINVAL);
    if (strstr(words[1], "wait4")) refuse(SYS_wait4, 0, ENOSYS);
    /* As on gVisor or WSL1. */
    int newer[] = {SYS_memfd_create, SYS_pidfd_open, SYS_close_range, SYS_openat2, SYS_unshare, SYS_clone3,
                   SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self, SYS_seccomp};
    if (strstr(words[1], "newer")) {
        for (size_t i = 0; i < sizeof newer / sizeof *newer; i++) refuse(newer[i], 0, ENOSYS);
        refuse(SYS_clone, CLONE_PIDFD, ENOSYS);
    }
    if (strstr(words[1], "memfd")) refuse(SYS_memfd_create, 0, ENOSYS);
    if (strstr(words[1], "pidfd")) refuse(SYS_pidfd_open, 0, ENOSYS), refuse(SYS_clone, CLONE_PIDFD, ENOSYS);
    if (strstr(words[1], "close_range")) refuse(SYS_close_range, 0, ENOSYS);
    /* As on macOS, where orphans go to the first process. */
    if (strstr(words[1], "subreaper")) refuse(SYS_prctl, PR_SET_CHILD_SUBREAPER, EINVAL);
    execv(words[2], words + 2);
    return 99;
}
