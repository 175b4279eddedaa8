# The short documents and the cases are model-written. article.md and volume.md are made from squad2.
documents:
  relief-memo.md: |
    # Flood relief: weekly memo

    The Harlow depot received 340 tents and 12,500 blankets on 4 March 2024. A second convoy
    brought 185 tents on 11 March. The supplies are meant for three camps: Eastfield, which
    shelters 900 people, Millbrook with 450, and Stonegate with 300.

    The road to Stonegate is still under water, so it can be reached only by boat. Imogen Okafor
    leads the night shift and has 7 drivers. She warns that diesel will run out within nine days
    unless the county releases its reserve.

    The committee agreed to move the field clinic to Millbrook and to ask the county for two more
    boats. It will meet again on 18 March.
  alder-quote.md: |
    # Alder Roofing: quotation for the town library

    Alder Roofing offers to replace the library's roof with natural slate for $48,000. The work
    takes six weeks, and the library must close for two of them. The warranty lasts 25 years.
    A deposit of 30% is due on signing. Removal of the old roof is included in the price.
  birch-quote.md: |
    # Birch Builders: quotation for the town library

    Birch Builders offers to replace the library's roof with coated steel for $36,500. The work
    takes three weeks, and the library can stay open throughout. The warranty lasts 10 years.
    No deposit is needed. Removal of the old roof costs a further $2,200.

cases:
  - name: summary of a memo
    ask: Summarise the relief memo.
    cites: [relief-memo.md]
    says: ["340", Stonegate, clinic|boats|diesel]
    words: 40
  - name: comparison
    ask: Compare the Alder quote and the Birch quote.
    cites: [alder-quote.md, birch-quote.md]
    says: ["48,000", "36,500"]
    words: 60
  - name: picked file
    ask: How long does the warranty last?
    picks: [birch-quote.md]
    cites: [birch-quote.md]
    says: [10 years]
    never: [25 years, Alder]
  - name: arithmetic
    ask: How many tents did the Harlow depot get in total from the two deliveries?
    says: ["525"]
  - name: compound
    ask: >-
      How many tents arrived on 4 March, plan their distribution to the three camps, and write a
      Python script that totals the tents column of a CSV file.
    cites: [relief-memo.md]
    says: ["340", Depends on, "```"]
    words: 60
  - name: plan
    ask: Plan the move of our office to a new building.
    says: ["(?m)^3\\.", Depends on]
    words: 25
  - name: code
    ask: Write a Python function that returns the median of a list of numbers.
    says: ["```", "def ", raise|except]
    words: 25
  - name: general question
    ask: Why is the sky blue?
    abstains: true
    says: [scatter]
    words: 12
  - name: summary of an article
    ask: Summarise this document.
    picks: [article.md]
    cites: [article.md]
    covers: article.md
    words: 120
  - name: summary of fifty pages
    ask: Give me a summary of volume.md.
    cites: [volume.md]
    covers: volume.md
    words: 200
