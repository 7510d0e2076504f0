# Quillfeather Instruments is a fictional company.
ticker: QLFX
title: Service plans turn an instrument maker into a compounder
levels: {entry: 42, exit: 65, stop: 34}
claims:
  - id: services
    claim: Services keeps growing at double digits y/y.
    rationale: Every instrument sold needs calibrating each year.
    falsifiers:
      - Services revenue growth slows to below 8% y/y
  - id: products-margin
    claim: Products gross margin is flat to up y/y.
    falsifiers:
      - Products gross margin compresses by more than 200 bps y/y
  - id: cash
    claim: Free cash flow keeps growing y/y.
    falsifiers:
      - Free cash flow is down more than 10% y/y
  - id: distributor
    claim: The largest distributor stays with the company.
    falsifiers:
      - The largest distributor ends its contract
  - id: dividend
    claim: The board starts paying a dividend.
    falsifiers:
      - The board rules out a dividend
