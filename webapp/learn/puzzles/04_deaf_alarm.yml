title: The alarm that missed one
level: Easy
story: The refunds feed was broken for a week, and no ticket was opened.
needs:
  - says: load_orders and load_refunds run every time.
    claims:
      - runs(load_orders)
      - runs(load_refunds)
  - says: build_sales runs exactly when load_orders has succeeded.
    claims:
      - runs(build_sales) exactly when succeeds(load_orders)
  - says: open_ticket runs exactly when at least one of those three fails.
    claims:
      - runs(open_ticket) exactly when fails(load_orders) or fails(load_refunds) or fails(build_sales)
hints:
  - A failure handler does not watch the job. It watches its parents.
  - >-
    A failure of load_orders reaches open_ticket, because build_sales ends Upstream failed. Which failure has no path
    there?
  - Make open_ticket depend on load_refunds too.
moral: A handler sees only failures that have a path to it. Give it every loose end as a parent.
rules: [at-least-one-failed, upstream-is-failure]
job:
  name: Sales feeds
  tasks:
    - task_key: load_orders
      notebook_task: {notebook_path: /sales_feeds/load_orders}
    - task_key: load_refunds
      notebook_task: {notebook_path: /sales_feeds/load_refunds}
    - task_key: build_sales
      depends_on: [{task_key: load_orders}]
      sql_task: {file: {path: /sales_feeds/build_sales.sql}, warehouse_id: reporting}
    - task_key: open_ticket
      depends_on: [{task_key: build_sales}]
      run_if: AT_LEAST_ONE_FAILED
      spark_python_task: {python_file: /sales_feeds/open_ticket.py}
