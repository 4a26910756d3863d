---
- name: Check that only one node can be down at a time
  ansible.builtin.assert:
    that: ansible_play_batch | length == 1
    fail_msg: "Run this role in a play with serial: 1"
    quiet: true

- name: Check the package's name
  ansible.builtin.assert:
    that: santoku_package | default('') is search('[.](deb|rpm)$')
    fail_msg: santoku_package must be the path of a .deb or an .rpm
    quiet: true

- name: Check the secrets
  ansible.builtin.assert:
    that:
      - lookup('vars', item, default='') is string
      - lookup('vars', item, default='') is match('[^\\x00-\\x1f]+\\Z')
    fail_msg: "{{ item }} must be a string, with no control characters"
    quiet: true
  loop: [santoku_password, santoku_raft_secret]
