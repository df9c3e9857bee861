title: Dependencies and Run if
summary: What starts when, the six conditions, and Excluded against Upstream failed. For a first class.
items:
  - {topic: parallel, kind: starts-now, level: 1}
  - {topic: waits-for-all, kind: next, level: 1}
  - {topic: depends-on, kind: order-tasks, level: 1}
  - {topic: all-success, kind: end-state, level: 1}
  - {topic: all-done, kind: next, level: 1}
  - {topic: at-least-one-success, kind: end-state, level: 1}
  - {topic: at-least-one-failed, kind: next, level: 1}
  - {topic: none-failed, kind: end-state, level: 1}
  - {topic: run-if, kind: match, level: 1}
  - {topic: all-excluded, kind: end-state, level: 1}
  - {topic: run-if, kind: pick-run-if, level: 2}
  - {topic: excluded, kind: paint, level: 1}
