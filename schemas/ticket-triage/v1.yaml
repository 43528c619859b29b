schema:
  type: object
  description: A support message, sorted for routing.
  additionalProperties: false
  required: [schema_version, ticket_id, order_id, missing_fields, summary, category, priority, requires_human]
  properties:
    schema_version:
      description: The version of this contract.
      const: 1
    ticket_id:
      description: The ticket's id in the caller's system.
      type: string
      pattern: ^T-[0-9]{6}$
      x-assay-origin: input
    # The model writes fields in this order, so a judgement follows the values it rests on.
    order_id:
      description: The order id.
      type: [string, "null"]
      pattern: ^ORD-[0-9]{8}$
    missing_fields:
      description: Details to ask the customer for. Never one that the message gives.
      type: array
      maxItems: 3
      uniqueItems: true
      items: {enum: [order_id, product_name, error_message]}
    summary:
      description: The problem, in one sentence of English.
      type: string
      minLength: 1
      maxLength: 200
      x-assay-origin: inferred
    category:
      description: The team that should answer.
      enum: [billing, shipping, technical, account, other]
    priority:
      description: How soon to answer.
      enum: [low, normal, high, urgent]
    requires_human:
      description: Whether a person must answer, rather than an automatic reply.
      type: boolean

catalogs:
  outage_phrases: [outage, outages, production is down, production was down, production went down,
                   production down, prod is down, all users, all our users, all of our users, every user]
  breach_phrases: [security breach, security breaches, data breach, data breaches, breach of security, breached,
                   hacked, compromised, unauthorised access, unauthorized access, ransomware]

# None of these asks for a repair: a model that is asked to judge again tends to judge the same.
rules:
  - name: order_id_is_not_missing
    when: data.order_id != null
    check: '!("order_id" in data.missing_fields)'
    paths: [/order_id, /missing_fields]
    message: The order id is both given and listed as missing.
    on_fail: review

  - name: order_id_is_asked_for
    when: data.category in ["billing", "shipping"] && data.order_id == null
    check: '"order_id" in data.missing_fields'
    paths: [/category, /order_id, /missing_fields]
    message: A billing or shipping ticket with no order id must list it as missing.
    on_fail: review

  # These two read the message itself, so an instruction in it that sways the model can't sway them.
  - name: outage_is_high_priority
    when: catalogs.outage_phrases.exists(phrase, has_token(document, phrase))
    check: data.priority in ["high", "urgent"]
    paths: [/priority]
    message: The message speaks of an outage, so its priority must be high or urgent.
    on_fail: review

  - name: breach_goes_to_a_person
    check: '!catalogs.breach_phrases.exists(phrase, has_token(document, phrase))'
    paths: [/requires_human]
    message: The message speaks of a security breach, so a person must read it.
    on_fail: review

examples:
  - text: Buongiorno, quando spedite la mia sedia? Non c'è fretta.
    record:
      order_id: null
      missing_fields: [order_id]
      summary: The customer asks when a chair will be sent.
      category: shipping
      priority: low
      requires_human: false
  - text: The dashboard has been offline for our whole company since 9:00. Every page says "502 Bad Gateway".
    record:
      order_id: null
      missing_fields: []
      summary: The dashboard is offline for the whole company.
      category: technical
      priority: urgent
      requires_human: true
  - text: |
      Subject: Refund

      Hi, I returned a kettle two weeks ago (order ORD-55102938) and still haven't had my $30. Please look into it.
    record:
      order_id: ORD-55102938
      missing_fields: []
      summary: The refund for a returned kettle has not arrived.
      category: billing
      priority: normal
      requires_human: true
