---
- name: Restart Santoku
  ansible.builtin.systemd:
    name: santoku
    state: restarted
