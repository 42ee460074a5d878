# Two memcached servers, placed as twemproxy places them.
#   ringway proxy -c examples/proxy-memcached.yml
pages:
  listen: 127.0.0.1:22122
  hash: fnv1a_64
  distribution: ketama
  cache: true
  timeout: 400
  servers:
   - 127.0.0.1:11212:1 pages-1
   - 127.0.0.1:11213:2 pages-2
