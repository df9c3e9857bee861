title: Branches, loops and parameters
summary: If/else, For each, Run Job, which parameter wins, and tasks that are disabled or left out.
items:
  - {topic: compare, kind: branch, level: 1}
  - {topic: false-is-success, level: 1}
  - {topic: untaken, kind: end-state, level: 2}
  - {topic: if-else, kind: paint, level: 2}
  - {topic: loop-concurrency, kind: duration, level: 1}
  - {topic: loop-failure, level: 2}
  - {topic: run-job, level: 2}
  - {topic: job-parameter-wins, kind: parameter, level: 1}
  - {topic: pushdown, kind: parameter, level: 2}
  - {topic: disabled-parent, kind: end-state, level: 2}
  - {topic: disabled, kind: which-run, level: 2}
  - {topic: if-else, kind: gap, level: 2}
