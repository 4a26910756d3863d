---
- name: Check the variables
  ansible.builtin.import_tasks: check.yml

- name: Ask whether the node is serving
  ansible.builtin.uri:
    url: http://{{ santoku_address }}:{{ santoku_http_port }}/ready
    use_proxy: false
  register: santoku_before
  failed_when: false
  check_mode: false

- name: Install the package
  ansible.builtin.import_tasks: install.yml
  tags: [santoku_package]

- name: Write the configuration
  ansible.builtin.import_tasks: configure.yml

- name: Restart the node if its configuration has changed
  ansible.builtin.meta: flush_handlers

- name: Start the service, now and at boot
  ansible.builtin.systemd:
    name: santoku
    state: started
    enabled: true

# A node that was not serving may be unable to until the next ones run, as when a set is founded.
- name: Wait before going on to the next node
  ansible.builtin.import_tasks: await.yml
  vars:
    santoku_probe: "{{ 'ready' if santoku_before.status == 200 else 'health' }}"
