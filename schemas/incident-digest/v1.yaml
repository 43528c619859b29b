schema:
  type: object
  description: The services that an incident report names.
  additionalProperties: false
  required: [mentions]
  properties:
    mentions:
      description: One item for each service named.
      type: array
      maxItems: 50
      items:
        type: object
        additionalProperties: false
        required: [service, status]
        properties:
          # Not an enum, which would force an unlisted service into the name of a listed one.
          service:
            description: The service's name.
            type: string
            minLength: 1
          status:
            description: Its latest state.
            enum: [healthy, degraded, outage, unknown]

inputs:
  type: object
  additionalProperties: false
  properties:
    services:
      description: The caller's services, in place of the catalog.
      type: array
      maxItems: 10000
      items: {type: string}

catalogs:
  services: [auth-api, vector-indexer, billing-export]

rules:
  - name: one_item_per_service
    check: unique(data.mentions.map(m, lower(m.service)))
    paths: [/mentions]
    message: A service is listed twice. Give each one once, with its latest state.
    on_fail: repair

  - name: service_is_known
    check: 'data.mentions.all(m, m.service in (has(inputs.services) ? inputs.services : catalogs.services))'
    paths: [/mentions/*/service]
    message: A service is not in the catalog.
    on_fail: review

examples:
  - text: The office will be closed on Friday, and the on-call rota is unchanged.
    record: {mentions: []}
  - text: |
      08:10 mail-relay is down.
      08:25 image-cache is slow for some users. pdf-render is not responding at all.
      08:50 mail-relay has recovered. The other two are unchanged.
    record:
      mentions:
        - {service: mail-relay, status: healthy}
        - {service: image-cache, status: degraded}
        - {service: pdf-render, status: outage}
