---
- name: Wait for the node to answer its probe
  ansible.builtin.uri:
    url: http://{{ santoku_address }}:{{ santoku_http_port }}/{{ santoku_probe }}
    use_proxy: false
  register: santoku_answer
  until: santoku_answer.status == 200
  retries: "{{ santoku_wait_seconds | int // 2 }}"
  delay: 2
  when: not ansible_check_mode
