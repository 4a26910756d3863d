# Founds a replica set on the hosts of the group "santoku", or changes one. See docs/installing.md.
---
- name: Set up the nodes, one at a time
  hosts: santoku
  serial: 1
  any_errors_fatal: true
  become: true
  roles:
    - santoku

- name: Wait for the whole set
  hosts: santoku
  gather_facts: false
  tasks:
    - name: Wait until each node is ready
      ansible.builtin.import_role:
        name: santoku
        tasks_from: await
      vars:
        santoku_probe: ready
