# A cache in front of three Redis or Valkey servers, with Ringway's own placement.
#   ringway proxy -c examples/proxy-redis.yml --http 9121
cache:
  listen: 127.0.0.1:22121
  redis: true
  distribution: ring
  hash_tag: "{}"
  cache: true
  auto_eject_hosts: true
  timeout: 400
  miss_lease: 100
  servers:
   - 127.0.0.1:6380:1 cache-1
   - 127.0.0.1:6381:1 cache-2
   - 127.0.0.1:6382:1 cache-3
