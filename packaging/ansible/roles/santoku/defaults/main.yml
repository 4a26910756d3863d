---
# These three must be given:
#   santoku_package       the .deb or .rpm, on the machine that runs Ansible
#   santoku_password      for clients
#   santoku_raft_secret   for the nodes

# The inventory's group of all the nodes.
santoku_group: santoku

# Where clients and the other nodes reach this one. It is the node's name, and cannot change. Set
# it in the inventory, if at all, since the other nodes look for it there.
santoku_address: "{{ ansible_host | default(inventory_hostname) }}"

santoku_port: 6379
santoku_raft_port: 7379
santoku_sentinel_port: 26379
santoku_http_port: 8379

# Further lines for the configuration file.
santoku_settings: []

# How long a node may take to load its data and catch up.
santoku_wait_seconds: 600

# As the package has them.
santoku_user: santoku
santoku_config_file: /etc/santoku/santoku.conf
santoku_directory: /var/lib/santoku
