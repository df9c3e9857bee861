# Each job puts all six Run if conditions below the same parents.
resources:
  jobs:
    no_parents:
      name: no_parents
      tasks:
        - {task_key: all_success, run_if: ALL_SUCCESS}
        - {task_key: one_success, run_if: AT_LEAST_ONE_SUCCESS}
        - {task_key: none_failed, run_if: NONE_FAILED}
        - {task_key: all_done, run_if: ALL_DONE}
        - {task_key: one_failed, run_if: AT_LEAST_ONE_FAILED}
        - {task_key: all_failed, run_if: ALL_FAILED}
    two_parents:
      name: two_parents
      tasks:
        - {task_key: a}
        - {task_key: b, timeout_seconds: 100}
        - {task_key: all_success, depends_on: [{task_key: a}, {task_key: b}], run_if: ALL_SUCCESS}
        - {task_key: one_success, depends_on: [{task_key: a}, {task_key: b}], run_if: AT_LEAST_ONE_SUCCESS}
        - {task_key: none_failed, depends_on: [{task_key: a}, {task_key: b}], run_if: NONE_FAILED}
        - {task_key: all_done, depends_on: [{task_key: a}, {task_key: b}], run_if: ALL_DONE}
        - {task_key: one_failed, depends_on: [{task_key: a}, {task_key: b}], run_if: AT_LEAST_ONE_FAILED}
        - {task_key: all_failed, depends_on: [{task_key: a}, {task_key: b}], run_if: ALL_FAILED}
    excluded:
      name: excluded
      tasks:
        - {task_key: ok}
        - {task_key: a, depends_on: [{task_key: ok}], run_if: ALL_FAILED}
        - {task_key: all_success, depends_on: [{task_key: a}], run_if: ALL_SUCCESS}
        - {task_key: one_success, depends_on: [{task_key: a}], run_if: AT_LEAST_ONE_SUCCESS}
        - {task_key: none_failed, depends_on: [{task_key: a}], run_if: NONE_FAILED}
        - {task_key: all_done, depends_on: [{task_key: a}], run_if: ALL_DONE}
        - {task_key: one_failed, depends_on: [{task_key: a}], run_if: AT_LEAST_ONE_FAILED}
        - {task_key: all_failed, depends_on: [{task_key: a}], run_if: ALL_FAILED}
    beside_excluded:
      name: beside_excluded
      tasks:
        - {task_key: ok}
        - {task_key: a, depends_on: [{task_key: ok}], run_if: ALL_FAILED}
        - {task_key: b, timeout_seconds: 100}
        - {task_key: all_success, depends_on: [{task_key: a}, {task_key: b}], run_if: ALL_SUCCESS}
        - {task_key: one_success, depends_on: [{task_key: a}, {task_key: b}], run_if: AT_LEAST_ONE_SUCCESS}
        - {task_key: none_failed, depends_on: [{task_key: a}, {task_key: b}], run_if: NONE_FAILED}
        - {task_key: all_done, depends_on: [{task_key: a}, {task_key: b}], run_if: ALL_DONE}
        - {task_key: one_failed, depends_on: [{task_key: a}, {task_key: b}], run_if: AT_LEAST_ONE_FAILED}
        - {task_key: all_failed, depends_on: [{task_key: a}, {task_key: b}], run_if: ALL_FAILED}
    untaken:
      name: untaken
      tasks:
        - {task_key: a, condition_task: {op: EQUAL_TO, left: "1", right: "1"}}
        - {task_key: all_success, depends_on: [{task_key: a, outcome: "false"}], run_if: ALL_SUCCESS}
        - {task_key: one_success, depends_on: [{task_key: a, outcome: "false"}], run_if: AT_LEAST_ONE_SUCCESS}
        - {task_key: none_failed, depends_on: [{task_key: a, outcome: "false"}], run_if: NONE_FAILED}
        - {task_key: all_done, depends_on: [{task_key: a, outcome: "false"}], run_if: ALL_DONE}
        - {task_key: one_failed, depends_on: [{task_key: a, outcome: "false"}], run_if: AT_LEAST_ONE_FAILED}
        - {task_key: all_failed, depends_on: [{task_key: a, outcome: "false"}], run_if: ALL_FAILED}
    beside_untaken:
      name: beside_untaken
      tasks:
        - {task_key: a, condition_task: {op: EQUAL_TO, left: "1", right: "1"}}
        - {task_key: b, timeout_seconds: 100}
        - {task_key: all_success, depends_on: [{task_key: a, outcome: "false"}, {task_key: b}], run_if: ALL_SUCCESS}
        - {task_key: one_success, depends_on: [{task_key: a, outcome: "false"}, {task_key: b}], run_if: AT_LEAST_ONE_SUCCESS}
        - {task_key: none_failed, depends_on: [{task_key: a, outcome: "false"}, {task_key: b}], run_if: NONE_FAILED}
        - {task_key: all_done, depends_on: [{task_key: a, outcome: "false"}, {task_key: b}], run_if: ALL_DONE}
        - {task_key: one_failed, depends_on: [{task_key: a, outcome: "false"}, {task_key: b}], run_if: AT_LEAST_ONE_FAILED}
        - {task_key: all_failed, depends_on: [{task_key: a, outcome: "false"}, {task_key: b}], run_if: ALL_FAILED}
