sessions:
  listen: 127.0.0.1:22121
  hash: fnv1a_64
  hash_tag: "{}"
  distribution: ketama
  redis: true
  servers:
    - 127.0.0.1:6380:1 cache-1
    - 127.0.0.1:6381:1 cache-2
    - 127.0.0.1:6382:1 cache-3
    - 127.0.0.1:6383:2 cache-4
