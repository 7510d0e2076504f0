# Quillfeather Instruments is a fictional company.
ticker: QLFX
title: Service plans turn an instrument maker into a compounder
claims:
  - id: services
    claim: Services keeps growing at double digits y/y
    falsifiers:
      - Services growth slows below 8%
  - id: products-margin
    claim: Products gross margin is flat to up y/y
    falsifiers:
      - Products gross margin compresses by more than 200 bps y/y
  - id: growth
    claim: Revenue grows 12% in FY25
  - id: distributor
    claim: The largest distributor stays with the company
    falsifiers:
      - The largest distributor ends its contract
  - id: share
    claim: Market share stays above 30%
triggers:
  - Free cash flow is down more than 10% y/y
  - They cut the full-year revenue guide
