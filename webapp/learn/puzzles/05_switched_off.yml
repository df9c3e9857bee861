title: One switch too many
level: Easy
story: The old CRM is down for a month, so load_old_crm was disabled. Since then the dashboard has not moved.
needs:
  - says: load_new_crm runs every time.
    claims:
      - runs(load_new_crm)
  - says: merge_contacts runs exactly when load_new_crm has succeeded.
    claims:
      - runs(merge_contacts) exactly when succeeds(load_new_crm)
  - says: refresh_board runs exactly when merge_contacts has succeeded.
    claims:
      - runs(refresh_board) exactly when succeeds(merge_contacts)
hints:
  - A disabled parent is neither a success nor a failure. Can All succeeded ever be met?
  - >-
    You could cut the edge, but somebody would have to remember it next month. One Run if asks only that nothing went
    wrong.
  - Set the Run if of merge_contacts to **None failed**.
moral: >-
  Under All succeeded, a disabled parent disables everything below it. None failed lets the other parents decide.
rules: [downstream-disabled, none-failed]
job:
  name: Contacts
  tasks:
    - task_key: load_new_crm
      notebook_task: {notebook_path: /contacts/load_new_crm}
    - task_key: load_old_crm
      disabled: true
      notebook_task: {notebook_path: /contacts/load_old_crm}
    - task_key: merge_contacts
      depends_on: [{task_key: load_new_crm}, {task_key: load_old_crm}]
      notebook_task: {notebook_path: /contacts/merge_contacts}
    - task_key: refresh_board
      depends_on: [{task_key: merge_contacts}]
      dashboard_task: {dashboard_id: contacts}
