schema:
  type: object
  description: An Indian GST invoice, as a tax return needs it.
  additionalProperties: false
  required: [schema_version, invoice_number, invoice_date, seller_gstin, buyer_gstin, place_of_supply,
             supply_type, taxable_value, cgst, sgst, igst, total, unreadable]
  properties:
    schema_version:
      description: The version of this contract.
      const: 4
    invoice_number:
      description: The invoice number.
      type: [string, "null"]
      minLength: 1
    invoice_date:
      description: The date of the invoice.
      type: [string, "null"]
      format: date
      x-assay-year-starts: 4
    seller_gstin:
      description: The seller's GSTIN.
      type: [string, "null"]
      pattern: ^[0-9]{2}[A-Z0-9]{13}$
    buyer_gstin:
      description: The buyer's GSTIN. A retail buyer has none.
      type: [string, "null"]
      pattern: ^[0-9]{2}[A-Z0-9]{13}$
    place_of_supply:
      description: The place of supply.
      type: [string, "null"]
      minLength: 1
    supply_type:
      description: intra_state if CGST and SGST are charged, inter_state if IGST is.
      enum: [intra_state, inter_state, null]
    taxable_value:
      description: The amount before tax.
      type: [number, "null"]
      minimum: 0
    # A tax that doesn't apply is seldom printed. A value equal to its default needs no evidence.
    cgst:
      description: The amount of central tax.
      type: [number, "null"]
      minimum: 0
      default: 0
    sgst:
      description: The amount of state tax.
      type: [number, "null"]
      minimum: 0
      default: 0
    igst:
      description: The amount of integrated tax.
      type: [number, "null"]
      minimum: 0
      default: 0
    total:
      description: The amount with tax.
      type: [number, "null"]
      minimum: 0
    unreadable:
      description: The fields that are smudged or cut off. Usually none.
      type: array
      maxItems: 11
      uniqueItems: true
      items:
        enum: [invoice_number, invoice_date, seller_gstin, buyer_gstin, place_of_supply,
               supply_type, taxable_value, cgst, sgst, igst, total]

locale: en-IN
max_repairs: 2

# A seller uses a number once in a financial year, April to March, and may start again in the next.
identity: [/seller_gstin, /invoice_number, /invoice_date]

rules:
  - name: total_adds_up
    when: '!(null in [data.taxable_value, data.cgst, data.sgst, data.igst, data.total])'
    check: approx(data.taxable_value + data.cgst + data.sgst + data.igst, data.total, 1)
    paths: [/taxable_value, /cgst, /sgst, /igst, /total]
    message: The taxable value plus CGST, SGST and IGST is not within 1 of the total.
    on_fail: repair

  - name: null_amounts_are_listed
    check: >-
      ["taxable_value", "cgst", "sgst", "igst", "total"].all(name, data[name] != null || name in data.unreadable)
    paths: [/taxable_value, /cgst, /sgst, /igst, /total, /unreadable]
    message: An amount is null but not listed as unreadable. A tax that doesn't apply is 0.
    on_fail: repair

  - name: no_igst_within_a_state
    when: data.supply_type == "intra_state" && data.igst != null
    check: data.igst == 0
    paths: [/igst, /supply_type]
    message: A sale within a state has no IGST.
    on_fail: repair

  - name: only_igst_between_states
    when: data.supply_type == "inter_state"
    check: data.cgst in [0, null] && data.sgst in [0, null]
    paths: [/cgst, /sgst, /supply_type]
    message: A sale between states has no CGST or SGST.
    on_fail: repair

  - name: all_was_read
    check: size(data.unreadable) == 0
    paths: [/unreadable]
    message: Some fields could not be read.
    on_fail: review

migrate:
  from: 3
  set: {/schema_version: "4"}

examples:
  - text: |
      Tapi Hardware, Surat. GSTIN 24AAJFT6158L1ZO
      Retail bill 517, 09-06-2025
      Amount 800
      IGST 5% 40
      Net payable 840
    record:
      invoice_number: "517"
      invoice_date: "2025-06-09"
      seller_gstin: 24AAJFT6158L1ZO
      buyer_gstin: null
      place_of_supply: null
      supply_type: inter_state
      taxable_value: 800
      cgst: 0
      sgst: 0
      igst: 40
      total: 840
      unreadable: []
  - text: |
      Nilgiri Pumps Ltd, Mysuru. GSTIN 29AAGCN5512R1ZT
      Invoice NP-88, dated 02/11/2025
      To: Kaveri Farms, Mandya. GSTIN 29AABCK9047P1ZR
      Place of supply: Karnataka
      Sub total 8,000.00
      CGST 9% 720.00
      SGST 9% 720.00
      Total 9,440.00
    record:
      invoice_number: NP-88
      invoice_date: "2025-11-02"
      seller_gstin: 29AAGCN5512R1ZT
      buyer_gstin: 29AABCK9047P1ZR
      place_of_supply: Karnataka
      supply_type: intra_state
      taxable_value: 8000
      cgst: 720
      sgst: 720
      igst: 0
      total: 9440
      unreadable: []
