---
- name: Copy the package
  ansible.builtin.copy:
    src: "{{ santoku_package }}"
    dest: /var/cache/santoku{{ santoku_package | splitext | last }}
    mode: "0644"

# An upgrade restarts a running node.
- name: Install the .deb
  ansible.builtin.apt:
    deb: /var/cache/santoku.deb
  when: santoku_package.endswith('.deb')

- name: Install the .rpm
  ansible.builtin.dnf:
    name: /var/cache/santoku.rpm
    disable_gpg_check: true  # It is not signed.
  when: santoku_package.endswith('.rpm')
