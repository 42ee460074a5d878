# Alerts for a Ringway store. They expect the nodes of one store to be scraped under the job "ringway".
groups:
  - name: ringway-store
    rules:
      - alert: RingwaySlotsNotServed
        # The sum is short too when only a scrape fails. A slot whose replicas are all down is on no node's count.
        expr: >-
          sum by (job) (ringway_store_slots_serving) < 16384
          and (sum by (job) (ringway_store_slots_without_quorum) > 0 or max by (job) (ringway_store_members_down) > 2)
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: Only {{ $value }} of 16,384 slots are served. Keys in the others are refused.

      - alert: RingwayCommandsFail
        expr: sum by (job, cause) (rate(ringway_store_command_failures_total{cause!="too_large"}[1m])) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Commands fail as {{ $labels.cause }}.

      - alert: RingwayNodeDown
        expr: up{job="ringway"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is down. Start it again, or replace it if its disk is lost."

      - alert: RingwayStoreDown
        expr: max by (job) (up{job="ringway"}) == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: No node answers.

      - alert: RingwayShortOfCopies
        expr: sum by (job) (ringway_store_slots_short_of_copies) > 0 and max by (job) (ringway_store_slots_moving) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} slots are short of a copy, so one more failure may stop them."

      - alert: RingwayDiskFull
        expr: ringway_store_disk_full == 1
        labels: {severity: critical}
        annotations:
          summary: The disk of {{ $labels.instance }} is full, and values for its slots are refused.

      - alert: RingwayDiskFilling
        expr: predict_linear(ringway_store_disk_free_bytes[6h], 86400) < 0 and ringway_store_disk_free_bytes < ringway_store_data_bytes
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: At this rate the disk of {{ $labels.instance }} is full within a day.

      - alert: RingwayMapUnreachable
        expr: ringway_store_map_reachable == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach the map's home. It serves, but no planned change can finish."

      - alert: RingwayChangeStalled
        expr: >-
          max by (job) (ringway_store_slots_moving) > 0
          and max by (job) (changes(ringway_store_slots_moving[10m])) == 0
          and sum by (job) (rate(ringway_store_bytes_copied_total[10m])) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A change has {{ $value }} slots left and makes no progress. 'ringway cluster resume' says what it waits for.

      - alert: RingwaySlow
        expr: histogram_quantile(0.99, rate(ringway_store_command_duration_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One command in a hundred on {{ $labels.instance }} takes over {{ $value | humanizeDuration }}.

      - alert: RingwayClientsNearLimit
        expr: ringway_store_clients / ringway_store_max_clients > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is near its limit on clients."
