title: Plan B
level: Hard
story: >-
  When the live weather feed is down, the forecast should be made from the cached copy. So far, Plan B has never saved
  a run.
needs:
  - says: fetch_live runs every time, and read_cache exactly when it has failed.
    claims:
      - runs(fetch_live)
      - runs(read_cache) exactly when fails(fetch_live)
  - says: forecast runs exactly when at least one of the two has succeeded.
    claims:
      - runs(forecast) exactly when succeeds(fetch_live) or succeeds(read_cache)
  - says: page_team runs exactly when both have failed.
    claims:
      - runs(page_team) exactly when fails(fetch_live) and fails(read_cache)
  - says: The run ends Failed exactly when forecast has not succeeded.
    claims:
      - ends(FAILED) exactly when not succeeds(forecast)
hints:
  - Two tasks ask the wrong thing of their parents. Take them one at a time.
  - forecast needs one good source, not two. And page_team should not wake anybody while Plan B works.
  - Set forecast to **At least one succeeded**, and page_team to **All failed**.
moral: >-
  A fallback is a failure handler, joined to the first try by At least one succeeded. A rescued run ends Succeeded
  with failures.
rules: [at-least-one-success, all-failed, leaves-decide]
job:
  name: Demand forecast
  tasks:
    - task_key: fetch_live
      spark_python_task: {python_file: /demand_forecast/fetch_live.py}
    - task_key: read_cache
      depends_on: [{task_key: fetch_live}]
      run_if: AT_LEAST_ONE_FAILED
      notebook_task: {notebook_path: /demand_forecast/read_cache}
    - task_key: forecast
      depends_on: [{task_key: fetch_live}, {task_key: read_cache}]
      notebook_task: {notebook_path: /demand_forecast/forecast}
    - task_key: page_team
      depends_on: [{task_key: fetch_live}, {task_key: read_cache}]
      run_if: AT_LEAST_ONE_FAILED
      spark_python_task: {python_file: /demand_forecast/page_team.py}
