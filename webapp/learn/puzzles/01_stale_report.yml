title: Yesterday's numbers
level: Easy
story: The morning report keeps showing yesterday's orders, though every run is green.
needs:
  - says: extract runs every time, and load_orders exactly when it has succeeded.
    claims:
      - runs(extract)
      - runs(load_orders) exactly when succeeds(extract)
  - says: send_report runs exactly when load_orders has succeeded.
    claims:
      - after(send_report, load_orders)
      - runs(send_report) exactly when succeeds(load_orders)
hints:
  - Watch the run. Which two tasks start at the same moment?
  - A task waits only for what it depends on. Where it is drawn means nothing.
  - Drag from the dot of load_orders to send_report. Or select send_report and use **Add a parent**.
moral: Tasks with no path between them run at the same time. Only an edge makes one wait.
rules: [parallel]
job:
  name: Morning report
  tasks:
    - task_key: extract
      spark_python_task: {python_file: /morning_report/extract.py}
    - task_key: load_orders
      depends_on: [{task_key: extract}]
      notebook_task: {notebook_path: /morning_report/load_orders}
    - task_key: send_report
      depends_on: [{task_key: extract}]
      sql_task: {file: {path: /morning_report/send_report.sql}, warehouse_id: reporting}
