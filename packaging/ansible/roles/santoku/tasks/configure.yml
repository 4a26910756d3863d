---
- name: Write the configuration file
  ansible.builtin.template:
    src: santoku.conf.j2
    dest: "{{ santoku_config_file }}"
    owner: "{{ santoku_user }}"
    group: "{{ santoku_user }}"
    mode: "0600"
  no_log: true
  diff: false
  notify: Restart Santoku
