resources:
  jobs:
    regional_sales:
      name: Regional sales
      description: For each runs several iterations at once, unless its nested task is a pipeline.
      trigger:
        table_update:
          table_names:
            - main.sales.orders
            - main.sales.returns
          condition: ALL_UPDATED
      tasks:
        - task_key: list_regions
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/list_regions.ipynb

        - task_key: each_region
          depends_on:
            - task_key: list_regions
          for_each_task:
            inputs: "{{tasks.list_regions.values.regions}}"
            concurrency: 3
            task:
              task_key: load_region
              job_cluster_key: main
              notebook_task:
                notebook_path: ../src/load_region.ipynb
                base_parameters:
                  region: "{{input}}"
              max_retries: 1

        - task_key: each_brand
          depends_on:
            - task_key: each_region
          for_each_task:
            inputs: '["outlet", "online", "flagship"]'
            concurrency: 3
            task:
              task_key: refresh_brand_mart
              pipeline_task:
                pipeline_id: 66e14d28-c090-bdd4-04f1-d5da0872b4d1

        - task_key: refresh_sales_map
          depends_on:
            - task_key: each_brand
          dashboard_task:
            dashboard_id: 01f0e45e1e9712f49f7f80c654de7bb5
            warehouse_id: 4f1c9a7be2d05a63

      job_clusters:
        - job_cluster_key: main
          new_cluster:
            spark_version: 16.4.x-scala2.12
            node_type_id: m5d.large
            num_workers: 2
