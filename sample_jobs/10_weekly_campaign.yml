resources:
  jobs:
    weekly_campaign:
      name: Weekly campaign
      description: A Run Job task starts another job, hands it parameters and takes on its result.
      parameters:
        - name: market
          default: uk
      tasks:
        - task_key: sync_opt_outs
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/sync_opt_outs.sql

        - task_key: build_audience
          depends_on:
            - task_key: sync_opt_outs
          run_job_task:
            job_id: ${resources.jobs.audience_builder.id}

        - task_key: render_emails
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/render_emails.ipynb

        - task_key: send_campaign
          depends_on:
            - task_key: build_audience
            - task_key: render_emails
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/send_campaign.py

        - task_key: warn_marketing
          depends_on:
            - task_key: build_audience
          run_if: AT_LEAST_ONE_FAILED
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/warn_marketing.py

      job_clusters:
        - job_cluster_key: main
          new_cluster:
            spark_version: 16.4.x-scala2.12
            node_type_id: m5d.large
            num_workers: 2

    audience_builder:
      name: Audience builder
      description: The job that Weekly campaign calls, which scores customers from whichever source arrives.
      parameters:
        - name: market
          default: all
      tasks:
        - task_key: load_purchases
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/load_purchases.sql

        - task_key: load_web_visits
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/load_web_visits.ipynb

        - task_key: score_customers
          depends_on:
            - task_key: load_purchases
            - task_key: load_web_visits
          run_if: AT_LEAST_ONE_SUCCESS
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/score_customers.ipynb

        - task_key: write_audience
          depends_on:
            - task_key: score_customers
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/write_audience.sql

      job_clusters:
        - job_cluster_key: main
          new_cluster:
            spark_version: 16.4.x-scala2.12
            node_type_id: m5d.large
            num_workers: 2
