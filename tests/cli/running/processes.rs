use super::setting::expect;

const PROGRAM: &str = include_str!("programs/processes.c");

#[test]
fn threads_and_children_work_up_to_the_limit() {
    expect(PROGRAM, "", &[("use_64_threads", "AC", ""), ("run_300_in_turn", "AC", "")]);
}

#[test]
fn children_that_were_never_waited_for_count_too() {
    expect(PROGRAM, "", &[("leave_200_zombies", "RTE", "limit on processes")]);
}

#[test]
fn a_runtime_may_set_its_threads_priority_and_cores() {
    expect(PROGRAM, "", &[("tune_own_thread", "AC", "")]);
}
