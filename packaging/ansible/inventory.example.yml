---
santoku:
  hosts:
    10.0.0.1:
    10.0.0.2:
    10.0.0.3:
  vars:
    santoku_package: "{{ playbook_dir }}/../../target/packages/santoku_0.1.0_amd64.deb"
    santoku_settings:
      - maxmemory 8gb
    # Keep santoku_password and santoku_raft_secret in a vault.
