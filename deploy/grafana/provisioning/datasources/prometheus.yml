apiVersion: 1
datasources:
  - name: Prometheus
    uid: prometheus # The dashboards name it.
    type: prometheus
    access: proxy
    url: http://prometheus:9090
    isDefault: true
    jsonData:
      timeInterval: 15s # The scrape interval, from which Grafana works out $__rate_interval.
