title: Nobody was told
level: Medium
story: >-
  send_payments is set to e-mail `oncall@example.com` on failure. On Friday no payments went out, and no e-mail did
  either.
needs:
  - says: >-
      export_hours runs every time. compute_pay, then send_payments, each run exactly when the one before has
      succeeded.
    claims:
      - runs(export_hours)
      - runs(compute_pay) exactly when succeeds(export_hours)
      - runs(send_payments) exactly when succeeds(compute_pay)
  - says: wipe_files always runs, and never before those three have ended.
    claims:
      - runs(wipe_files)
      - after(wipe_files, send_payments)
      - after(wipe_files, compute_pay)
      - after(wipe_files, export_hours)
  - says: If any of those three fails, `oncall@example.com` always gets a failure e-mail.
    claims:
      - hears('oncall@example.com', on_failure) when fails(export_hours) or fails(compute_pay) or fails(send_payments)
  - says: If nothing fails, it gets none.
    claims:
      - hears('oncall@example.com', on_failure) only when trouble()
hints:
  - A task that never starts has no failure of its own to announce.
  - >-
    The job has notifications too: click the empty canvas. But they follow the run's result, and Succeeded with
    failures fires **success**.
  - >-
    Put the address under **Notifications**, On failure, of export_hours and compute_pay too. Or put it on the job,
    and add a task below send_payments so that the run fails.
moral: A task's notification covers that task alone, and the job's covers only runs that end Failed.
rules: [green-with-failures, events]
job:
  name: Payroll
  tasks:
    - task_key: export_hours
      sql_task: {file: {path: /payroll/export_hours.sql}, warehouse_id: reporting}
    - task_key: compute_pay
      depends_on: [{task_key: export_hours}]
      notebook_task: {notebook_path: /payroll/compute_pay}
    - task_key: send_payments
      depends_on: [{task_key: compute_pay}]
      email_notifications: {on_failure: [oncall@example.com]}
      spark_python_task: {python_file: /payroll/send_payments.py}
    - task_key: wipe_files
      depends_on: [{task_key: send_payments}]
      run_if: ALL_DONE
      spark_python_task: {python_file: /payroll/wipe_files.py}
