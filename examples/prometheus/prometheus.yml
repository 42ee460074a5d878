# Scrapes the three nodes of docs/operations.md.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [store-alerts.yml]

scrape_configs:
  - job_name: ringway
    scheme: https
    tls_config: {ca_file: ca.crt}
    basic_auth: {username: default, password_file: password}
    static_configs:
      - targets: ["10.0.0.1:7001", "10.0.0.2:7001", "10.0.0.3:7001"]
