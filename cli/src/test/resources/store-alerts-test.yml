# For 'promtool test rules', beside store-alerts.yml. Each case lists all the alerts that fire.
rule_files: [store-alerts.yml]
evaluation_interval: 1m
tests:
  - name: a sound store, a failed scrape and a change that moves raise nothing
    interval: 1m
    input_series:
      - {series: 'up{job="ringway", instance="a"}', values: 1x60}
      - {series: 'up{job="ringway", instance="b"}', values: 1x57 0 0 1}
      - {series: 'ringway_store_slots_serving{job="ringway", instance="a"}', values: 8192x60}
      - {series: 'ringway_store_slots_without_quorum{job="ringway", instance="a"}', values: 0x60}
      - {series: 'ringway_store_members_down{job="ringway", instance="a"}', values: 0x60}
      - {series: 'ringway_store_slots_short_of_copies{job="ringway", instance="a"}', values: 512x60}
      - {series: 'ringway_store_slots_moving{job="ringway", instance="a"}', values: 9000-100x60}
      - {series: 'ringway_store_bytes_copied_total{job="ringway", instance="a"}', values: 0+100000x60}
      - {series: 'ringway_store_command_failures_total{job="ringway", instance="a", cause="too_large"}', values: 0+5x60}
      - {series: 'ringway_store_disk_free_bytes{job="ringway", instance="a"}', values: 90000-100x60}
      - {series: 'ringway_store_data_bytes{job="ringway", instance="a"}', values: 100+100x60}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 59m, exp_samples: []}

  - name: two of three nodes are down
    interval: 15s
    input_series:
      - {series: 'up{job="ringway", instance="a"}', values: 1x20}
      - {series: 'up{job="ringway", instance="b"}', values: 0x20}
      - {series: 'ringway_store_slots_serving{job="ringway", instance="a"}', values: 0x20}
      - {series: 'ringway_store_slots_without_quorum{job="ringway", instance="a"}', values: 16384x20}
      - {series: 'ringway_store_command_failures_total{job="ringway", instance="a", cause="unavailable"}', values: 0+5x20}
    promql_expr_test:
      - expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="RingwaySlotsNotServed"}', value: 1}
          - {labels: '{alertname="RingwayNodeDown"}', value: 1}
          - {labels: '{alertname="RingwayCommandsFail"}', value: 1}

  - name: all the replicas of some slots are down, and the other slots are whole
    interval: 1m
    input_series:
      - {series: 'ringway_store_slots_serving{job="ringway", instance="a"}', values: 8192x5}
      - {series: 'ringway_store_slots_without_quorum{job="ringway", instance="a"}', values: 0x5}
      - {series: 'ringway_store_members_down{job="ringway", instance="a"}', values: 3x5}
    alert_rule_test:
      - alertname: RingwaySlotsNotServed
        eval_time: 2m
        exp_alerts:
          - exp_labels: {job: ringway, severity: critical}
            exp_annotations: {summary: "Only 8192 of 16,384 slots are served. Keys in the others are refused."}

  - name: no node answers
    interval: 1m
    input_series:
      - {series: 'up{job="ringway", instance="a"}', values: 0x5}
    promql_expr_test:
      - {expr: *firing, eval_time: 1m, exp_samples: [{labels: '{alertname="RingwayStoreDown"}', value: 1}]}

  - name: one node is in every kind of trouble
    interval: 1m
    input_series:
      - {series: 'ringway_store_slots_short_of_copies{job="ringway", instance="a"}', values: 100x60}
      - {series: 'ringway_store_slots_moving{job="ringway", instance="a"}', values: 0x60}
      - {series: 'ringway_store_disk_full{job="ringway", instance="a"}', values: 1x60}
      - {series: 'ringway_store_disk_free_bytes{job="ringway", instance="a"}', values: 9000-100x60}
      - {series: 'ringway_store_data_bytes{job="ringway", instance="a"}', values: 10000+100x60}
      - {series: 'ringway_store_map_reachable{job="ringway", instance="a"}', values: 0x60}
      - {series: 'ringway_store_clients{job="ringway", instance="a"}', values: 9500x60}
      - {series: 'ringway_store_max_clients{job="ringway", instance="a"}', values: 10000x60}
      - {series: 'ringway_store_command_duration_seconds_bucket{job="ringway", instance="a", le="0.1"}', values: 0+90x60}
      - {series: 'ringway_store_command_duration_seconds_bucket{job="ringway", instance="a", le="1.0"}', values: 0+100x60}
      - {series: 'ringway_store_command_duration_seconds_bucket{job="ringway", instance="a", le="+Inf"}', values: 0+100x60}
    promql_expr_test:
      - expr: *firing
        eval_time: 45m
        exp_samples:
          - {labels: '{alertname="RingwayShortOfCopies"}', value: 1}
          - {labels: '{alertname="RingwayDiskFull"}', value: 1}
          - {labels: '{alertname="RingwayDiskFilling"}', value: 1}
          - {labels: '{alertname="RingwayMapUnreachable"}', value: 1}
          - {labels: '{alertname="RingwayClientsNearLimit"}', value: 1}
          - {labels: '{alertname="RingwaySlow"}', value: 1}

  - name: a change stands still
    interval: 1m
    input_series:
      - {series: 'ringway_store_slots_moving{job="ringway", instance="a"}', values: 0 4000x30}
      - {series: 'ringway_store_bytes_copied_total{job="ringway", instance="a"}', values: 0 500x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 20m, exp_samples: [{labels: '{alertname="RingwayChangeStalled"}', value: 1}]}
