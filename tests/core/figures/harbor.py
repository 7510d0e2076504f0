"""Untagged reports of Harborlight Marine, a fictional company, and how to judge on them."""

from functools import cache
from html import escape

from core.filings.read import read_filing
from core.theses.thesis import Claim, Falsifier
from core.verdicts.arithmetic import judge_by_arithmetic

SECOND_QUARTER = """
# FORM 10-Q
For the quarterly period ended June 30, 2025
# Harborlight Marine, Inc.
(Exact name of registrant as specified in its charter)
# PART I – FINANCIAL INFORMATION
# Item 1. Financial Statements
# CONDENSED CONSOLIDATED STATEMENTS OF OPERATIONS
(In millions, except per share amounts)
| Three Months Ended June 30,* | Six Months Ended June 30,*
| 2025 | 2024 | 2025 | 2024
Revenues: |
Boat sales | $600 | $640 | $1,300 | $1,200
Boat emission credits | 40 | 60 | 90 | 110
Total boat revenues | 640 | 700 | 1,390 | 1,310
Services | 360 | 300 | 690 | 590
Total revenues | 1,000 | 1,000 | 2,080 | 1,900
Cost of revenues: |
Boat sales | 510 | 520 | 1,090 | 980
Total boat cost of revenues | 510 | 520 | 1,090 | 980
Services | 90 | 84 | 175 | 165
Total cost of revenues | 600 | 604 | 1,265 | 1,145
Gross profit | 400 | 396 | 815 | 755
Operating expenses: |
Research and development | 70 | 60 | 135 | 118
Selling, general and administrative | 150 | 156 | 305 | 307
Fuel | 30 | 40 | 65 | 75
Total operating expenses | 250 | 256 | 505 | 500
Operating income | 150 | 140 | 310 | 255
Interest expense | (25) | (20) | (50) | (40)
Income before income taxes | 125 | 120 | 260 | 215
Income tax expense | (25) | (30) | (52) | (50)
Net income | $100 | $90 | $208 | $165
Earnings per share: |
Basic | $1.02 | $0.89 | $2.11 | $1.63
Diluted | $1.00 | $0.88 | $2.07 | $1.61
Weighted average shares outstanding: |
Basic | 98 | 101 | 99 | 101
Diluted | 100 | 102 | 100 | 102

# CONDENSED CONSOLIDATED BALANCE SHEETS
(In millions)
| June 30, 2025 | December 31, 2024
Current assets: |
Cash and cash equivalents | $300 | $420
Marketable securities | 200 | 180
Accounts receivable, net | 410 | 380
Inventories | 520 | 400
Total current assets | 1,430 | 1,380
Property and equipment, net | 2,570 | 2,420
Total assets | $4,000 | $3,800
Current liabilities: |
Accounts payable | $350 | $330
Deferred revenue | 120 | 110
Current portion of long-term debt | 100 | 50
Total current liabilities | 570 | 490
Long-term debt | 1,100 | 1,150
Deferred revenue | 80 | 70
Total liabilities | 1,750 | 1,710
Reserve for debt retirement | 15 | 15
Total stockholders' equity | 2,250 | 2,090

# CONDENSED CONSOLIDATED STATEMENTS OF CASH FLOWS
(In millions)
| Six Months Ended June 30,*
| 2025 | 2024
Operating activities: |
Net income | $208 | $165
Depreciation and amortization | 90 | 85
Inventories | (120) | (30)
Net cash provided by operating activities | 260 | 300
Investing activities: |
Purchases of property and equipment | (100) | (100)
Sales of investments | 35 | 10
Financing activities: |
Repurchases of common stock | (60) | (40)
Dividends paid | (80) | (75)

# Item 2. Management's Discussion and Analysis
The following table shows revenues by region (in millions):
| Three Months Ended June 30,* | Six Months Ended June 30,*
| 2025 | 2024 | 2025 | 2024
United States and Canada | $560 | $600 | $1,200 | $1,100
Europe, Middle East and Africa | 220 | 200 | 440 | 390
Greater China | 120 | 110 | 230 | 240
Rest of world | 100 | 90 | 210 | 170
Total revenues | $1,000 | $1,000 | $2,080 | $1,900

# Commercial Workboats
(In millions)
| Three Months Ended June 30,*
| 2025 | 2024
Revenues | $700 | $720
Operating income | 175 | 170

# Leisure, Sail & Racing
(In millions)
| Three Months Ended June 30,*
| 2025 | 2024
Revenues | $300 | $280
Operating income (loss) | (25) | (30)

# Other measures
Comparable store sales decreased 0.7 percent in the second quarter of 2025.
"""

YEAR = """
# FORM 10-K
For the fiscal year ended December 31, 2024
# Harborlight Marine, Inc.
(Exact name of registrant as specified in its charter)
# CONSOLIDATED STATEMENTS OF OPERATIONS
(In millions)
| Year Ended December 31,*
| 2024 | 2023 | 2022
Revenues: |
Services | $1,250 | $1,000 | $700
Charters | 150 | 140 | 130
Other | 2,600 | 2,660 | 2,570
Total revenues | 4,000 | 3,800 | 3,400
Operating income | 560 | 500 | 420
Income before income taxes | 480 | 430 | 350
Net income | $370 | $330 | $270
"""

YEAR_EARLIER = """
# FORM 10-Q
For the quarterly period ended June 30, 2024
# Harborlight Marine, Inc.
(Exact name of registrant as specified in its charter)
# CONDENSED CONSOLIDATED STATEMENTS OF OPERATIONS
(In millions)
| Three Months Ended June 30,* | Six Months Ended June 30,*
| 2024 | 2023 | 2024 | 2023
Total revenues | $1,000 | $950 | $1,900 | $1,850
Operating income | 140 | 120 | 255 | 230
Net income | $90 | $80 | $165 | $150

# CONDENSED CONSOLIDATED BALANCE SHEETS
(In millions)
| June 30, 2024 | December 31, 2023
Cash and cash equivalents | $390 | $350
Inventories | 500 | 470
Total current assets | 1,300 | 1,250
Total assets | $3,600 | $3,500
"""


@cache
def read(text):
    """Lines with "|" are table rows. A heading cell that ends with "*" spans its share of them."""
    lines = text.strip().split("\n")
    html, width = [], 0
    for at, line in enumerate(lines):
        if "|" not in line:
            title = f"<b>{escape(line[2:])}</b>" if line.startswith("# ") else escape(line)
            html.append(f"{'</table>' if width else ''}<p>{title}</p>")
            width = 0
            continue
        if not width:
            html.append("<table>")
            width = max(row.count("|") for row in lines[at : at + 2])
        cells = [cell.strip() for cell in line.split("|")]
        span = f' colspan="{width // (len(cells) - 1)}"'
        html.append("<tr>")
        html += [
            f"<td{span * cell.endswith('*')}>{escape(cell.rstrip('*'))}</td>" for cell in cells
        ]
        html.append("</tr>")
    return read_filing(
        f"<html><body>{''.join(html)}{'</table>' * bool(width)}</body></html>".encode()
    )


def claim(text, *falsifiers, test=None):
    return Claim(
        id="c", text=text, test=test, falsifiers=[Falsifier(text=each) for each in falsifiers]
    )


def judge(text, *falsifiers, test=None, on=SECOND_QUARTER, earlier=()):
    return judge_by_arithmetic(
        claim(text, *falsifiers, test=test), read(on), [read(each) for each in earlier]
    )
