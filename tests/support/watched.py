"""A thesis on the sample company with a line of each kind."""

from core.theses.file import read_thesis

FILE = b"""\
ticker: QLFX
title: Service plans turn an instrument maker into a compounder
claims:
  - id: services
    claim: Services keeps growing at double digits y/y
    falsifiers: [Services revenue growth slows to below 8% y/y]
  - id: margin
    claim: Operating margin reaches 25% by FY27
    falsifiers: [Operating margin falls below 10%]
  - id: flywheel
    claim: The calibration flywheel keeps spinning
  - id: brand
    claim: Labs trust the brand
    manual: true
triggers:
  - {id: cash, text: Free cash flow is down more than 10% y/y}
  - {id: floor, text: Gross margin under 45%}
  - {id: tender, text: The largest distributor ends its contract}
  - {id: stop, text: Stock breaks $34}
"""
WATCHED = read_thesis(FILE)
TRIGGERS_ONLY = WATCHED.but(claims=())
