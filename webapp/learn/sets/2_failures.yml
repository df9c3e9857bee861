title: When things go wrong
summary: Failures, cancels, retries, timeouts and repairs, and what the run's result then is.
items:
  - {topic: upstream-is-failure, kind: end-state, level: 1}
  - {topic: run-if, kind: culprit, level: 2}
  - {topic: leaves-decide, kind: result, level: 1}
  - {topic: harmless-leaves, kind: result, level: 2}
  - {topic: cancel-task, kind: next, level: 2}
  - {topic: canceling, kind: paint, level: 2}
  - {topic: retries, kind: attempts, level: 1}
  - {topic: lesson-retries, kind: order-steps, level: 2}
  - {topic: task-timeout, level: 2}
  - {topic: repair, kind: repair, level: 2}
  - {topic: lesson-repair, kind: notified, level: 2}
  - {topic: result, kind: result, level: 3}
