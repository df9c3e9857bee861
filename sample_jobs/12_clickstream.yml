resources:
  jobs:
    clickstream:
      name: Clickstream sessions
      description: Serverless tasks get parameters and references, and a job parameter beats a task's own.
      parameters:
        - name: catalog
          default: prod
        - name: mode
          default: incremental
      trigger:
        periodic:
          interval: 1
          unit: HOURS
      max_concurrent_runs: 2
      tasks:
        - task_key: load_clicks
          notebook_task:
            notebook_path: ../src/load_clicks.ipynb
            base_parameters:
              catalog: dev
              day: "{{job.start_time.iso_date}}"

        - task_key: build_sessions
          depends_on:
            - task_key: load_clicks
          environment_key: default
          spark_python_task:
            python_file: ../src/build_sessions.py
            parameters:
              - "--catalog"
              - "{{job.parameters.catalog}}"

        - task_key: is_full_rebuild
          depends_on:
            - task_key: load_clicks
          condition_task:
            op: EQUAL_TO
            left: "{{job.parameters.mode}}"
            right: "full"

        - task_key: rebuild_history
          depends_on:
            - task_key: is_full_rebuild
              outcome: "true"
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/rebuild_history.sql

        - task_key: record_run
          depends_on:
            - task_key: build_sessions
            - task_key: rebuild_history
          run_if: ALL_DONE
          notebook_task:
            notebook_path: ../src/record_run.ipynb
            base_parameters:
              rows: "{{tasks.load_clicks.values.rows}}"
              sessions_state: "{{tasks.build_sessions.result_state}}"
      environments:
        - environment_key: default
          spec:
            environment_version: "3"
