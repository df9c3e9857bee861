# Jobs API settings, because a bundle has no job completion trigger.
name: Board report
description: It starts once two other jobs have both succeeded, whichever of them ends last.
trigger:
  job_completion:
    jobs:
      - {job_id: "4101", workspace_id: "7300"}
      - {job_id: "4102", workspace_id: "7300"}
    if_status: SUCCESS
tasks:
  - task_key: gather_figures
    notebook_task:
      notebook_path: /Workspace/finance/gather_figures

  - task_key: draw_charts
    depends_on:
      - task_key: gather_figures
    notebook_task:
      notebook_path: /Workspace/finance/draw_charts

  - task_key: send_report
    depends_on:
      - task_key: draw_charts
    notebook_task:
      notebook_path: /Workspace/finance/send_report
