"""Form 4s of a fictional company."""


def form_4(*trades, owner="Lee Ann", title="Chief Executive Officer", form="4"):
    """Each trade is a day, a code, the shares, the price and the shares left."""
    rows = "".join(
        f"""<nonDerivativeTransaction><securityTitle><value>Common Stock</value></securityTitle>
        <transactionDate><value>{day}</value></transactionDate>
        <transactionCoding><transactionCode>{code}</transactionCode></transactionCoding>
        <transactionAmounts><transactionShares><value>{shares}</value></transactionShares>
        <transactionPricePerShare><value>{price}</value></transactionPricePerShare>
        </transactionAmounts><postTransactionAmounts><sharesOwnedFollowingTransaction>
        <value>{left}</value></sharesOwnedFollowingTransaction></postTransactionAmounts>
        </nonDerivativeTransaction>"""
        for day, code, shares, price, left in trades
    )
    return f"""<?xml version="1.0"?><ownershipDocument><documentType>{form}</documentType>
    <periodOfReport>{trades[0][0]}</periodOfReport><issuer><issuerCik>0000000042</issuerCik>
    <issuerName>Acme Corp</issuerName><issuerTradingSymbol>ACME</issuerTradingSymbol></issuer>
    <reportingOwner><reportingOwnerId><rptOwnerName>{owner}</rptOwnerName></reportingOwnerId>
    <reportingOwnerRelationship><isOfficer>1</isOfficer><officerTitle>{title}</officerTitle>
    </reportingOwnerRelationship></reportingOwner>
    <nonDerivativeTable>{rows}</nonDerivativeTable></ownershipDocument>""".encode()
