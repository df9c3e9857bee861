title: When zero is not zero
level: Medium
story: >-
  reconcile sets `gap`, the size of the difference between two ledgers: 0 or more, written with any number of
  decimals. Books that balance are being sent for review.
values:
  gap: {reference: "{{tasks.reconcile.values.gap}}", may_be: amount}
needs:
  - says: reconcile runs every time.
    claims:
      - runs(reconcile)
  - says: close_books runs exactly when reconcile has succeeded and `gap` is zero.
    claims:
      - runs(close_books) exactly when succeeds(reconcile) and gap <= 0
  - says: request_review runs exactly when reconcile has succeeded and `gap` is above zero.
    claims:
      - runs(request_review) exactly when succeeds(reconcile) and gap > 0
hints:
  - Watch the run, and select is_balanced. What exactly did it compare?
  - "`==` and `!=` compare text, so `0.0` is not `0`. The other four operators compare numbers."
  - The gap is never negative, so change the operator of is_balanced to `<=`.
moral: "`==` compares text. For numbers, use an operator that orders them."
rules: [compare]
job:
  name: Ledger close
  tasks:
    - task_key: reconcile
      notebook_task: {notebook_path: /ledger_close/reconcile}
    - task_key: is_balanced
      depends_on: [{task_key: reconcile}]
      condition_task: {op: EQUAL_TO, left: "{{tasks.reconcile.values.gap}}", right: "0"}
    - task_key: close_books
      depends_on: [{task_key: is_balanced, outcome: "true"}]
      sql_task: {file: {path: /ledger_close/close_books.sql}, warehouse_id: reporting}
    - task_key: request_review
      depends_on: [{task_key: is_balanced, outcome: "false"}]
      spark_python_task: {python_file: /ledger_close/request_review.py}
