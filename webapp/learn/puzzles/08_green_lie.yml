title: Green, but wrong
level: Medium
story: The load failed every night for a month. Each run counted as a success, so nobody looked.
needs:
  - says: take_lock runs every time, and load_invoices exactly when it has succeeded.
    claims:
      - runs(take_lock)
      - runs(load_invoices) exactly when succeeds(take_lock)
  - says: release_lock always runs, and never before the other two have ended.
    claims:
      - runs(release_lock)
      - after(release_lock, load_invoices)
      - after(release_lock, take_lock)
  - says: If any of the three fails, the run always ends Failed.
    claims:
      - ends(FAILED) when fails(take_lock) or fails(load_invoices) or fails(release_lock)
  - says: If nothing fails, the run ends Succeeded.
    claims:
      - ends(SUCCESS) when not trouble()
hints:
  - "A run's result is decided by its leaves: the tasks with nothing below them. Which are they here?"
  - release_lock has to stay All done. So the failure needs another leaf to end up in.
  - >-
    Select load_invoices and press **Add task**. The new task need do nothing: it ends Upstream failed, and so fails
    the run.
moral: >-
  An All done leaf turns a failure into Succeeded with failures. A second leaf, even an empty one, keeps the failure
  visible.
rules: [leaves-decide, all-done]
job:
  name: Invoice load
  tasks:
    - task_key: take_lock
      spark_python_task: {python_file: /invoice_load/take_lock.py}
    - task_key: load_invoices
      depends_on: [{task_key: take_lock}]
      notebook_task: {notebook_path: /invoice_load/load_invoices}
    - task_key: release_lock
      depends_on: [{task_key: load_invoices}]
      run_if: ALL_DONE
      spark_python_task: {python_file: /invoice_load/release_lock.py}
