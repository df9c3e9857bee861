resources:
  jobs:
    crm_migration:
      name: CRM migration
      description: A disabled task takes some of its children with it, depending on their Run if.
      tasks:
        - task_key: load_old_crm
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/load_old_crm.ipynb
          disabled: true

        - task_key: load_new_crm
          pipeline_task:
            pipeline_id: 5ed02ff6-9624-c08a-db54-62ae3727faba

        - task_key: convert_old_ids
          depends_on:
            - task_key: load_old_crm
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/convert_old_ids.sql

        - task_key: compare_systems
          depends_on:
            - task_key: convert_old_ids
            - task_key: load_new_crm
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/compare_systems.ipynb

        - task_key: merge_contacts
          depends_on:
            - task_key: convert_old_ids
            - task_key: load_new_crm
          run_if: NONE_FAILED
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/merge_contacts.sql

        - task_key: refresh_sales_board
          depends_on:
            - task_key: merge_contacts
          dashboard_task:
            dashboard_id: 01f0112f119a16efb8a650d9893242b3
            warehouse_id: 4f1c9a7be2d05a63

        - task_key: purge_old_exports
          depends_on:
            - task_key: load_old_crm
          run_if: ALL_DONE
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/purge_old_exports.py

      job_clusters:
        - job_cluster_key: main
          new_cluster:
            spark_version: 16.4.x-scala2.12
            node_type_id: m5d.large
            num_workers: 2
