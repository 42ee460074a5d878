# One of many proxies that follow one map, which `ringway cluster` changes.
#   ringway proxy -c examples/proxy-map.yml --map etcd://127.0.0.1:2379/ringway
cache:
  listen: 127.0.0.1:22121
  redis: true
  cache: true
  timeout: 400
