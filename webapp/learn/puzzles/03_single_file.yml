title: Single file
level: Easy
story: >-
  Three regions load one after another, though they share nothing. It is slow, and one bad region holds up the rest.
needs:
  - says: prepare runs every time, and each of the three loads exactly when it has succeeded.
    claims:
      - runs(prepare)
      - runs(load_eu) exactly when succeeds(prepare)
      - runs(load_us) exactly when succeeds(prepare)
      - runs(load_asia) exactly when succeeds(prepare)
  - says: No load waits for another.
    claims:
      - beside(load_eu, load_us)
      - beside(load_us, load_asia)
      - beside(load_eu, load_asia)
  - says: combine runs exactly when all three loads have succeeded.
    claims:
      - runs(combine) exactly when succeeds(load_eu) and succeeds(load_us) and succeeds(load_asia)
hints:
  - Each edge between two loads is a wait that nobody asked for. Select an edge and press Delete.
  - Once the loads are side by side, load_asia no longer vouches for the other two.
  - Make each load depend on prepare alone, and combine on all three loads.
moral: Fan out from what the tasks share, and fan in to what needs them all.
rules: [parallel, all-success]
job:
  name: Regional sales
  tasks:
    - task_key: prepare
      notebook_task: {notebook_path: /regional_sales/prepare}
    - task_key: load_eu
      depends_on: [{task_key: prepare}]
      notebook_task: {notebook_path: /regional_sales/load_eu}
    - task_key: load_us
      depends_on: [{task_key: load_eu}]
      notebook_task: {notebook_path: /regional_sales/load_us}
    - task_key: load_asia
      depends_on: [{task_key: load_us}]
      notebook_task: {notebook_path: /regional_sales/load_asia}
    - task_key: combine
      depends_on: [{task_key: load_asia}]
      sql_task: {file: {path: /regional_sales/combine.sql}, warehouse_id: reporting}
